// The phone's speaker, ringer and microphone.
const RATE = 8000;
const JITTER_SECONDS = 0.08;

const context = new AudioContext({ sampleRate: RATE });
let playedUntil = 0;
let microphone = null;
let worklet = null;

// Browsers keep a page silent until it is touched.
for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => context.resume());

function decode(code) {
  const bits = ~code;
  const magnitude = ((((bits & 15) << 3) + 132) << ((bits >> 4) & 7)) - 132;
  return (bits & 128 ? -magnitude : magnitude) / 32768;
}

export function play(ulaw) {
  const buffer = new AudioBuffer({ length: ulaw.length, sampleRate: RATE });
  buffer.copyToChannel(Float32Array.from(ulaw, decode), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  if (playedUntil < context.currentTime) playedUntil = context.currentTime + JITTER_SECONDS;
  source.start(playedUntil);
  playedUntil += buffer.duration;
}

export function ring() {
  if (context.state !== "running") return;
  const volume = new GainNode(context, { gain: 0.06 });
  volume.connect(context.destination);
  for (const frequency of [440, 480]) {
    const tone = new OscillatorNode(context, { frequency });
    tone.connect(volume);
    tone.start();
    tone.stop(context.currentTime + 0.8);
  }
}

export function openMicrophone(onFrame) {
  return (microphone ??= capture(onFrame));
}

export function closeMicrophone() {
  microphone?.then((close) => close(), () => {});
  microphone = null;
}

async function capture(onFrame) {
  await (worklet ??= context.audioWorklet.addModule("capture.js"));
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
  const node = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  const close = () => {
    node.port.close();
    for (const track of stream.getTracks()) track.stop();
  };
  node.port.onmessage = ({ data }) => onFrame(data);
  try {
    context.createMediaStreamSource(stream).connect(node);
  } catch (error) {
    close();
    throw error;
  }
  return close;
}

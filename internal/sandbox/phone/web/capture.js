// Turns the microphone, in an 8 kHz audio context, into 20 ms frames of G.711 mu-law.
function encode(sample) {
  const magnitude = Math.min(Math.round(Math.abs(sample) * 32768), 32635) + 132;
  const exponent = 24 - Math.clz32(magnitude);
  return ~((sample < 0 ? 128 : 0) | (exponent << 4) | ((magnitude >> (exponent + 3)) & 15));
}

registerProcessor("capture", class extends AudioWorkletProcessor {
  frame = new Uint8Array(160);
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.frame[this.filled++] = encode(sample);
      if (this.filled === this.frame.length) {
        this.port.postMessage(this.frame);
        this.filled = 0;
      }
    }
    return true;
  }
});

import { closeMicrophone, openMicrophone, play, ring } from "./sound.js";

const STATUS = {
  idle: "Ready",
  ringing: "Incoming call",
  between: "Connected",
  gather: "Your turn: type or use the keypad",
  stream: "Live: speak, type or use the keypad",
  transferred: "Transferred to a person",
  ended: "Call ended",
};

const $ = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const setup = await (await fetch("setup.json")).json();
let socket, opened, ringer;

function complain(text) {
  $("error").textContent = text;
}

async function send(action, text) {
  complain("");
  await opened;
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: action, text }));
  else complain("The demo has stopped.");
}

function showFacts(list, facts) {
  list.replaceChildren(...facts.flatMap(({ label, value }) =>
    [element("dt", { textContent: label }), element("dd", { textContent: value })]));
}

function showBorrower(balance) {
  const borrower = setup.borrowers[$("borrower").selectedIndex];
  showFacts($("answers"), [
    { label: "Phone", value: borrower.phone },
    { label: "Account", value: borrower.accountID },
    { label: "Owes", value: balance },
    ...(borrower.answers ?? []),
  ]);
}

function bubble({ from, text }) {
  const p = element("p", { className: from });
  const parts = from === "agent" ? text.split(/(https?:\/\/\S*[^\s.,])/) : [text];
  p.append(...parts.map((part, i) =>
    i % 2 ? element("a", { href: part, textContent: part, target: "_blank", rel: "noreferrer" }) : part));
  return p;
}

function addLines(log, lines = []) {
  log.append(...lines.map(bubble));
  log.scrollTop = log.scrollHeight;
}

// Keeps the captions that already match, so that a screen reader reads only the new ones.
function showTranscript({ lines = [] }) {
  const shown = [...$("captions").children];
  let same = 0;
  while (same < lines.length && shown[same]?.textContent === lines[same].text) same++;
  for (const p of shown.slice(same)) p.remove();
  addLines($("captions"), lines.slice(same));
}

function sendFrame(frame) {
  if (!$("mute").checked && socket.readyState === WebSocket.OPEN) socket.send(frame);
}

function showState(state) {
  const idle = state === "idle" || state === "ended";
  const ringing = state === "ringing";
  const pressed = document.activeElement;
  $("status").textContent = STATUS[state];
  $("dial").hidden = !idle;
  $("answer").hidden = !ringing;
  $("hangUp").hidden = idle;
  $("hangUp").textContent = ringing ? "Decline" : "Hang up";
  $("controls").disabled = idle || ringing;
  $("silence").hidden = state === "stream";
  if (ringing) $("answer").focus();
  else if (pressed.hidden) (idle ? $("dial") : $("say").elements[0]).focus();

  clearInterval(ringer);
  if (ringing) {
    ring();
    ringer = setInterval(ring, 2500);
  }
  if (state !== "stream") closeMicrophone();
  else openMicrophone(sendFrame).catch((error) => complain(`No microphone (${error.message}). You can type instead.`));
}

function showSkip(running, text = "") {
  $("skipWeek").disabled = running;
  $("skipped").textContent = text;
}

const handlers = {
  call: () => $("captions").replaceChildren(),
  state: ({ text }) => showState(text),
  caption: ({ lines }) => addLines($("captions"), lines),
  transcript: showTranscript,
  texts: ({ lines }) => addLines($("thread"), lines),
  balance: ({ text }) => showBorrower(text),
  skipped: ({ text }) => showSkip(false, text),
  error: ({ text }) => complain(text),
};

function receive({ data }) {
  if (typeof data !== "string") return play(new Uint8Array(data));
  const event = JSON.parse(data);
  handlers[event.kind](event);
}

function become(index) {
  showBorrower(setup.borrowers[index].balance);
  $("captions").replaceChildren();
  $("thread").replaceChildren();
  complain("");
  showState("idle");
  showSkip(false);
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  socket = new WebSocket(new URL(`socket?borrower=${index}`, location.href.replace("http", "ws")));
  socket.binaryType = "arraybuffer";
  socket.onmessage = receive;
  opened = new Promise((resolve) => (socket.onopen = socket.onerror = resolve));
  socket.onclose = () => {
    showState("idle");
    complain("The demo has stopped.");
  };
}

for (const action of ["dial", "answer", "hangUp", "silence", "callMe", "textMe"]) $(action).onclick = () => send(action);
for (const action of ["say", "text"]) {
  $(action).onsubmit = (event) => {
    event.preventDefault();
    send(action, event.target.elements[0].value);
    event.target.reset();
  };
}
$("skipWeek").onclick = () => {
  showSkip(true, "A week is passing…");
  send("skipWeek");
};
const KEYS = [..."123456789*0#"];
$("keypad").append(...KEYS.map((key) => element("button", { textContent: key, value: key, onclick: () => send("key", key) })));
$("keypad").onkeydown = ({ key }) => {
  if (KEYS.includes(key)) send("key", key);
};
$("business").textContent = setup.business || "Call";
$("callMe").hidden = !setup.callMe;
$("textMe").hidden = !setup.textMe;
$("skipWeek").hidden = !setup.skipWeek;
showFacts($("card"), setup.testCard ?? []);
$("borrower").append(...setup.borrowers.map(({ name }) => new Option(name)));
$("borrower").onchange = ({ target }) => become(target.selectedIndex);
become(0);

// The server draws every page. This keeps them fresh, and sends forms without losing what was typed.

const focusable = "a, button, input, select, summary, textarea";
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// drawn has each live region's HTML as the server last sent it.
const drawn = new Map([...document.querySelectorAll("[data-live]")].map((region) => [region.id, region.innerHTML]));

// purposeOf tells controls apart by what they do, so that focus never moves from Stop to the Resume that takes its place.
const purposeOf = (control) =>
  JSON.stringify([
    control.tagName,
    control.closest("form")?.getAttribute("action"),
    control.closest("details")?.id,
    ...["href", "popovertarget", "data-hold", "name", "value"].map((name) => control.getAttribute(name)),
  ]);

// redraw replaces the live regions that have changed, and keeps the focus and what was chosen, opened or closed.
function redraw(html) {
  for (const fresh of new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-live]")) {
    const region = document.getElementById(fresh.id);
    if (!region || drawn.get(fresh.id) === fresh.innerHTML) continue;
    drawn.set(fresh.id, fresh.innerHTML);
    const purpose = purposeOf(document.activeElement);
    const alike = () => [...region.querySelectorAll(focusable)].filter((control) => purposeOf(control) === purpose);
    const focused = alike().indexOf(document.activeElement);
    for (const details of fresh.querySelectorAll("details[id]")) details.open = document.getElementById(details.id)?.open ?? details.open;
    const chosen = region.value;
    region.replaceChildren(...fresh.childNodes);
    if (chosen) region.value = chosen;
    alike()[focused]?.focus({ preventScroll: true });
  }
}

// A click is lost if its target is replaced between press and release, so news waits for the release, though not for long.
let latest;
async function redrawBetweenClicks(html) {
  latest = html;
  const limit = Date.now() + 5000;
  while (document.querySelector("[data-live]:active, [data-live] :active") && Date.now() < limit) await pause(50);
  redraw(latest);
}

// A browser has only six connections to a site, so a hidden tab gives its stream up.
let stream;
function follow() {
  stream?.close();
  if (document.hidden || !("stream" in document.body.dataset)) return;
  const offline = document.getElementById("offline");
  const source = (stream = new EventSource(location.href));
  source.onmessage = (event) => {
    offline.hidden = true;
    redrawBetweenClicks(JSON.parse(event.data));
  };
  source.onerror = () => {
    setTimeout(() => {
      if (source !== stream || source.readyState === EventSource.OPEN || document.hidden) return;
      offline.hidden = false;
      if (source.readyState === EventSource.CLOSED) follow();
    }, 5000);
  };
}
document.addEventListener("visibilitychange", follow);
follow();

function complain(form, message) {
  const fault = Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent: message });
  const footer = form.querySelector("footer");
  footer ? footer.before(fault) : form.append(fault);
}

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const response = await fetch(form.action, { method: "POST", body, headers: { "X-Requested-With": "console" } });
  const next = response.headers.get("Location");
  if (next === location.pathname + location.search) location.reload();
  else if (next) location.assign(next);
  else if (response.ok) redraw(await response.text());
  else complain(form, await response.text());
  return Boolean(next);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.querySelector(".fault")?.remove();
  form.ariaBusy = "true";
  const leaving = await send(form, event.submitter).catch(() => complain(form, "The server did not answer. Try again."));
  if (!leaving) form.ariaBusy = null;
});

let searching;
async function search(form) {
  searching?.abort();
  const { signal } = (searching = new AbortController());
  const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
  try {
    await pause(120);
    const response = await fetch(address, { signal });
    if (response.redirected || !response.ok) return location.assign(address);
    redraw(await response.text());
    history.replaceState(null, "", address);
  } catch {
    // A newer search has replaced it, or the Search button will say what is wrong.
  }
}

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (form?.matches("[data-instant]")) search(form);
  for (const region of form?.querySelectorAll("[data-stale-on-change]") ?? []) {
    region.replaceChildren();
    drawn.delete(region.id);
  }
  if (form?.matches(".selecting")) {
    const boxes = [...form.querySelectorAll("tbody [type=checkbox]")];
    if (target.matches("[data-all]")) for (const box of boxes) box.checked = target.checked;
    form.querySelector("output").value = boxes.filter((box) => box.checked).length;
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-close]")) target.closest("[popover]").hidePopover();
  if (target.matches("[data-hold]")) document.getElementById("holds").value = target.dataset.hold;
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=checkbox]), select, textarea")) return;
  event.preventDefault();
  const box = document.querySelector("[data-instant] [type=search]") ?? document.getElementById("find");
  box?.focus();
  box?.select();
});

// A page that the Back button restores has forms whose keys are spent.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.querySelector(".rail [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

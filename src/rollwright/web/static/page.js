// What every page does: commands, dialogs and notices. No rule or permission is decided here.

import { morph } from "./morph.js";
import { previewAll } from "./previews.js";
import { base, element, put, readForm, request } from "./requests.js";

const dialog = document.getElementById("panel");
const panel = document.getElementById("panel-body");
const notice = document.getElementById("notice");
const DOUBLE_TAP = 800;

// The token has done its work, and should not stay on show in the address bar.
if (location.pathname.startsWith("/join/")) history.replaceState(null, "", base);

let fading;
export function tell(message, { problem = false, insist } = {}) {
  // Everything outside an open dialog is inert, so the notice goes in with it.
  (dialog.open ? dialog : document.body).append(notice);
  clearTimeout(fading);
  const dismiss = () => notice.replaceChildren();
  const button = (label, onclick) => element("button", { type: "button", className: "small", onclick }, label);
  const buttons = [insist && button("Go ahead anyway", insist), problem && button("OK", dismiss)];
  const box = element("div", { className: problem ? "problem" : "" }, element("p", {}, message), ...buttons.filter(Boolean));
  notice.replaceChildren(box);
  if (!problem) fading = setTimeout(dismiss, 2500);
}

let showing;
async function openPanel(path, { fresh = true } = {}) {
  showing = path;
  const result = await request(`panel/${path}`).catch(() => ({ error: "The table cannot be reached." }));
  if (showing !== path || (!fresh && !dialog.open)) return;
  if (result.error) {
    if (!fresh) dialog.close();
    else tell(result.error, { problem: true });
    return;
  }
  if (fresh) {
    panel.replaceChildren();
    notice.replaceChildren();
  }
  morph(panel, result.html);
  if (!dialog.open) dialog.showModal();
  previewAll(panel, true);
}

export function refreshPanel() {
  if (dialog.open && panel.querySelector("[data-follow]")) openPanel(showing, { fresh: false });
  else if (dialog.open) previewAll(panel, true);
}

// Sending the same thing again, at once or after a failure, reuses its key, so it happens once.
let last = {};
function keyFor(what, repeats) {
  if (repeats || what !== last.what || performance.now() > last.until) {
    last = { what, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }
  last.until = Infinity;
  return last;
}

const typed = (form) => form && String([...new FormData(form).values()]);

// A draft that saves itself goes ahead of the command whose button took the focus from it.
let saving = Promise.resolve();

export async function send(path, fields, { form, closes, repeats, body = JSON.stringify(fields) } = {}) {
  const attempt = keyFor(path + body, repeats);
  const sent = typed(form);
  let result;
  try {
    const reply = saving.then(() => request(path, { body, key: attempt.key }));
    if (form && "autosave" in form.dataset) saving = reply.catch(() => {});
    result = await reply;
  } catch {
    return tell("The table cannot be reached. Try again: nothing will happen twice.", { problem: true });
  }
  attempt.until = performance.now() + DOUBLE_TAP;
  if (result.error) {
    const insist = () => {
      put(fields, result.insist, true);
      send(path, fields, { form, closes });
    };
    return tell(result.error, { problem: true, insist: result.insist && insist });
  }
  if (result.go) return location.assign(result.go);
  if (form && !("keeps" in form.dataset) && typed(form) === sent) form.reset();
  if (form?.elements.dice) form.elements.dice.value = "";
  if (closes) dialog.close();
  notice.replaceChildren();
  document.dispatchEvent(new CustomEvent("done", { detail: { ...result, closes } }));
  if (form?.dataset.thenPanel) return openPanel(`${form.dataset.thenPanel}=${encodeURIComponent(fields.name)}`);
  if (dialog.open || path.endsWith("Undo") || form?.querySelector("textarea")) tell(result.summary);
  refreshPanel();
}

const pathOf = ({ dataset }) => (dataset.do ? `do/${dataset.do}` : dataset.post);

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const path = (submitter && pathOf(submitter)) ?? pathOf(form);
  if (!path) return;
  if ("upload" in form.dataset) {
    return send(`${path}?name=${encodeURIComponent(form.elements.name.value)}`, {}, { body: form.elements.backup.files[0] });
  }
  try {
    const fields = { ...(await readForm(form)), ...JSON.parse(submitter?.dataset.with ?? "{}") };
    await send(path, fields, { form, closes: "closes" in form.dataset });
  } catch (error) {
    tell(error.message, { problem: true });
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-select]")) target.select();
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  if ("close" in dataset) dialog.close();
  else if (dataset.fill) {
    const input = button.closest("label").control;
    input.value = dataset.fill;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (dataset.panel) openPanel(dataset.panel);
  else if (button.type === "button" && pathOf(button)) {
    send(pathOf(button), JSON.parse(dataset.with), { closes: "closes" in dataset, repeats: "repeat" in dataset });
  }
});

// Words that are left behind are kept.
document.addEventListener("change", ({ target: { form } }) => {
  if (form && "autosave" in form.dataset && form.checkValidity()) form.requestSubmit();
});

// A menu that changes what the rest of the dialog should ask for.
document.addEventListener("change", ({ target: { dataset, value } }) => {
  if (!dataset.reopen) return;
  const [name, query] = dataset.reopen.split("?");
  const parameters = new URLSearchParams(query);
  parameters.set(dataset.parameter, value);
  openPanel(`${name}?${parameters}`, { fresh: false });
});

dialog.addEventListener("close", () => document.body.append(notice));

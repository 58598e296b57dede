// What every page does: commands and dialogs. No rule or permission is decided here.

import { savingNotes } from "./drafts.js";
import { morph } from "./morph.js";
import { notice, tell } from "./notice.js";
import { previewAll } from "./previews.js";
import { base, newKey, put, readForm, request } from "./requests.js";

const dialog = document.getElementById("panel");
const panel = document.getElementById("panel-body");
const DOUBLE_TAP = 800;

// The token has done its work, and should not stay on show in the address bar.
if (location.pathname.startsWith("/join/")) history.replaceState(null, "", base);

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
    last = { what, key: newKey() };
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
    const reply = Promise.all([saving, savingNotes]).then(() => request(path, { body, key: attempt.key }));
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
  if (!path || "draft" in form.dataset) return;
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

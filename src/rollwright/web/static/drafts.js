// Notes that save themselves. A save says what text it began from, so that the table can keep
// whatever someone else has written since.

import { tell } from "./notice.js";
import { newKey, readForm, request } from "./requests.js";

const RETRY = 1000;

// For each box with words that the table does not have yet: the text that they are an edit of.
const drafts = new WeakMap();

document.addEventListener("beforeinput", ({ target }) => {
  if (target.matches("[data-draft] textarea") && !drafts.has(target)) drafts.set(target, { was: target.value });
});

// The try that is under way, for a command to wait on.
export let savingNotes;

// It tries until the table answers, even if the box has been closed, and one key makes that safe.
async function deliver(form, fields) {
  const options = { body: JSON.stringify(fields), key: newKey() };
  for (let told = false; ; told = true) {
    savingNotes = request(`do/${form.dataset.do}`, options).catch(() => null);
    const result = await savingNotes;
    if (result) return result;
    if (!told) tell("The table cannot be reached. Keep this page open, and your notes will be saved.", { problem: true });
    await new Promise((resume) => setTimeout(resume, RETRY));
  }
}

async function save(form) {
  const box = form.querySelector("textarea");
  const draft = drafts.get(box);
  if (!draft) return;
  draft.wanted = true;
  if (draft.busy) return;
  draft.busy = true;
  while (draft.wanted && box.value !== draft.was) {
    draft.wanted = false;
    const words = box.value;
    const result = await deliver(form, { ...(await readForm(form)), was: draft.was });
    tell(result.error ?? result.summary, { problem: Boolean(result.error) });
    if (result.error) break;
    if (box.defaultValue === draft.was) box.defaultValue = words; // No update has come yet.
    draft.was = words;
  }
  draft.busy = false;
  if (box.value === draft.was) {
    drafts.delete(box);
    form.reset(); // The box follows the table's updates again.
  }
}

for (const kind of ["focusout", "submit"]) {
  document.addEventListener(kind, ({ target }) => {
    const form = target.closest?.("[data-draft]");
    if (form) save(form);
  });
}

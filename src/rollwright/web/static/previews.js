// A form with data-preview shows, in its output, what the server makes of it as it is filled in.

import { morph } from "./morph.js";
import { element, readForm, request } from "./requests.js";

const running = new WeakMap();

// Runs one job for `output`, in place of any that it was waiting for, with progress if it is slow.
export async function job(output, path, fields) {
  running.get(output)?.abort();
  const controller = new AbortController();
  running.set(output, controller);
  const bar = element("progress", { ariaLabel: "Progress" });
  const cancel = element("button", { type: "button", className: "small", onclick: () => controller.abort() }, "Cancel");
  const waiting = element("p", { className: "row waiting" }, bar, cancel);
  const slow = setTimeout(() => output.prepend(waiting), 700);
  output.ariaBusy = "true";
  try {
    const onProgress = (value, max) => Object.assign(bar, { max, value });
    return await request(path, { body: JSON.stringify(fields), signal: controller.signal, onProgress });
  } catch {
    if (running.get(output) !== controller) return null;
    return { error: controller.signal.aborted ? "Cancelled." : "The table cannot be reached." };
  } finally {
    clearTimeout(slow);
    waiting.remove();
    if (running.get(output) === controller) output.ariaBusy = "false";
  }
}

export function show(output, result) {
  if (result.error) output.replaceChildren(element("p", { className: "problem" }, result.error));
  else morph(output, result.html ?? "");
}

const previewed = new WeakMap();

export async function preview(form, always = false) {
  const fields = await readForm(form);
  if (!always && previewed.get(form) === JSON.stringify(fields)) return;
  previewed.set(form, JSON.stringify(fields));
  const output = form.querySelector("output");
  const quiet = "quiet" in form.dataset;
  const result = quiet && !form.checkValidity() ? {} : await job(output, form.dataset.preview, fields);
  if (result && form.dispatchEvent(new CustomEvent("previewed", { detail: result, cancelable: true }))) {
    show(output, quiet && result.error ? {} : result);
  }
}

export function previewAll(within, always = false) {
  for (const form of within.querySelectorAll("form[data-preview]")) preview(form, always);
}

const timers = new WeakMap();
document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  clearTimeout(timers.get(form));
  timers.set(form, setTimeout(() => preview(form), 150));
});

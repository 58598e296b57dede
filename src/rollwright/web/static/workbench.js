// The workbench: an editor that marks the line at fault, beside the odds of what it holds.

import { morph } from "./morph.js";
import { tell } from "./notice.js";
import { send } from "./page.js";
import { job, preview, show } from "./previews.js";
import { element, readForm, readText, request } from "./requests.js";

const byId = (id) => document.getElementById(id);
const [form, text, gutter] = [byId("bench"), byId("text"), byId("gutter")];
const DRAFT = "rollwright-draft";
let faulty = 0;
let saved = text.value;

function number() {
  const lines = text.value.split("\n").map((_, index) => `${index + 1}\n`);
  const mark = faulty ? [element("mark", {}, lines[faulty - 1] ?? "")] : [];
  gutter.replaceChildren(lines.slice(0, Math.max(faulty - 1, 0)).join(""), ...mark, `${lines.slice(faulty).join("")}\n\n`);
  gutter.scrollTop = text.scrollTop;
}

function goToMistake() {
  const lines = text.value.split("\n");
  const start = lines.slice(0, faulty - 1).join("\n").length + (faulty > 1);
  text.focus();
  text.setSelectionRange(start, start + lines[faulty - 1].length);
  text.scrollTop = (text.scrollHeight * (faulty - 4)) / lines.length;
}

function edited() {
  number();
  localStorage.setItem(DRAFT, text.value);
}

function replaceText(value) {
  if (text.value !== saved && !confirm("Replace the rulebook that you have been editing?")) return;
  text.value = value;
  saved = text.value;
  for (const input of byId("controls").querySelectorAll("input")) input.value = "";
  edited();
  preview(form);
}

function download(name, data) {
  const href = URL.createObjectURL(new Blob([data]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// While the rulebook has a mistake, the last good odds stay in view, faded.
form.addEventListener("previewed", (event) => {
  const { error, line, regions = {} } = event.detail;
  faulty = line ?? 0;
  number();
  const go = element("button", { type: "button", className: "small", onclick: goToMistake }, `Go to line ${line}`);
  byId("mistake").replaceChildren(...(error ? [element("p", { className: "problem" }, error, " ", line ? go : "")] : []));
  text.ariaInvalid = String(Boolean(line));
  byId("results").classList.toggle("stale", Boolean(error));
  for (const [id, html] of Object.entries(regions)) morph(byId(id), html);
  if (error) event.preventDefault();
});

form.addEventListener("click", async ({ target: { dataset } }) => {
  if (!dataset.task) return;
  const result = await job(byId("answer"), form.dataset.preview, { ...(await readForm(form)), ...dataset });
  if (result?.file) download(result.file.name, Uint8Array.from(atob(result.file.base64), (each) => each.charCodeAt(0)));
  if (result) show(byId("answer"), result);
});

text.addEventListener("input", edited);
text.addEventListener("scroll", () => {
  gutter.scrollTop = text.scrollTop;
});
byId("source").addEventListener("change", async ({ target }) => {
  if (target.value !== "-") replaceText((await request(`workbench/source?name=${target.value}`)).text);
  target.value = "-";
});
byId("open").addEventListener("change", ({ target }) => {
  readText(target.files[0]).then(replaceText, (error) => tell(error.message, { problem: true }));
});
byId("keep").addEventListener("click", () => download("my-game.toml", (saved = text.value)));
byId("play").addEventListener("click", () => send("create", { name: byId("campaign").value, text: text.value }));

text.value = localStorage.getItem(DRAFT) ?? text.value;
number();
preview(form);

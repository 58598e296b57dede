// Talking to the server: reading a form, and sending it.

export const base = new URL(document.body.dataset.base, location);

export function put(fields, path, value) {
  const names = path.replace(/\[\]$/, "").split(".");
  const last = names.pop();
  const holder = names.reduce((within, name) => {
    if (!Object.hasOwn(within, name)) within[name] = {};
    return within[name];
  }, fields);
  if (path.endsWith("[]")) (holder[last] ??= []).push(value);
  else holder[last] = value;
}

export async function readText(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it again as UTF-8.`);
  }
}

// A name such as intent.given.dc nests, and a name that ends in [] collects. Blanks are left out.
export async function readForm(form) {
  const fields = JSON.parse(form.dataset.with ?? "{}");
  for (const element of form.elements) {
    const { name, type, value, dataset } = element;
    if (!name || (["checkbox", "radio"].includes(type) && !element.checked)) continue;
    if (type === "file") {
      if (element.files[0]) Object.assign(fields, { [name]: await readText(element.files[0]), file: element.files[0].name });
    } else if ("lines" in dataset) put(fields, name, value.split("\n").filter((line) => line.trim()));
    else if (value.trim() || "blank" in dataset) put(fields, name, value);
  }
  return fields;
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// Gives the server's last line of JSON. Any lines before it are progress.
export async function request(path, { body, key, signal, onProgress } = {}) {
  const headers = { "content-type": "application/json", ...(key && { "idempotency-key": key }) };
  // A command outlives a page that is being left. Browsers allow that for 64 KiB at most.
  const keepalive = Boolean(key) && body.length < 15_000;
  const options = body === undefined ? { signal } : { method: "POST", headers, body, signal, keepalive };
  const response = await fetch(new URL(path, base), options);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    text += chunk.value;
    for (let end; text.startsWith('{"progress"') && (end = text.indexOf("\n")) >= 0; ) {
      onProgress?.(...JSON.parse(text.slice(0, end)).progress);
      text = text.slice(end + 1);
    }
  }
  return text.startsWith("{") ? JSON.parse(text) : { error: text || "The table did not answer." };
}

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

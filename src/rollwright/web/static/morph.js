// Brings part of the page up to date in place, so that drafts, focus and open sections survive.

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function morph(target, html) {
  morphChildren(target, parse(html));
}

// Nodes with the same key are the same thing. A field's name is part of its key, so that what was
// typed for one thing never ends up in another.
function key(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  return [node.nodeName, ...["id", "name", "type"].map((name) => node.getAttribute(name))].join();
}

function morphChildren(parent, wanted) {
  const waiting = new Map();
  for (const node of parent.childNodes) {
    if (!waiting.has(key(node))) waiting.set(key(node), []);
    waiting.get(key(node)).push(node);
  }
  const pairs = [...wanted.childNodes].map((node) => [waiting.get(key(node))?.shift(), node]);
  for (const node of [...waiting.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const [old, node] of pairs) {
    if (old) morphNode(old, node);
    // Moving a node blurs it, so the one that holds the focus stays put and the others move.
    if (old && (old === next || old.contains(document.activeElement))) next = old.nextSibling;
    else parent.insertBefore(old ?? node, next);
  }
}

export function morphNode(old, node) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return;
  }
  // The page itself fills in outputs and opens details. And once a field has been edited, the
  // browser no longer takes its value from its attributes, so drafts need no more care than this.
  if (old.matches("output")) return;
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, node);
}

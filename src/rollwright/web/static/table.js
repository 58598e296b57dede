// The live table: follows the event stream, and catches up after any break in it.

import { morph, morphNode, parse } from "./morph.js";
import { tell } from "./notice.js";
import { refreshPanel } from "./page.js";
import { previewAll } from "./previews.js";
import { base, request } from "./requests.js";

const byId = (id) => document.getElementById(id);
const [log, main] = [byId("log"), document.querySelector("main")];
const SILENCE = 40_000; // The server pings every 15 seconds.

function showTab(name) {
  main.dataset.tab = name;
  for (const tab of document.querySelectorAll("[data-show]")) tab.ariaCurrent = String(tab.dataset.show === name);
  scrollTo(0, 0);
}

// On a narrow screen the log is on another tab, so the newest roll is repeated above the actions.
function showLatest() {
  const cards = [...log.children].slice(0, 8);
  const card = cards.find((each) => each.matches(".roll:not(.undone), :has(blockquote.say)"))?.cloneNode(true);
  card?.removeAttribute("id");
  morph(byId("latest"), card?.outerHTML ?? "");
}

function update({ regions, cards, changed }) {
  const waiting = () => [...document.querySelectorAll("#now .urgent")];
  const before = waiting();
  for (const [id, html] of Object.entries(regions)) morph(byId(id), html);
  // Something new to answer may be out of sight, on another tab or further up the page.
  const asked = waiting().find((each) => !before.includes(each));
  if (asked && asked.getBoundingClientRect().bottom <= 0) tell(asked.querySelector("h2").textContent);
  for (const { id, html } of cards) if (!byId(`e-${id}`)) log.prepend(parse(html).firstElementChild);
  for (const { id, html } of changed) if (byId(`e-${id}`)) morphNode(byId(`e-${id}`), parse(html).firstElementChild);
  showLatest();
  previewAll(main);
  if (cards.length) refreshPanel();
}

let source, timer;
function reconnectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

function connect() {
  source?.close();
  reconnectIn(SILENCE);
  source = new EventSource(new URL(`stream?after=${log.firstElementChild?.dataset.entry ?? ""}`, base));
  source.onopen = () => {
    byId("connection").textContent = "";
  };
  source.onmessage = ({ data }) => {
    reconnectIn(SILENCE);
    update(JSON.parse(data));
  };
  source.addEventListener("ping", () => reconnectIn(SILENCE));
  source.addEventListener("reload", () => location.reload());
  source.onerror = async () => {
    const refused = source.readyState === EventSource.CLOSED;
    source.close();
    byId("connection").textContent = "Reconnecting…";
    reconnectIn(refused ? 5000 : 1000);
    if (refused && (await fetch(base).catch(() => null))?.status === 403) location.reload();
  };
}

// A browser allows six connections to one server, so a tab that is out of sight gives its own up.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return connect();
  clearTimeout(timer);
  source?.close();
});
addEventListener("online", connect);

document.addEventListener("click", ({ target }) => target.dataset.show && showTab(target.dataset.show));
document.addEventListener("done", ({ detail }) => detail.closes && showTab("play"));
byId("older").addEventListener("click", async () => {
  const { cards = [], more = true } = await request(`older?before=${log.lastElementChild.dataset.entry}`);
  for (const { id, html } of cards) if (!byId(`e-${id}`)) log.append(parse(html).firstElementChild);
  byId("older").hidden = !more;
});

showLatest();
previewAll(main);
connect();

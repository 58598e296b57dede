// The one line that tells what happened, or what went wrong.

import { element } from "./requests.js";

const dialog = document.getElementById("panel");
export const notice = document.getElementById("notice");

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

dialog.addEventListener("close", () => document.body.append(notice));

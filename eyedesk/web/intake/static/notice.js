// Says what a key did, or why it did nothing, on the screen and to a screen reader.
import { form } from "./result.js";

const notice = Object.assign(document.createElement("div"), { id: "key-notice", className: "key-notice" });
notice.setAttribute("role", "status");

// A new element each time, so that the same words are read out again.
function show(textContent, className) {
  notice.replaceChildren(Object.assign(document.createElement("span"), { textContent, className }));
}

export const say = (words) => show(words, "");
export const warn = (words) => show(words, "needs-attention");
export const clearNotice = () => notice.replaceChildren();

// A screen reader announces changes only to a region that was already on the page.
function place() {
  clearNotice();
  form()?.querySelector(".entries").append(notice);
}

place();
document.addEventListener("replaced", place);
addEventListener("pointerdown", clearNotice);

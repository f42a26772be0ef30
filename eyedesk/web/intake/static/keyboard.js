// Sends each key to the question, the box or the symptom finder that it was meant for.
import { askWhich, meaningOf, refuse, settle, yesOption } from "./answering.js";
import { choose, describe, focusOn, labelOf, moveOnFrom, optionsOf, reveal, textOf } from "./entries.js";
import { matches } from "./finder.js";
import { addToNote, hasMeaning, isInGuide, leaveNote, movesAmongFindings, onGuideKey, rememberSteps } from "./guide.js";
import { clearNotice, say, warn } from "./notice.js";
import { form, refresh } from "./result.js";
import { endRun, isRunOpen, notePress, wordTyped } from "./typed-words.js";

export { choose, denyTheRest, focusOn } from "./entries.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const IDLE_ON_A_QUESTION = ["Backspace", "Delete", "Escape"];
const finder = () => document.getElementById("find");
const takesText = (control) => control.matches("textarea, select, input:not([type=radio], [type=checkbox])");

let position = 0; // among the matches
let cameFrom = null; // the control that had the focus before a key sent it to the finder
let typedOn = null; // the question on which the word in the finder was begun

// "Mild" spelt out on Red eye means that question's Mild, and no other's.
function matchesFor(text) {
  const spelt = (option) => textOf(option).toLowerCase() === text.trim().toLowerCase();
  const option = typedOn && optionsOf(typedOn).find(spelt);
  if (!option) return matches(text);
  return [{ entry: typedOn, option, label: `${labelOf(typedOn)}: ${textOf(option)}`, marks: true, isReply: true }];
}

const isGraded = ({ entry, option }) => !option && yesOption(entry)?.value !== "yes";

export function describeMatch(box, step = 0) {
  if (!box.value) typedOn = null;
  const found = matchesFor(box.value);
  position = step && found.length ? (position + step + found.length) % found.length : 0;
  const match = found[position];
  const others = found.length > 1 ? ` (${position + 1} of ${found.length}; the down arrow gives the next)` : "";
  let words = "Nothing matches";
  if (match?.marks && isGraded(match)) words = `Enter goes to: ${match.label}, and marks it present${others}`;
  else if (match) words = `Enter ${match.marks ? "marks" : "goes to"}: ${match.label}${others}`;
  document.getElementById("found").textContent = box.value.trim() ? words : "";
}

function setFinder(text) {
  finder().value = text;
  describeMatch(finder());
}

function takeMatch(box) {
  if (!box.value.trim()) return moveOnFrom(box.closest(".finder"));
  const match = matchesFor(box.value)[position];
  if (!match) {
    box.select();
    return warn(`Nothing matches "${box.value.trim()}", so nothing was marked.`);
  }
  setFinder("");
  reveal(match.entry);
  if (match.isReply) return settle(match.entry, match.option);
  if (match.marks && !isGraded(match)) {
    choose(match.option ?? yesOption(match.entry));
    document.getElementById("found").textContent = `Marked: ${match.label}`;
    return;
  }
  // Left unanswered, a symptom that the nurse has just named would be denied by the next X.
  if (match.marks) askWhich(match.entry);
  focusOn(match.entry);
}

function goToFinder(from, text) {
  cameFrom = from;
  document.getElementById("grid").open = true;
  finder().focus();
  setFinder(text);
}

function leaveFinder() {
  setFinder("");
  cameFrom?.focus();
  cameFrom = null;
}

function findWord(presses) {
  endRun();
  const [first] = presses;
  const inBox = presses.filter((press) => press.role === "text");
  if (inBox.length > 1) erase(inBox[0].control, inBox.length - 1);
  first.takeBack();
  const word = presses.map((press) => press.key).join("");
  if (first.wasUnderTheNote) {
    addToNote(word);
    return warn("That reads as a word, so it answered nothing. It is at the end of the note.");
  }
  const entry = first.control.closest("[data-entry]");
  typedOn = entry;
  goToFinder(first.control, word);
  const undone = first.role === "answer" && entry ? `its first letters were taken back (${describe(entry)})` : "it answered nothing";
  warn(`That reads as a word, so ${undone}. It is in Find a symptom; Escape goes back.`);
}

async function askNext() {
  await refresh();
  const link = document.getElementById("ask-next");
  if (!link) return warn("There is no next question to suggest.");
  const entry = document.getElementById(link.hash.slice(1)).closest("[data-entry]");
  focusOn(entry);
  say(`Ask next: ${labelOf(entry)}`);
}

function type(box, text) {
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function erase(box, count) {
  if (box.selectionStart === box.selectionEnd) box.selectionStart = Math.max(box.selectionEnd - count, 0);
  type(box, "");
}

function onText(key, time, box) {
  if (/^\p{Ll}$/u.test(key)) notePress(key, time, box, "text");
  else endRun();
  const word = wordTyped();
  if (word) findWord(word);
  else if (key === "Backspace") erase(box, 1);
  else if (key.length === 1) type(box, key);
}

function onChoice(key, time, control) {
  const lower = key.toLowerCase();
  const tick = key === " " && control.type === "checkbox" ? () => control.click() : null;
  const meaning = key === "." ? askNext : (tick ?? meaningOf(lower, control));
  notePress(lower, time, control, meaning && !tick ? "answer" : "stray");
  const word = wordTyped();
  if (word) return findWord(word);
  if (tick || key === ".") endRun();
  return meaning ? meaning() : refuse(key, control);
}

function underTheNote(key, time, control) {
  const lower = key.length === 1 ? key.toLowerCase() : key;
  if (key.length > 1) endRun();
  else notePress(lower, time, control, hasMeaning(lower, control) ? "answer" : "stray", { takeBack: rememberSteps(), wasUnderTheNote: true });
  const word = wordTyped();
  return word ? findWord(word) : onGuideKey(lower, time);
}

function act(key, time) {
  const control = document.activeElement;
  const isTyping = takesText(control) && key !== "Enter";
  if (isInGuide(control) && !isTyping && !["/", "Grid", "Save", "Tab"].includes(key)) return underTheNote(key, time, control);
  if (takesText(control) && (key.length === 1 || key === "Backspace")) return onText(key, time, control);
  if (key.length === 1 && key !== "/") return onChoice(key, time, control);
  endRun();
  clearNotice();
  if (key === "Save") return form().requestSubmit(document.getElementById("save"));
  if (key === "/" || key === "Grid") return goToFinder(control, "");
  if (key === "Tab" && control.id === "note") return leaveNote();
  if (control === finder() && key === "Enter") return takeMatch(control);
  if (control === finder() && key === "Escape") return leaveFinder();
  if (key in STEPS && control === finder()) return describeMatch(control, STEPS[key]);
  if (key === "Enter" || key === "Tab") return moveOnFrom(control.closest("[data-entry]") ?? control);
  if (!takesText(control)) return refuse(key, control);
}

// Keys are handled in turn, so that typing faster than the server answers cannot mark the wrong question.
let keys = Promise.resolve();
let pending = 0;

function takenOver({ key, target, altKey, ctrlKey, metaKey, shiftKey, isComposing, timeStamp }) {
  if (altKey && !ctrlKey && key === "g") return "Grid";
  if (altKey || isComposing || !key) return null;
  if (ctrlKey || metaKey) return key === "Enter" ? "Save" : null;
  if (target === finder() && (key in STEPS || key === "Escape")) return key;
  if (pending && (key.length === 1 || key === "Backspace" || (key === "Tab" && !shiftKey))) return key;
  if (target.id === "note" && key === "Tab" && !shiftKey) return key;
  if (isInGuide(target) && !takesText(target)) {
    if (target.matches("button") && [" ", "Enter"].includes(key)) return null;
    return key.length === 1 || ["Enter", "Backspace", "Delete"].includes(key) || movesAmongFindings(key, target) ? key : null;
  }
  if (key === "Enter") return target.matches("input") ? key : null;
  if (takesText(target)) return key.length === 1 && target.matches(".input") && isRunOpen(timeStamp) ? key : null;
  // Space presses a button, and chooses a radio that is not yet chosen.
  if (key === " ") return target.matches(".chip :is([type=checkbox], :checked)") ? key : null;
  return key.length === 1 || (IDLE_ON_A_QUESTION.includes(key) && target.matches(".chip input")) ? key : null;
}

export function onKey(event) {
  const key = takenOver(event);
  if (!key) {
    if (!pending && event.key !== "Shift") endRun();
    return;
  }
  event.preventDefault();
  // A key that is held down must not deny group after group.
  if (event.repeat && !(key in STEPS)) return;
  pending += 1;
  keys = keys.then(() => act(key, event.timeStamp)).catch(reportError).finally(() => (pending -= 1));
}

// A symptom that was typed and never marked must not be dropped by saving.
document.addEventListener("submit", (event) => {
  if (event.target !== form() || !finder().value.trim()) return;
  event.preventDefault();
  finder().focus();
  warn(`Not saved: "${finder().value.trim()}" is still in Find a symptom. Press Enter to mark it, or clear the box.`);
}, true);

// A click on the page's margin leaves the focus outside the form. A single key must then do nothing (WCAG 2.1.4).
document.addEventListener("keydown", (event) => {
  if (!event.target.matches("body, main") || !form()?.offsetParent) return;
  if (["Save", "Grid"].includes(takenOver(event))) onKey(event);
  else if (takenOver(event)?.trim()) warn("No question has the focus. Click one, or press Tab.");
});

// Works the findings and the question under the note. The server says what each button does, and does it.
import { focusOn } from "./entries.js";
import { say, warn } from "./notice.js";
import { form, refresh, settled, setFields, takeStep } from "./result.js";

const byId = (id) => document.getElementById(id);
const ALIASES = { Delete: "r", "?": "u" };
const MOVES = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

export const isInGuide = (control) => Boolean(control.closest("#findings, #asking"));
export const movesAmongFindings = (key, control) => key in MOVES && Boolean(control.closest("[data-finding]"));

// What each part shows and since when, so that a key pressed before it appeared cannot answer it.
const shown = { findings: { what: null, since: 0 }, asking: { what: null, since: 0 } };
let lostAYes = false; // the last key may have been a yes, and was not recorded
let isBusy = false; // with a step

function noteWhatIsShown() {
  const findings = [...form().querySelectorAll("[data-finding]")].map((finding) => finding.id).join();
  for (const [part, what] of Object.entries({ findings, asking: byId("question")?.dataset.asks })) {
    if (what === shown[part].what) continue;
    shown[part] = { what, since: performance.now() };
    if (part === "asking") lostAYes = false;
  }
}

// For each step taken, the fields as they were before it.
let taken = [];

function startAfresh() {
  taken = [];
  noteWhatIsShown();
}

startAfresh();
document.addEventListener("replaced", startAfresh);
document.addEventListener("refreshed", noteWhatIsShown);

function focusOnQuestion() {
  const name = byId("name");
  (byId("reply") ?? byId("question") ?? (name.value.trim() ? byId("save") : name)).focus();
  // The whole question must be in sight, and any first aid before that.
  byId("asking").scrollIntoView({ block: "nearest" });
  form().querySelector(".to-tell")?.scrollIntoView({ block: "nearest" });
}

// Goes to the first undecided finding, from the one given onwards and then from the top; or to the question.
function focusOnNext(fromId) {
  const findings = [...form().querySelectorAll("[data-finding]")];
  const start = Math.max(findings.indexOf(byId(fromId)), 0);
  const next = [...findings.slice(start), ...findings].find((finding) => "undecided" in finding.dataset);
  if (next) next.focus();
  else focusOnQuestion();
}

export async function leaveNote() {
  await refresh();
  if (document.activeElement === byId("note")) focusOnNext();
}

function outcomeOf(button) {
  const finding = button.closest("[data-finding]");
  if (finding) return `${button.dataset.key === "r" ? "Removed" : "Accepted"} ${finding.dataset.finding}`;
  if (button.closest("#findings")) return "Accepted all that contradict nothing";
  const reply = button.dataset.text ?? byId("reply").value;
  const asked = [...byId("question").querySelectorAll("[id^=line-], .whole .said")].map((line) => line.textContent);
  if (!button.ariaPressed) return asked.length > 1 ? reply : `${asked[0].replace(/\?$/, "")}: ${reply}`;
  return `${reply}: ${button.ariaPressed === "true" ? "not ticked" : "Yes"}. Tick any other, then Enter.`;
}

async function press(button) {
  if (!button.value && !byId("reply").value.trim()) return warn("Type the number first.");
  const [outcome, inFindings, from] = [outcomeOf(button), button.closest("#findings"), document.activeElement.closest("li")?.id];
  isBusy = true;
  const before = await takeStep(button.value);
  isBusy = false;
  lostAYes = !before && button.dataset.key !== "n";
  if (!before) {
    shown.findings.since = shown.asking.since = performance.now(); // nor may the keys that were waiting on it
    return warn("That was not recorded. Try again.");
  }
  taken.push({ before, outcome });
  say(outcome);
  if (document.activeElement !== document.body && !isInGuide(document.activeElement)) return; // clicked elsewhere
  if (inFindings) focusOnNext(from);
  else focusOnQuestion();
}

async function takeBackLast() {
  const last = taken.pop();
  if (!last) return warn("There is nothing to take back.");
  setFields(last.before);
  await refresh();
  say(`Taken back: ${last.outcome}`);
  focusOnNext();
}

// Returns a function that takes back every step from now on.
export function rememberSteps() {
  const count = taken.length;
  return () => taken.splice(count).reverse().forEach(({ before }) => setFields(before));
}

function buttonFor(key, control) {
  const keyed = (within, wanted) => within?.querySelector(`[data-key="${CSS.escape(wanted)}"]`);
  if (control.closest("#findings")) {
    const anywhere = byId("findings").querySelector(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
    return anywhere ?? keyed(control.closest("li"), key);
  }
  const isTicked = byId("question")?.querySelector("[aria-pressed=true]");
  if (control === byId("reply") && !control.value.trim()) return keyed(byId("question"), "") ?? keyed(byId("question"), key);
  return keyed(byId("question"), key === "Enter" && isTicked ? "n" : key);
}

function refuse(key, control) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  if (control.closest("#findings")) return warn(`${name} does nothing here. Enter accepts, R or a number removes, and A accepts all.`);
  lostAYes ||= key === "y";
  warn(key === "y" ? "Y was not recorded. Press the number of the one that applies." : `${name} does nothing on this question.`);
}

export const hasMeaning = (key, control) => key === "y" || Boolean(buttonFor(ALIASES[key] ?? key, control));

export async function onGuideKey(key, time) {
  await settled();
  const control = document.activeElement;
  const part = control.closest("#findings, #asking");
  if (key === "Backspace") return takeBackLast();
  if (movesAmongFindings(key, control)) {
    const finding = control.closest("li");
    const next = MOVES[key] > 0 ? finding.nextElementSibling : finding.previousElementSibling;
    return next ? next.focus() : MOVES[key] > 0 ? focusOnQuestion() : byId("note").focus();
  }
  if (!part || time < shown[part.id].since) {
    lostAYes ||= key !== "n";
    return warn("That key was not recorded, because this had not yet appeared.");
  }
  const button = buttonFor(ALIASES[key] ?? key, control);
  if (!button) return refuse(key, control);
  // The nurse may think that the yes was taken, and be answering the next question.
  if (lostAYes && key === "n") {
    lostAYes = false;
    return warn("N was not recorded, nor was the key before it. Give the answer that applies, or N again for no.");
  }
  return press(button);
}

// A word that was typed here was meant for the note.
export function addToNote(word) {
  const note = byId("note");
  note.value = `${note.value}${/\S$/.test(note.value) ? " " : ""}${word}`;
  focusOn(note.closest("[data-entry]"));
  note.setSelectionRange(note.value.length, note.value.length);
  note.dispatchEvent(new Event("input", { bubbles: true }));
}

export function onGuideClick(event) {
  const button = event.target.closest("button[name=step]");
  if (!button) return;
  event.preventDefault();
  // The second half of a double click would land on the next question.
  if (isBusy || event.detail > 1) return warn("That click was not recorded: it came too soon after the last.");
  press(button);
}

// The answer that is on its way to the server is not yet in the form.
document.addEventListener("submit", (event) => {
  if (event.target !== form() || !isBusy) return;
  event.preventDefault();
  warn("Not saved: the last answer is still being recorded. Save again.");
}, true);

// Reads, marks and moves between the entries of the intake form.
import { warn } from "./notice.js";
import { form, refresh } from "./result.js";

const DENIALS = ["no", "none"];

export const optionsOf = (entry) => [...entry.querySelectorAll(".chip input")];
export const labelOf = (entry) => entry.firstElementChild.textContent.trim();
export const textOf = (option) => option.labels[0].textContent.replace("?", "").trim();
export const isDenial = (option) => DENIALS.includes(option.value);
export const isFinding = (option) => option.value !== "" && !isDenial(option);
export const findingsOf = (entry) => optionsOf(entry).filter((option) => option.checked && isFinding(option));

export function describe(entry) {
  const chosen = optionsOf(entry).filter((option) => option.checked);
  return `${labelOf(entry)}: ${chosen.map(textOf).join(", ") || "Not known"}`;
}

export function choose(input, checked = true) {
  if (!input) return false;
  input.checked = checked;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

export function reveal(entry) {
  entry.hidden = false;
  entry.closest(".symptoms")?.removeAttribute("hidden");
}

export function focusOn(entry) {
  entry?.closest("details")?.setAttribute("open", "");
  (entry?.querySelector("[type=radio]:checked") ?? entry?.querySelector("input, textarea"))?.focus();
}

const isShown = (element) => element.offsetParent && !element.closest("details:not([open])");

function stopAfter(element) {
  const follows = (stop) => element.compareDocumentPosition(stop) === Node.DOCUMENT_POSITION_FOLLOWING;
  return [...form().querySelectorAll("[data-entry], .finder")].find((stop) => isShown(stop) && follows(stop));
}

export async function moveOnFrom(element) {
  // Which follow-up questions come after a group depends on its answers.
  const band = element.closest(".symptoms");
  const focused = document.activeElement;
  if (band && !band.contains(stopAfter(element))) await refresh();
  if (document.activeElement !== focused) return; // the nurse has clicked elsewhere meanwhile
  const next = stopAfter(element);
  if (next) focusOn(next);
  else warn("This is the last entry. Ctrl+Enter saves.");
}

// Marks every unanswered question of a group as no, and returns the options that it chose.
export function denyTheRest(band) {
  const unanswered = [...band.querySelectorAll("[data-absent]:not([hidden], [data-unspecified])")].filter(
    (question) => !optionsOf(question).some((option) => option.checked && option.value),
  );
  const denials = unanswered.map((q) => optionsOf(q).find((option) => option.value === q.dataset.absent));
  denials.forEach((option) => choose(option));
  return denials;
}

// No option of a list stands for "yes, but I have not said which". That is kept as a line of the note,
// which is saved, printed on the handover and still there at a reassessment.
const note = () => document.getElementById("note");
const lineFor = (entry) => `${labelOf(entry)}: yes, not specified.`;

function showUnspecified() {
  for (const entry of form()?.querySelectorAll(".questions [data-yes]") ?? []) {
    entry.toggleAttribute("data-unspecified", note().value.includes(lineFor(entry)));
  }
}

export function markUnspecified(entry) {
  for (const option of optionsOf(entry)) option.checked = option.value === "";
  if (!note().value.includes(lineFor(entry))) note().value = `${note().value.trimEnd()}\n${lineFor(entry)}\n`.trimStart();
  showUnspecified();
  refresh();
}

export function clearUnspecified(entry) {
  if (entry) note().value = note().value.replace(`${lineFor(entry)}\n`, "").replace(lineFor(entry), "");
  showUnspecified();
}

showUnspecified();
document.addEventListener("replaced", showUnspecified);
for (const type of ["input", "set"]) {
  document.addEventListener(type, ({ target }) => clearUnspecified(target.closest("[data-unspecified]")));
}

// Returns a function that puts every answer back as it is now.
export function remember() {
  const options = optionsOf(form()).map((option) => [option, option.checked]);
  const noted = note().value;
  return () => {
    for (const [option, checked] of options) option.checked = checked;
    note().value = noted;
    showUnspecified();
    refresh();
  };
}

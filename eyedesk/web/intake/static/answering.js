// What each key means on a question. Every answer, and every refusal, is said.
import {
  choose, clearUnspecified, denyTheRest, describe, findingsOf, isDenial, labelOf, markUnspecified, moveOnFrom, optionsOf, textOf,
} from "./entries.js";
import { say, warn } from "./notice.js";

// The question that has been told yes and waits to be told which. The nurse may already be typing the next
// question's answer, so Y, N and U must not land here.
let asking = null;
document.addEventListener("focusin", ({ target }) => asking?.contains(target) || (asking = null));
document.addEventListener("input", ({ target }) => asking?.contains(target) && (asking = null));

const numbered = (entry) => optionsOf(entry).slice(0, 9).map((option, place) => `${place + 1}\u00a0${textOf(option)}`).join(", ");
const summary = (entry) => ("unspecified" in entry.dataset ? `${labelOf(entry)}: yes, written in the note` : describe(entry));
export const yesOption = (entry) => optionsOf(entry).find((option) => option.value === (entry.dataset.yes || "yes"));

export async function settle(entry, option) {
  choose(option);
  say(describe(entry));
  await moveOnFrom(entry);
}

// Records a yes in the safest way that the question allows, and asks for its grade or kind.
export function askWhich(entry) {
  if (!findingsOf(entry).length && !choose(yesOption(entry))) markUnspecified(entry);
  asking = entry;
  warn(`${summary(entry)}. Which? ${numbered(entry)}. Enter keeps it.`);
}

function yes(entry) {
  const option = yesOption(entry);
  if (option?.value === "yes") return () => settle(entry, option);
  if (option?.value === "unspecified") return () => settle(entry, findingsOf(entry)[0] ?? option);
  return "yes" in entry.dataset ? () => askWhich(entry) : null;
}

// On a list, N and U speak of the options that are not ticked, and never untick one.
function noOrUnknown(key, entry) {
  const options = optionsOf(entry);
  const isList = options[0].type === "checkbox";
  const denial = options.find(isDenial);
  if (isList && findingsOf(entry).length) return () => settle(entry, null);
  if (key === "n" && "unspecified" in entry.dataset) return () => askWhich(entry);
  if (isList && key === "u") {
    return () => {
      choose(denial, false);
      clearUnspecified(entry);
      return settle(entry, null);
    };
  }
  const option = key === "n" ? denial : options.find((option) => textOf(option) === "Not known");
  return option ? () => settle(entry, option) : null;
}

function pick(key, entry) {
  const options = optionsOf(entry);
  const begun = options.filter((option) => textOf(option).toLowerCase().startsWith(key));
  const option = /\d/.test(key) ? options[key - 1] : begun.length === 1 && begun[0];
  if (!option) return null;
  if (option.type === "radio") return () => settle(entry, option);
  return () => {
    choose(option, !option.checked);
    say(`${describe(entry)}. Enter goes on.`);
  };
}

async function noneOfTheRest(band) {
  const count = denyTheRest(band).length;
  const kept = [...band.querySelectorAll("[data-entry]")].filter((q) => findingsOf(q).length || "unspecified" in q.dataset);
  const done = `${band.querySelector("h2").textContent}: ${count || "nothing"} marked No`;
  say(`${[done, ...kept.map(summary)].join(". ")}.`);
  await moveOnFrom(band);
}

// The function that carries out a key on a control, or null if the key means nothing there.
export function meaningOf(key, control) {
  const entry = control.closest("[data-entry]");
  const band = control.closest(".symptoms");
  if (key === "x") return band && (() => noneOfTheRest(band));
  if (!entry || !optionsOf(entry).length) return null;
  if (!["y", "n", "u", "?"].includes(key)) return pick(key, entry);
  if (entry === asking) return () => warn(`${key.toUpperCase()} was not recorded. ${summary(entry)}. Which? ${numbered(entry)}. Enter keeps it.`);
  return key === "y" ? yes(entry) : noOrUnknown(key === "n" ? "n" : "u", entry);
}

export function refuse(key, control) {
  const entry = control.closest("[data-entry]");
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  if (entry) return warn(`${name} does nothing on ${labelOf(entry)}. Press ${numbered(entry)}, or Enter to go on.`);
  const instead = control.closest(".symptoms") ? "X marks the rest of this group No" : "No question has the focus";
  warn(`${name} does nothing here. ${instead}; / finds a symptom.`);
}

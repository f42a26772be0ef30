// Tells a word from a run of answers. "Nausea" begins as an N does, so the difference shows only later.
import { remember } from "./entries.js";
import { knownWords } from "./finder.js";

const PAUSE_MS = 2000;
const ANSWERS_ONLY = /^[aynurx]+$/;
const isLetter = (key) => /^\p{L}$/u.test(key);

// The keys pressed since the last pause, each with where it fell and the way to take it back.
let run = [];

export const endRun = () => void (run = []);
export const isRunOpen = (time) => run.length > 0 && time - run.at(-1).time < PAUSE_MS;
addEventListener("pointerdown", endRun);

// `role` is "answer", "stray" if the key means nothing on that control, or "text" in a box.
export function notePress(key, time, control, role, more = {}) {
  const last = run.at(-1);
  const isSlowWord = last?.role === "stray" && isLetter(key) && knownWords().some((word) => word.startsWith(last.key + key));
  if (!isRunOpen(time) && !isSlowWord) endRun();
  if (role === "text" && !run.length) return;
  run.push({ key, time, control, role, takeBack: remember(), ...more });
}

const spelling = (presses) => presses.map((press) => press.key).join("");

// The latest presses, if they are the start of a word; otherwise null.
export function wordTyped() {
  const [last, before] = [run.at(-1), run.at(-2)];
  if (!before) return null;
  const known = knownWords();
  const begins = (text) => known.some((word) => word.startsWith(text));
  const endings = run.map((_, start) => run.slice(start)).filter((presses) => presses[0].role !== "text").slice(-20);
  const longest = (test) => endings.find((presses) => presses.length > 1 && test(spelling(presses))) ?? null;

  if (last.role === "text") return longest((text) => (text.length > 3 ? begins(text) : text.length === 3 && known.includes(text)));
  // A number after a refused letter, or the reverse, is the nurse putting it right.
  const isCorrection = last.role === "answer" && isLetter(before.key) !== isLetter(last.key);
  if (before.role === "stray" && /[\p{L}\d]/u.test(before.key) && !isCorrection) return longest(begins) ?? [before, last];
  if (last.role === "answer") return longest((text) => text.length > 2 && !ANSWERS_ONLY.test(text) && begins(text));
  // As in "3 days", where the 3 is not the third option.
  if (last.key === " ") return /\d/.test(before.key) ? [before, last] : null;
  // A word that nobody listed is known by each pair of its letters beginning one that somebody did.
  const readsLikeAWord = (text) => [...text.slice(1)].every((letter, place) => begins(text[place] + letter));
  return isLetter(last.key) ? longest((text) => /^\p{L}+$/u.test(text) && (begins(text) || readsLikeAWord(text))) : null;
}

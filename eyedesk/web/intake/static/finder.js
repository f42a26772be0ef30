// Finds the questions and options that a few typed letters may mean.
import { isFinding, labelOf, optionsOf, textOf } from "./entries.js";
import { form } from "./result.js";
import { OPTION_WORDS, WORDS } from "./words.js";

// Not "less": painless is not pain.
const ENDINGS = ["s", "es", "ed", "d", "ing", "y", "ness", "ish", "ful", "al", "ic", "atic", "ation", "er"];
const NEGATIONS = ["no", "not", "nil", "non", "never", "denies", "denied", "without"];
const REPLIES = ["yes", "none", ...NEGATIONS];
const FEWEST_LETTERS = 3;

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\p{M}'’]/gu, "");
const wordsIn = (text) => plain(text).match(/[\p{L}\d]+/gu) ?? [];
const phrasesIn = (...lists) => lists.flatMap((list) => list?.split(",") ?? []).map((phrase) => wordsIn(phrase).join(" "));

function candidates() {
  return [...form().querySelectorAll(".entries [data-entry]")].flatMap((entry) => {
    const id = entry.dataset.entry.replace(/^q-/, "");
    if (id === entry.dataset.entry && !WORDS[id]) return [];
    if (entry.hidden && !entry.closest(".questions")) return [];
    const label = labelOf(entry);
    const phrases = phrasesIn(WORDS[id], id);
    const options = optionsOf(entry).filter((option) => isFinding(option) && option.value !== "yes");
    return [
      { entry, label, phrases, context: [], sentence: entry.title },
      ...options.map((option) => ({
        entry,
        option,
        label: `${label}: ${textOf(option)}`,
        phrases: phrasesIn(WORDS[`${id}.${option.value}`]),
        context: [...phrases, ...phrasesIn(OPTION_WORDS[option.value])],
        sentence: "",
      })),
    ];
  });
}

export function knownWords() {
  return [...new Set([...REPLIES, ...candidates().flatMap((c) => wordsIn(`${c.label} ${c.phrases} ${c.context} ${c.sentence}`))])];
}

const begins = (word, typed) => word.startsWith(typed);

function isFormOf(word, typed) {
  // The stem may double its last letter, or lose an e or a y: stabbed, dazzling, itchiness.
  const stems = [word, word + word.at(-1), word.replace(/e$/, ""), word.replace(/y$/, "i"), word.replace(/(ing|ed|y|s)$/, "")];
  const fits = (stem) => typed.startsWith(stem) && ENDINGS.some((ending) => ending.startsWith(typed.slice(stem.length)));
  return begins(word, typed) || stems.some((stem) => stem.length >= FEWEST_LETTERS && fits(stem));
}

function ranked(words) {
  const typed = words.join(" ");
  const holds = (text, fits) => words.every((part) => wordsIn(text).some((word) => fits(word, part)));
  const bestFirst = [
    (c) => c.phrases.includes(typed),
    (c) => wordsIn(c.label).join(" ").startsWith(typed),
    (c) => c.phrases.some((phrase) => phrase.startsWith(typed)),
    (c) => holds(c.label, begins),
    (c) => holds(`${c.label} ${c.phrases}`, begins),
    (c) => c.phrases.some((phrase) => !phrase.includes(" ") && holds(phrase, isFormOf)),
    (c) => holds(`${c.label} ${c.phrases} ${c.context}`, isFormOf),
    (c) => holds(`${c.label} ${c.phrases} ${c.sentence}`, begins),
  ];
  const shownFirst = candidates().sort((a, b) => a.entry.hidden - b.entry.hidden);
  return [...new Set(bestFirst.flatMap((test) => shownFirst.filter(test)))];
}

// The matches, best first. One that `marks` is recorded when taken; any other only gets the focus.
export function matches(text) {
  const words = wordsIn(text);
  const typed = words.join(" ");
  const sought = words.filter((word) => !REPLIES.includes(word));
  if (!sought.length) return [];
  const listed = candidates().filter((c) => c.phrases.includes(typed));
  // "No fever" must never mark a fever, nor a slip of one or two letters mark whatever begins with them.
  const isPlain = typed.length >= FEWEST_LETTERS && !words.some((word) => word !== "yes" && REPLIES.includes(word));
  const found = listed.length && !isPlain ? listed : ranked(sought);
  const canMark = (c) => Boolean(c.option || c.entry.dataset.yes);
  return found.map((c) => ({ ...c, marks: canMark(c) && (isPlain || listed.length > 0) }));
}

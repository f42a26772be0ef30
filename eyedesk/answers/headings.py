"""Checks the headings of a table of answers, since an ignored or misread one could hide an emergency."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.tabular.cells import simplify
from eyedesk.tabular.headings import unit_of

_LIKELY_MISSPELLING = 0.82  # difflib's similarity
_UNITS = {"years": {"years", "year", "yrs", "yr", "y"}, "decimal_acuity": {"decimal", "snellen"}}
_OTHER_UNITS = {"years": {"days", "weeks", "months"}, "decimal_acuity": {"logmar", "letters", "etdrs"}}
_SMALL_WORDS = {"a", "an", "the", "of", "in", "or", "to", "on"}
_SIDES = {"left", "right", "l", "r", "os", "od", "le", "re"}
# With one of these, a heading is about something else: `discharge_date` is not a sticky eye.
_OTHER_MATTERS = {"date", "time", "note", "notes", "comment", "comments", "letter", "summary", "plan"}


def has_its_own_unit(heading: str, question: Question) -> bool:
    """Say whether what a heading has in brackets leaves its meaning alone, as `Age (months)` does not."""
    unit = unit_of(heading)
    if not question.range:
        return set(re.split(r"[/|,_]+", unit)) <= {"", "y", "n", "1", "0", "true", "false", *question.options}
    if question.unit:
        return unit in {"", *_UNITS[question.unit]}
    low, high = question.range
    own = {"mmhg", "mm_hg"} if question.id.startswith("pressure") else question.id.split("_")[1:]
    return unit in {"", f"{low:g}_{high:g}", *own}


def names_another_unit(heading: str, question: Question) -> bool:
    """Say whether a heading such as `Age in months` would be misread, though a mapping vouches for it."""
    return not _OTHER_UNITS.get(question.unit or "", set()).isdisjoint(_words(heading.casefold()))


def likely_question(heading: str, knowledge: Knowledge, present: Collection[str]) -> str | None:
    """Give the answer id that an unknown heading is probably meant to be. `present` ids have a column."""
    ids, name = knowledge.questions, simplify(heading[:100])
    words = _words(heading[:100]) or [""]
    for id, question in ids.items():
        own = id.split("_")
        if id not in present and question.is_complaint and not question.optional:
            shortened = len(name) > 4 and words[0] == own[0] and set(words) < set(own)
            if shortened or (id in knowledge.gravest_questions and words[0] == own[0]):
                return id
        if sorted(name.replace("_", "")) == sorted(id.replace("_", "")):
            return id
        if id not in present and name.startswith((f"{id}_y/n", f"{id}_yes")):
            return id
    for id, question in ids.items():
        if _names_it(set(words), question, id in present):
            return id
    # `stage` and `page` are near `age`, so beside an id that is there already only a closer likeness counts.
    # The same goes for an optional one, which most tables lack: `surgery_date` is no slip for `surgery_days`.
    for id in get_close_matches(name, ids, cutoff=_LIKELY_MISSPELLING):
        if not (id in present or ids[id].optional) or get_close_matches(name, [id], cutoff=0.9):
            return id
    return None


def _names_it(words: set[str], question: Question, is_present: bool) -> bool:
    """Say whether a heading holds all the words of a question's id or label, as `answers.eye_pain` does."""
    names = [question.id, question.label] if question.is_complaint else [question.id]
    for own in (set(_words(name)) - _SMALL_WORDS for name in names):
        if not own or not own <= words or (len(own) == 1 and not question.is_complaint):
            continue
        others = words - own
        # Beside the answer's own column, only another eye's or a second copy could say something else.
        if others & _SIDES or any(map(str.isdigit, others)) or not (is_present or others & _OTHER_MATTERS):
            return True
    return False


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", simplify(re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", text)))

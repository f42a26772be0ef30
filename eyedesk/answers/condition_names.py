"""Finds the condition that a clinic's word for a diagnosis names."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches

from eyedesk.answers.cohort import OTHER
from eyedesk.knowledge.base import Knowledge

_LONGEST = 200
_CODE = re.compile(r"\b([a-z]\d\d)(?:[.,]?(\d[0-9a-z]{0,3}))?\b")
_SIDES = re.compile(r"\b(?:right|left|both|bilateral|[rlb]e|[rl]|o[dsu])\b(?: eyes?\b)?")
# A question mark is kept, because `?GCA` is a doubt and not a diagnosis.
_NOT_PART_OF_A_NAME = re.compile(r"['\N{RIGHT SINGLE QUOTATION MARK}]s\b|[^\w?]|_")


class ConditionNames:
    """Knows each condition by its id, its name, what it is also called, and its ICD-10 codes."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._named: dict[str, set[str]] = defaultdict(set, {OTHER: {OTHER}})
        self._coded: dict[str, set[str]] = defaultdict(set)
        self._within: dict[str, set[str]] = defaultdict(set)  # by a code that covers more than the condition
        self._ids = {*knowledge.conditions, OTHER}
        for id, condition in knowledge.conditions.items():
            [code], _ = _codes_and_name(condition.icd10)
            (self._within if condition.icd10_is_wider else self._coded)[code].add(id)
            for written in (id, condition.name, *condition.also_called):
                codes, name = _codes_and_name(written)
                (self._named[name] if name or not codes else self._coded[codes[0]]).add(id)

    def find(self, text: str) -> str | None:
        """Return the id of the one condition that the text names, or None if there is any doubt."""
        if text in self._ids:
            return text
        codes, name = _codes_and_name(text)
        meanings = [self._with_code(code) for code in codes]
        meanings += [self._named.get(name, set())] if name else []
        agreed = set.intersection(*meanings) if meanings else set()
        return agreed.pop() if len(agreed) == 1 else None

    def candidates(self, text: str) -> list[str]:
        """List the conditions that the text might mean, for a person to choose from."""
        codes, name = _codes_and_name(text)
        alike = [name] if name in self._named else get_close_matches(name, self._named, 2, cutoff=0.75)
        found = [self._named[each] for each in alike]
        for code in codes:
            known = [*self._coded.items(), *self._within.items()]
            found += [ids for each, ids in known if each.startswith(code) or code.startswith(each)]
        return sorted(set().union(*found))

    def _with_code(self, code: str) -> set[str]:
        """Find the conditions of the nearest listed code: H33.001 is a kind of H33.0."""
        starts = (code[:length] for length in range(len(code), 2, -1))
        return next((self._coded[start] for start in starts if start in self._coded), set())


def _codes_and_name(text: str) -> tuple[list[str], str]:
    """Split a diagnosis into its codes, and its name with no side, punctuation or British spelling."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST]).casefold()
    words = _SIDES.sub("", _NOT_PART_OF_A_NAME.sub(" ", _CODE.sub(" ", text)))
    return list(map("".join, _CODE.findall(text))), re.sub(r"[ao]e", "e", "".join(words.split()))

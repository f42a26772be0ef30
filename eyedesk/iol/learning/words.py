"""Finds the words in a record that mark a complication, a disease or an earlier operation.

The bundled list has the thesis's Czech stems, and then English ones, which are model-written. A stem counts
inside a longer word, as in subluxation and transPRK, so the list also names harmless words that hold one.
"""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eyedesk.errors import InputError
from eyedesk.iol.learning.eyes import Mask
from eyedesk.tabular.columns import read_whole
from eyedesk.tabular.fields import Field, headings_of
from eyedesk.tabular.table import open_table

BUNDLED_WORDS = Path(__file__).with_name("excluding_words.csv")
MOST_WORDS = 1000
TEXTS = {
    "surgery_notes": "A complication of surgery",
    "findings": "Ocular or corneal disease",
    "diagnoses": "Earlier intraocular or refractive surgery",
}
HARMLESS = "harmless"
_FIELDS = (Field("column", "Column", choices=dict.fromkeys([*TEXTS, HARMLESS], ())), Field("word", "Word"))

# A denial reaches three words, and no further than punctuation or a linking word. Where it is in doubt the
# eye is excluded, which costs less than learning from a complication.
_LINKS = "and|but|with|of|in|for|from|to|due|after|since|until|because|except|despite|or|nor|a|s|po|ale|pro"
_DENIED = rf"(?: (?!(?:{_LINKS})\b)\w+){{1,3}}"
_DENIAL = re.compile(rf"\b(?:no|without|bez)(?: (?:signs?|evidence|history) of)?{_DENIED}(?: n?or{_DENIED})*")

Words = dict[str, list[str]]


def read_words(path: Path | None = None, excluding: str = "", harmless: str = "") -> Words:
    """Read the words to look for in each of `TEXTS`, and those that are `HARMLESS`.

    `excluding` and `harmless` add to the list, for every column. Their words are separated by commas.
    """
    with open_table(path or BUNDLED_WORDS, headings_of(_FIELDS)) as table:
        rows = read_whole(table, _FIELDS, MOST_WORDS)
    for position, problem in rows.problems.items():
        raise InputError(f"{table.path}, row {rows.numbers[position]}, {problem}")
    return {
        column: [
            *rows["word"][rows["column"] == column],
            *filter(None, map(str.strip, re.split("[,;]", more))),
        ]
        for column, more in (dict.fromkeys(TEXTS, excluding) | {HARMLESS: harmless}).items()
    }


def find_words(texts: Sequence[str], words: Sequence[str], harmless: Sequence[str] = ()) -> dict[str, Mask]:
    """Mark for each word the texts that contain it and do not deny it, whatever their case and accents."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    each, ignored = np.array([places[text] for text in texts], np.intp), list(map(_plain, harmless))
    distinct = [_asserted(text, ignored) for text in places]
    stems = {word: _plain(word) for word in words}
    return {word: np.array([stem in text for text in distinct], bool)[each] for word, stem in stems.items()}


def _asserted(text: str, harmless: Sequence[str]) -> str:
    text = _plain(" ".join(_DENIAL.sub(";", _plain(line)) for line in text.splitlines()))
    for phrase in harmless:
        text = text.replace(phrase, ";")
    return text


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

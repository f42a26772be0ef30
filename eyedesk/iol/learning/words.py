"""Words in a record that mark a complication, a disease or an earlier operation.

The bundled list has the thesis's Czech stems, and then English ones, which are model-written.
"""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eyedesk.errors import InputError
from eyedesk.fields import Field, headings_of, read_whole
from eyedesk.iol.learning.eyes import Mask
from eyedesk.tables import open_table

BUNDLED_WORDS = Path(__file__).with_name("excluding_words.csv")
MOST_WORDS = 1000
TEXTS = {
    "surgery_notes": "A complication of surgery",
    "findings": "Ocular or corneal disease",
    "diagnoses": "Earlier intraocular or refractive surgery",
}
_FIELDS = (Field("column", "Column", choices=dict.fromkeys(TEXTS, ())), Field("word", "Word"))


def read_words(path: Path = BUNDLED_WORDS) -> dict[str, list[str]]:
    """The words to look for in each of `TEXTS`."""
    with open_table(path, headings_of(_FIELDS)) as table:
        rows = read_whole(table, _FIELDS, MOST_WORDS)
    for position, problem in rows.problems.items():
        raise InputError(f"{path}, row {rows.numbers[position]}, {problem}")
    return {column: rows["word"][rows["column"] == column].tolist() for column in TEXTS}


def find_words(texts: Sequence[str], words: Sequence[str]) -> dict[str, Mask]:
    """Which texts contain each word, whatever their case, accents and spacing."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    distinct, each = list(map(_plain, places)), np.array([places[text] for text in texts], np.intp)
    stems = {word: _plain(word) for word in words}
    return {word: np.array([stem in text for text in distinct], bool)[each] for word, stem in stems.items()}


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

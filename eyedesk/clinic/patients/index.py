"""Finds patients by name, date of birth or number, forgiving accents, spacing, order and one typo.

Every query reads a bounded stretch of an index, so the time does not grow with the records.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import permutations
from string import ascii_lowercase
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA
from sqlalchemy import select
from sqlalchemy.orm import Session

from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.storage.tables import Patient, SearchKey

KEYS_READ = 100
_MOST_WORDS = 6
_LONGEST_KEY = 40
_SHORTEST_WITH_A_TYPO = 4  # a shorter name is one letter away from too many others
_AFTER_EVERY_LETTER = "~"


class Entry(NamedTuple):
    """As much of a patient as a match needs. Making hundreds of whole ones would take most of a search."""

    id: int
    name: str
    born: date | None
    search_text: str


def words(text: str) -> list[str]:
    """Split a name into words of plain small letters: Søren O'Néill gives `soren` and `oneill`."""
    return re.findall(r"[a-z0-9]+", re.sub(r"['`]", "", anyascii(text).lower()))


def birth_key(born: date) -> str:
    """Return the search key for a date of birth."""
    return f"@{born.isoformat()}"


def number_key(number: str) -> str:
    """Return the search key for a hospital number."""
    return f"#{''.join(words(number))}"[:_LONGEST_KEY]


def keys_of(known_as: Iterable[PatientDetails]) -> list[str]:
    """List the keys that lead to a patient who is, or has been, known by these details.

    Names are run together, so that spacing cannot matter. Every ordered pair is a key, so that two common
    names together are still one short index scan.
    """
    keys: set[str] = set()
    for details in known_as:
        names = words(details.name)[:_MOST_WORDS]
        keys.update(map(_joined, [*zip(names), *permutations(names, 2), *_rotations(names)]))
        if details.born:
            keys.add(birth_key(details.born))
        if details.number:
            keys.add(number_key(details.number))
    return sorted(keys)


def search_text(keys: Iterable[str]) -> str:
    """Join keys into the text in which the start of any can be found, after a space."""
    return "".join(f" {key}" for key in keys)


def update(patient: Patient, known_as: Iterable[PatientDetails]) -> None:
    """Replace a patient's search keys with those for these details."""
    keys, present = keys_of(known_as), {key.key: key for key in patient.search_keys}
    patient.search_text = search_text(keys)
    patient.search_keys = [present.get(key) or SearchKey(key=key) for key in keys]


def starts_match(patient: Entry, names: Sequence[str]) -> bool:
    """Say whether each of these words, or all of them run together, starts one of the patient's names."""
    text = patient.search_text
    return f" {_joined(names)}" in text or all(f" {name}" in text for name in names)


def nearly_matches(patient: Entry, names: Sequence[str]) -> bool:
    """Match as `starts_match` does, but allow a whole name one added, dropped, changed or swapped letter."""
    keys = patient.search_text.split()

    def is_near(name: str) -> bool:
        if f" {name}" in patient.search_text:
            return True
        long_enough = len(name) >= _SHORTEST_WITH_A_TYPO
        return long_enough and bool(process.extractOne(name, keys, scorer=OSA.distance, score_cutoff=1))

    return is_near(_joined(names)) or all(map(is_near, names))


def look_up(session: Session, names: Sequence[str], starts: Iterable[str] = ()) -> tuple[list[Entry], bool]:
    """Fetch the patients who may bear these names, or have a key with one of these `starts`.

    Also says whether the reading stopped short. The caller decides which of them really match.
    """
    whole = _joined(names)
    starts = {*starts, *filter(None, (whole, _joined(names[:2]), _joined(names[:2][::-1])))}
    holders = select(SearchKey.patient_id).limit(KEYS_READ)
    # Backwards, so that of many patients with one name the latest are read.
    backwards = holders.order_by(SearchKey.key.desc(), SearchKey.patient_id.desc())
    queries = [
        backwards.where(SearchKey.key >= start, SearchKey.key < start + _AFTER_EVERY_LETTER)
        for start in starts
    ]
    if whole:
        queries.append(backwards.where(SearchKey.key == whole))
    if len(whole) >= _SHORTEST_WITH_A_TYPO and whole.isalpha():
        queries.append(holders.where(SearchKey.key.in_(_typos(whole))))
    found = [session.scalars(query).all() for query in queries]
    ids = {id for some in found for id in some}
    entries = select(Patient.id, Patient.name, Patient.born, Patient.search_text).where(Patient.id.in_(ids))
    return [Entry(*row) for row in session.execute(entries)], any(len(some) == KEYS_READ for some in found)


def _joined(names: Sequence[str]) -> str:
    return "".join(names)[:_LONGEST_KEY]


def _rotations(names: list[str]) -> list[list[str]]:
    return [names[start:] + names[:start] for start in range(len(names))]


def _typos(key: str) -> list[str]:
    """List every key that is one typo from this one, since an index can find only what is spelt out."""
    typos = set()
    for cut in range(len(key) + 1):
        head, tail = key[:cut], key[cut:]
        typos |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        typos |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return sorted(typos - {key})

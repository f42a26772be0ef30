"""Reads a mapping file, which says what a clinic's own headings and words mean."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from eyedesk.answers.condition_names import ConditionNames
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import cells
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.files import parse_file, read_file
from eyedesk.knowledge.levels import LEVELS
from eyedesk.rules.parser import suggestion
from eyedesk.tabular.cells import is_missing, plain_word, simplify

COMPLAINT, IGNORE, UNKNOWN, ANY_OTHER = "complaint", "ignore", "unknown", "*"
URGENCIES = ("urgency", "urgency_by_diagnosis")
OUTCOMES = (*URGENCIES, "condition", "treatment")
NOT_ANSWERS = (COMPLAINT, *OUTCOMES, "id", "patient", "simulated")
_SECTIONS = ("unmentioned", "columns", "values")
_MOST_NAMED = 5


@dataclass(frozen=True)
class ClinicMapping:
    """What a clinic's table means. An entry that is empty is one that a person has still to fill in.

    `columns` leads from a heading to one of eyedesk's. Under that name, `values` leads from each of the
    clinic's words to eyedesk's. `unmentioned` is `no` or `unknown`. The default changes nothing.
    """

    path: Path | None = None
    unmentioned: str = UNKNOWN
    columns: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @cached_property
    def _columns(self) -> dict[str, str]:
        return {simplify(heading): name for heading, name in self.columns.items()}

    @cached_property
    def _meanings(self) -> dict[str, dict[str, str]]:
        return {name: {word_key(k): v for k, v in own.items()} for name, own in self.values.items()}

    def column(self, heading: str) -> str | None:
        """Return what a heading is mapped to, or None if it is not listed."""
        return self._columns.get(simplify(heading))

    def entry(self, column: str, cell: str) -> str | None:
        """Return what a word is mapped to, or None if it is not listed."""
        return self._meanings.get(column, {}).get(word_key(cell))

    def translate(self, column: str, cell: str) -> str:
        """Return a cell in eyedesk's words. One that is not listed stays, and one left open is refused."""
        if (meaning := self.entry(column, cell)) == "":
            raise InputError(f"'{cell.strip()[:40]}' is still to be filled in, in {self.path}")
        # On a clinic's own scale, even `yellow` need not mean what it does here.
        if meaning is None and column in URGENCIES and self.values.get(column) and not is_missing(cell):
            raise InputError(f"'{cell.strip()[:40]}' is not on the scale in {self.path}; add it there")
        return cell if meaning is None else meaning

    def check_filled_in(self) -> None:
        """Refuse a draft that leaves open a choice on which every row depends."""
        if not self.unmentioned:
            _refuse(
                self.path, "unmentioned", "fill in no or unknown, for a symptom that a row does not mention"
            )
        if left := [f"'{heading}'" for heading, meaning in self.columns.items() if not meaning]:
            more = f" and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
            _refuse(self.path, "columns", f"fill in {', '.join(left[:_MOST_NAMED])}{more}, or write {IGNORE}")


def word_key(cell: str) -> str:
    """Spell a clinic's word one way. A sign is kept, since `+` and `-` may be a scale's own words."""
    return plain_word(cell) if any(map(str.isalnum, cell)) else cell.strip()


def load_mapping(path: Path | str | None, knowledge: Knowledge) -> ClinicMapping:
    """Read and check a mapping file, which may still be a draft. No file gives the default."""
    if path is None:
        return ClinicMapping()
    path = Path(path)
    written = parse_file(path, read_file(path))
    for name in written.keys() - set(_SECTIONS):
        _refuse(path, name, f"no such section; there are {', '.join(_SECTIONS)}")
    unmentioned = written.get("unmentioned", UNKNOWN)
    if not isinstance(unmentioned, str) or (unmentioned := simplify(unmentioned)) not in ("no", UNKNOWN, ""):
        _refuse(path, "unmentioned", "write no or unknown")

    names = [*NOT_ANSWERS, *knowledge.questions]
    columns = {k: simplify(v) for k, v in _entries(path, "columns", written.get("columns")).items()}
    for heading, name in columns.items():
        if name not in ("", IGNORE, *names):
            _refuse(
                path,
                heading,
                f"'{name[:40]}' is not an answer id or one of {_listed(NOT_ANSWERS, name, names)}",
            )

    sections = written.get("values") or {}
    if not isinstance(sections, dict):
        _refuse(path, "values", "expected a column's name, and under it lines of the form 'word: meaning'")
    values, conditions = {}, ConditionNames(knowledge)
    for name, section in sections.items():
        if name not in (*OUTCOMES, *knowledge.questions):
            _refuse(
                path, name, f"under values, expected an answer id or one of {_listed(OUTCOMES, name, names)}"
            )
        values[name] = _entries(path, name, section)
        for word, meaning in values[name].items():
            try:
                values[name][word] = meaning and _checked(knowledge, conditions, name, word, meaning)
            except InputError as error:
                _refuse(path, f"{name}: {word}", str(error))
    return ClinicMapping(path, unmentioned, columns, values)


def _entries(path: Path, name: str, section: Any) -> dict[str, str]:
    section = section or {}
    if not isinstance(section, dict) or not all(isinstance(value, str) for value in section.values()):
        _refuse(path, name, "expected lines of the form 'word: meaning'")
    first: dict[str, str] = {}
    for word, meaning in section.items():
        if section[same := first.setdefault(word_key(word), word)] != meaning:
            _refuse(path, name, f"'{same[:40]}' and '{word[:40]}' are read alike, but are given two meanings")
    return {word: meaning.strip() for word, meaning in section.items()}


def _checked(knowledge: Knowledge, conditions: ConditionNames, column: str, word: str, meaning: str) -> str:
    """Return a word's meaning as eyedesk spells it, or refuse one that the column cannot hold."""
    if word == ANY_OTHER and (column != "condition" or conditions.find(meaning) != "other"):
        raise InputError("this stands only under condition, and only for other")
    if is_missing(meaning):
        return UNKNOWN
    if column in knowledge.questions:
        cells(knowledge.questions[column], meaning)
        return meaning
    if column == "condition":
        return condition_id(conditions, meaning)
    return one_of(LEVELS if column in URGENCIES else knowledge.treatments, meaning)


def condition_id(conditions: ConditionNames, text: str) -> str:
    """Return the id of the condition that a text names, or refuse it with what it might mean."""
    if (id := conditions.find(text)) is None:
        likely = " or ".join(f"'{each}'" for each in conditions.candidates(text)[:4])
        raise InputError(f"'{text[:40]}' is not known{f'; did you mean {likely}?' if likely else ''}")
    return id


def one_of(allowed: Collection[str], text: str) -> str:
    """Return the allowed word that a text spells, or refuse it."""
    if (word := simplify(text)) not in allowed:
        hint = suggestion(word, allowed) or f"; use {', '.join(allowed)}"
        raise InputError(f"'{text[:40]}' is not known{hint}")
    return word


def _listed(names: Collection[str], wrong: str, known: Collection[str]) -> str:
    return ", ".join(names) + suggestion(wrong, known)


def _refuse(path: Path | None, entry: str, problem: str) -> NoReturn:
    raise InputError(f"{path}, entry '{entry[:60]}': {problem}")

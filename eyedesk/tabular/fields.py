"""Measurements and choices, declared once and read alike from a file, a form or JSON."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from eyedesk.errors import FieldError, InputError
from eyedesk.tabular.cells import find_choice, is_missing, is_null, parse_number, plain_word
from eyedesk.tabular.headings import Heading

MAX_TEXT = 2000
YES_OR_NO: Mapping[str, Sequence[str]] = {"yes": (), "no": ()}
_UNIT_SPELLINGS = {
    "µm": ("μm", "µm", "um", "microns", "micron"),
    "D": ("dioptres", "diopters", "dpt", "d"),
    "degrees": ("degrees", "deg", "°"),
}

Value = float | str | None


@dataclass(frozen=True, eq=False)
class Field:
    """A number if it has a `range`, one of `choices` (each with its other spellings), or else text.

    `headings` are other names for its column, and `pattern` matches more, as in `Heading`. `mistakes` are
    (low, high, what a value between looks like).
    """

    name: str
    label: str
    unit: str = ""
    range: tuple[float, float] | None = None
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    headings: tuple[str, ...] = ()
    required: bool = True
    hint: str = ""
    mistakes: tuple[tuple[float, float, str], ...] = ()
    parse: Callable[[str], float] = parse_number
    pattern: str = ""

    @cached_property
    def heading(self) -> Heading:
        return Heading(self.name, (self.label, *self.headings), self.pattern)

    def read(self, cell: object) -> Value:
        """Read one value. An optional field that is left empty gives None."""
        cell = None if is_null(cell) else cell
        if not isinstance(cell, str | int | float | np.generic | None):
            raise InputError("give one value")
        text = "" if cell is None else str(cell).strip()
        if len(text) > MAX_TEXT:
            raise InputError(f"longer than the limit of {MAX_TEXT:,} characters")
        if is_missing(text) and text.casefold() not in self._spellings:
            if self.required:
                raise InputError("is needed, and is empty")
            return None
        return self._number(text) if self.range else self._choice(text) if self.choices else text

    @property
    def allowed(self) -> str:
        if self.range:
            return f"{self.range[0]:g} to {self.range[1]:g} {self.unit}".strip()
        return ", ".join(self.choices)

    def _number(self, text: str) -> float:
        assert self.range
        low, high = self.range
        for unit in _UNIT_SPELLINGS.get(self.unit, (self.unit,)):
            if unit and text.lower().endswith(unit.lower()):
                text = text[: -len(unit)].strip()
                break
        # 7,812 is ambiguous in general, but no radius is in the thousands.
        if re.fullmatch(r"[+-]?\d+,\d{3}", text) and not low <= float(text.replace(",", "")) <= high:
            text = text.replace(",", ".")
        if low <= (number := self.parse(text)) <= high:
            return number
        likeness = next((f"; it {like}" for start, end, like in self.mistakes if start <= number <= end), "")
        raise InputError(f"{number:g} is outside {self.allowed}{likeness}")

    def _choice(self, text: str) -> str:
        if (choice := find_choice(text, self._spellings)) is None:
            raise InputError(f"'{text[:40]}' is not one of {self.allowed}")
        return choice

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {plain_word(word): name for name, others in self.choices.items() for word in (name, *others)}


# Example files carry this column, so that a model trained on one is never taken for a clinic's own.
SIMULATED = Field("simulated", "Simulated row", choices=YES_OR_NO, required=False)


def read_record(
    fields: Sequence[Field], record: Mapping[str, Any], *, strict: bool = False
) -> dict[str, Any]:
    """Read each field's value. With `strict` an unknown name is refused, since it may be a misspelt one."""
    record = as_record(record)
    values, problems = {}, {}
    for each in fields:
        try:
            values[each.name] = each.read(record.get(each.name))
        except InputError as error:
            problems[each.name] = str(error)
    if strict:
        unknown = record.keys() - {each.name for each in fields}
        problems |= {str(name)[:40]: "is not a known field" for name in sorted(unknown, key=str)[:10]}
    if problems:
        raise FieldError(**problems)
    return values


def headings_of(fields: Sequence[Field]) -> list[str]:
    """List the headings that `open_table` should expect."""
    return [heading for each in fields for heading in (each.name, each.label, *each.headings)]


def as_record(record: Any) -> Any:
    """Turn a pandas Series into a mapping, less the ids of the table that it came from. Leave all else."""
    if isinstance(record, Mapping) or not hasattr(record, "iloc") or record.ndim != 1:
        return record
    if not record.index.is_unique:
        raise InputError(f"'{record.index[record.index.duplicated()][0]}' is given twice")
    return {name: value for name, value in record.items() if name not in ("id", "patient", "patient_id")}

"""Measurements and choices, declared once and read alike from a file, a form or JSON."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import FieldError, InputError
from eyedesk.tables import (
    MISSING,
    Table,
    is_missing,
    meanings,
    names_of,
    parse_number,
    plain_word,
    simplify,
    write_table,
)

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

    `headings` are other names for its column. `mistakes` are (low, high, what a value between looks like).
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

    def read(self, cell: object) -> Value:
        """None for an optional field left empty."""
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
        for word in meanings(text):
            if word in self._spellings:
                return self._spellings[word]
        raise InputError(f"'{text[:40]}' is not one of {self.allowed}")

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {plain_word(word): name for name, others in self.choices.items() for word in (name, *others)}


# Example files carry this column, so that a model trained on one is never taken for a clinic's own.
SIMULATED = Field("simulated", "Simulated row", choices=YES_OR_NO, required=False)


def read_record(
    fields: Sequence[Field], record: Mapping[str, Any], *, strict: bool = False
) -> dict[str, Any]:
    """Each field's value. With `strict` an unknown name is refused, since it may be a misspelt one."""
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
    """What `open_table` should expect."""
    return [heading for each in fields for heading in (each.name, each.label, *each.headings)]


def find_column(table: Table, wanted: Field) -> int | None:
    """By name, label or other heading, with or without a unit in brackets."""
    names = set(map(simplify, headings_of([wanted])))
    found = [place for place, heading in enumerate(table.columns) if not names.isdisjoint(names_of(heading))]
    if len(found) > 1:
        first, second = (table.columns[place] for place in found[:2])
        raise InputError(
            f"{table.path}: the columns '{first}' and '{second}' both give {wanted.name}; keep one"
        )
    return found[0] if found else None


@dataclass
class Columns:
    """Some rows. What is empty or bad is NaN among numbers, and '' among choices and text.

    `numbers` are the rows' numbers in the file, and `problems` says, by position, what is wrong with one.
    """

    numbers: list[int]
    values: dict[str, NDArray[Any]]
    problems: dict[int, str]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.values[name]


def read_columns(table: Table, fields: Sequence[Field], size: int = 4096) -> Iterator[Columns]:
    """The table in blocks. A required field that has no column stops the reading."""
    places = [find_column(table, each) for each in fields]
    if absent := [f.name for f, place in zip(fields, places, strict=True) if f.required and place is None]:
        raise InputError(f"{table.path}: no column for {', '.join(absent)}")
    for block in table.blocks(size):
        values, problems = {}, dict[int, list[str]]()
        cells = list(chain.from_iterable(block.rows))  # a column is then a slice, and needs no loop
        for each, place in zip(fields, places, strict=True):
            if place is None:
                values[each.name] = _blank(each, len(block.rows))
                continue
            values[each.name], refused = _read_column(each, cells[place :: len(table.columns)])
            for position, problem in refused.items():
                problems.setdefault(position, []).append(f"column '{table.columns[place]}': {problem}")
        joined = {position: "; ".join(found) for position, found in problems.items()} | block.problems
        yield Columns(block.numbers, values, dict(sorted(joined.items())))


def read_whole(table: Table, fields: Sequence[Field], most_rows: int) -> Columns:
    """Every row at once, for work that cannot be done in blocks."""
    blocks, numbers, problems = [], list[int](), dict[int, str]()
    for block in read_columns(table, fields):
        problems |= {len(numbers) + position: problem for position, problem in block.problems.items()}
        numbers += block.numbers
        blocks.append(block)
        if len(numbers) > most_rows:
            raise InputError(f"{table.path}: more than the limit of {most_rows:,} rows")
    if not blocks:
        raise InputError(f"{table.path}: there are no rows below the header")
    values = {each.name: np.concatenate([block[each.name] for block in blocks]) for each in fields}
    return Columns(numbers, values, problems)


def write_template(path: Path, fields: Sequence[Field]) -> None:
    with write_table(path, [each.name for each in fields if each is not SIMULATED]):
        pass


def _blank(wanted: Field, rows: int) -> NDArray[Any]:
    return np.full(rows, np.nan) if wanted.range else np.full(rows, "", dtype=object)


def _read_column(wanted: Field, cells: list[str]) -> tuple[NDArray[Any], dict[int, str]]:
    if wanted.range and wanted.parse is parse_number and (numbers := _plain_numbers(cells)) is not None:
        low, high = wanted.range
        if np.all((numbers >= low) & (numbers <= high)):
            return numbers, {}
    if not wanted.range and not wanted.choices:
        texts = list(map(str.strip, cells))
        if MISSING.isdisjoint(map(str.casefold, texts)) and max(map(len, texts)) <= MAX_TEXT:
            return np.array(texts, dtype=object), {}
    empty = np.nan if wanted.range else ""
    known, refused = dict[str, Any](), {}
    for cell in set(cells):
        try:
            known[cell] = empty if (value := wanted.read(cell)) is None else value
        except InputError as error:
            known[cell], refused[cell] = empty, str(error)
    values = np.array([known[cell] for cell in cells], dtype=float if wanted.range else object)
    return values, {at: refused[cell] for at, cell in enumerate(cells) if cell in refused} if refused else {}


def _plain_numbers(cells: list[str]) -> NDArray[np.float64] | None:
    """Ten times as fast as reading each cell. Python's `float` would also take 1_0 for ten."""
    try:
        return None if "_" in "".join(cells) else np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return None

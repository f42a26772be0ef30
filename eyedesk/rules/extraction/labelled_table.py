"""Reads a user's table as features and labels, working out which columns hold numbers."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.rules.parser import suggestion
from eyedesk.tabular.cells import is_missing, parse_number, plain_word, simplify
from eyedesk.tabular.identifiers import PATIENT
from eyedesk.tabular.table import Table, open_table

# A column in which this share of the cells are numbers is one of numbers, and the other cells are slips.
MOSTLY = 0.8
MAX_CELLS = 20_000_000
LARGEST_NUMBER = 1e30
_IDENTIFIER = re.compile(r"(.*_)?id|unnamed:_\d+")


@dataclass(frozen=True)
class LabelledTable:
    """`cells` holds floats and strings, with NaN where missing. Rows with no label are left out."""

    target: str
    names: list[str]
    cells: NDArray[np.object_]
    labels: NDArray[np.object_]
    unlabelled: int
    identifiers: list[str]


def read_labelled(
    path: Path, target: str, ignore: Collection[str] = (), categories: Collection[str] = ()
) -> LabelledTable:
    """Columns named in `categories` are taken as categories even if they hold numbers."""
    with open_table(path, expected=[target]) as table:
        label_at = _position(table, target)
        ignored = {label_at, *(_position(table, name) for name in ignore)}
        coded = {_position(table, name) for name in categories}
        every_row = _numbered_rows(table)
    rows = {number: row for number, row in every_row.items() if not is_missing(row[label_at])}
    offered = {at: name for at, name in enumerate(table.columns) if name and at not in ignored}
    # Tables are often sorted by outcome, and then a serial number would seem to predict it.
    serial = {
        at: name
        for at, name in offered.items()
        if _IDENTIFIER.fullmatch(simplify(name)) or PATIENT.heading.places([name])
    }
    used = {at: name for at, name in offered.items() if at in coded or at not in serial}

    cells = np.empty((len(rows), len(used)), dtype=object)
    for column, (at, name) in zip(cells.T, used.items(), strict=True):
        texts = {number: row[at].strip() for number, row in rows.items()}
        numbers = None if at in coded else _numbers(path, name, texts)
        column[:] = _categories(texts.values()) if numbers is None else numbers
    labels = np.array(_categories([row[label_at].strip() for row in rows.values()]), dtype=object)
    identifiers = [name for at, name in serial.items() if at not in used]
    return LabelledTable(
        table.columns[label_at], list(used.values()), cells, labels, len(every_row) - len(rows), identifiers
    )


def _position(table: Table, name: str) -> int:
    position = table.find(name)
    if position is None:
        raise InputError(f"{table.path}: has no column '{name}'{suggestion(name, table.columns)}")
    return position


def _numbered_rows(table: Table) -> dict[int, list[str]]:
    rows: dict[int, list[str]] = {}
    for block in table.blocks():
        for at, problem in block.problems.items():
            raise InputError(f"{table.path}, row {block.numbers[at]}: {problem}")
        rows.update(zip(block.numbers, block.rows, strict=True))
        if len(rows) * len(table.columns) > MAX_CELLS:
            raise InputError(f"{table.path}: more than the limit of {MAX_CELLS:,} cells; learn from a sample")
    return rows


def _numbers(path: Path, name: str, texts: dict[int, str]) -> list[float] | None:
    """The column as numbers, or None if it is one of words."""
    counts = Counter(text for text in texts.values() if not is_missing(text))
    values: dict[str, float] = {}
    faults: dict[str, str] = {}
    for text in counts:
        try:
            values[text] = parse_number(text)
        except InputError as error:
            faults[text] = str(error)
    faults |= {text: f"'{text}' is too large" for text in values if abs(values[text]) > LARGEST_NUMBER}
    if not faults:
        return [values.get(text, np.nan) for text in texts.values()]
    # Separators of thousands make a number unreadable, but do not make it a word.
    numerals = sum(n for text, n in counts.items() if text in values or re.fullmatch(r"[-+\d.,'\s]+", text))
    if numerals < MOSTLY * counts.total() or not values:
        return None
    number, text = next((number, text) for number, text in texts.items() if text in faults)
    raise InputError(
        f"{path}, row {number}, column '{name}': {faults[text]}. "
        "Correct or empty the cell, or name the column in --category or --ignore"
    )


def _categories(texts: Collection[str]) -> list[str | float]:
    """Each cell in its commonest spelling, so that "Yes" and "yes" are one category."""
    usual: dict[str, str] = {}
    spelled = {
        text: usual.setdefault(plain_word(text), text)
        for text, _ in Counter(texts).most_common()
        if not is_missing(text)
    }
    return [spelled.get(text, np.nan) for text in texts]

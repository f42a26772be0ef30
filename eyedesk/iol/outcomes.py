"""Reads a clinic's table of operated eyes, for optimising constants and for training."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.fields import find_column, read_whole
from eyedesk.iol.biometry import Fault, complete, note_faults, open_eyes, optional, place_of
from eyedesk.iol.columns import BIOMETRY, TEMPLATE

MOST_EYES = 200_000
_MOST_PROBLEMS = 10
_FIELDS = optional(list({each.name: each for each in (*BIOMETRY, *TEMPLATE)}.values()))
REQUIRED = tuple(each.name for each in TEMPLATE if each.required)


@dataclass(frozen=True)
class Outcomes:
    """`columns` has all of `TEMPLATE`, and `k` and `astigmatism` at index 1.3375; an empty cell is NaN or ''.

    `given` names those that the file has, and `rows` are the eyes' row numbers in it.
    """

    columns: dict[str, NDArray[Any]]
    rows: NDArray[np.int_]
    given: frozenset[str]
    simulated: bool


def read_outcomes(path: Path, required: Collection[str] = REQUIRED) -> Outcomes:
    """The `required` columns must be there. An empty measurement is let through, and a wrong one is not."""
    with open_eyes(path, TEMPLATE) as table:
        given = {each.name for each in _FIELDS if find_column(table, each) is not None}
        if absent := [name for name in required if name not in given]:
            raise InputError(f"{path}: no column for {', '.join(absent)}")
        eyes = read_whole(table, _FIELDS, MOST_EYES)
    unnamed = [
        Fault(eyes[name] == "", name, "is needed, and is empty")
        for name in ("patient", "lens")
        if name in required
    ]
    note_faults(eyes, [*complete(eyes.values), *unnamed])
    if eyes.problems:
        first = sorted(eyes.problems)[:_MOST_PROBLEMS]
        lines = [f"{place_of(eyes, position)}, {eyes.problems[position]}" for position in first]
        more = len(eyes.problems) - len(first)
        raise InputError(f"{path}, " + "\n".join([*lines, f"and {more:,} more"] if more else lines))
    given |= {name for name in ("k", "astigmatism", "acd") if not np.isnan(eyes[name]).all()}
    simulated = bool((eyes["simulated"] == "yes").any())
    return Outcomes(eyes.values, np.array(eyes.numbers), frozenset(given), simulated)

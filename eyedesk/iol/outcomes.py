"""Reads a clinic's table of operated eyes, for optimising constants and for training."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError, first_problems
from eyedesk.iol.biometry import Fault, complete, note_faults, open_eyes, optional, place_of
from eyedesk.iol.columns import BIOMETRY, REFRACTION_PARTS, TEMPLATE
from eyedesk.tabular.columns import find_column, read_whole
from eyedesk.tabular.identifiers import same_patients

MOST_EYES = 200_000
FEWEST_DAYS = 25  # from surgery to a refraction that has settled
_FIELDS = optional(list({each.name: each for each in (*BIOMETRY, *TEMPLATE, *REFRACTION_PARTS)}.values()))
REQUIRED = tuple(each.name for each in TEMPLATE if each.required)


@dataclass(frozen=True)
class Outcomes:
    """Holds a clinic's operated eyes by column.

    `columns` has all of `TEMPLATE`, and `k` and `astigmatism` at index 1.3375; an empty cell is NaN or ''.

    `given` names those that the file has, `unread` its other headings, and `rows` the eyes' row numbers.
    """

    columns: dict[str, NDArray[Any]]
    rows: NDArray[np.int_]
    given: frozenset[str]
    unread: list[str]
    simulated: bool


def read_outcomes(path: Path, required: Collection[str] = REQUIRED) -> Outcomes:
    """Read a table of operated eyes.

    The `required` columns must be there. An empty measurement is let through, and a wrong one is not.
    """
    with open_eyes(path, [*TEMPLATE, *REFRACTION_PARTS]) as table:
        places = {each.name: find_column(table, each) for each in _FIELDS}
        given = {name for name, place in places.items() if place is not None}
        in_parts = [time for time in ("preop", "postop") if {f"{time}_sphere", f"{time}_cylinder"} <= given]
        given |= {f"{time}_refraction" for time in in_parts}
        unread = [name[:40] for at, name in enumerate(table.columns) if name and at not in places.values()]
        if absent := [name for name in required if name not in given]:
            hint = f"; if it is one of {', '.join(unread[:20])}, rename it" if unread else ""
            raise InputError(f"{path}: no column for {', '.join(absent)}{hint}")
        eyes = read_whole(table, _FIELDS, MOST_EYES)
    eyes["patient"][:] = same_patients(eyes["patient"])
    for time in in_parts:
        whole, sphere, cylinder = (eyes[f"{time}_{part}"] for part in ("refraction", "sphere", "cylinder"))
        np.copyto(whole, sphere + np.nan_to_num(cylinder) / 2, where=np.isnan(whole))
    unnamed = [
        Fault(eyes[name] == "", name, "is needed, and is empty")
        for name in ("patient", "lens")
        if name in required
    ]
    note_faults(eyes, [*complete(eyes.values), *unnamed])
    if eyes.problems:
        listed = [f"{place_of(eyes, at)}, {problem}" for at, problem in sorted(eyes.problems.items())]
        raise InputError(f"{path}, {first_problems(listed)}")
    given |= {name for name in ("k", "astigmatism", "acd") if not np.isnan(eyes[name]).all()}
    simulated = bool((eyes["simulated"] == "yes").any())
    return Outcomes(eyes.values, np.array(eyes.numbers), frozenset(given), unread, simulated)

"""Reads a clinic's past operations and their outcomes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError, first_problems
from eyedesk.models.folder import Origin
from eyedesk.retreatment import encoding
from eyedesk.retreatment.columns import (
    BOUNDS,
    RETREATED,
    TEMPLATE,
    Eyes,
    inverted_bounds,
    note_problems,
    pick,
)
from eyedesk.tabular.columns import Columns, find_column, read_whole
from eyedesk.tabular.fields import headings_of
from eyedesk.tabular.identifiers import PATIENT, same_patients
from eyedesk.tabular.table import open_table

MOST_ROWS = 200_000
FEWEST_PATIENTS = 10
# Lasers report in units of their own, so a slip of unit shows only against the rest of the column.
_UNIT_SLIP = 20
_NO_PATIENT = (
    "no column for patient. Add one with the same code for both of a patient's eyes, so that one eye is "
    "never tested on a model that learnt from the other. If every row is a different patient, number the rows"
)


@dataclass(frozen=True)
class History:
    """Holds a clinic's past operations and their outcomes.

    `patients` are numbered. `left_out` says which rows were not used, and why.
    """

    source: Path
    eyes: Eyes
    retreated: NDArray[np.bool_]
    patients: NDArray[np.intp]
    left_out: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.retreated)

    def only(self, rows: NDArray[np.bool_]) -> Self:
        """Keep the eyes that `rows` marks."""
        return replace(
            self, eyes=pick(self.eyes, rows), retreated=self.retreated[rows], patients=self.patients[rows]
        )

    def patients_with(self, outcome: bool) -> int:
        """Count the patients with an eye that was retreated or, for False, one that was not."""
        return len(np.unique(self.patients[self.retreated == outcome]))

    @property
    def origin(self) -> Origin:
        """Count the simulated eyes and the clinic's own, for a model's card."""
        simulated = int(np.sum(self.eyes["simulated"] == "yes"))
        own = len(self) - simulated
        return Origin(
            simulated_rows=simulated, own_rows=own, own_data=self.source.name if own else "", rows_are="eyes"
        )

    def fingerprints(self) -> NDArray[np.uint32]:
        """Hash each eye's factors, to know a training eye again. A hash is too short to give them back."""
        mixed = np.zeros(len(self), dtype=np.uint64)
        for column in np.rint(encoding.numbers(self.eyes) * 1000).astype(np.uint64).T:
            mixed = (mixed ^ (mixed >> np.uint64(29)) ^ column) * np.uint64(0x9E3779B97F4A7C15)
        return (mixed >> np.uint64(32)).astype(np.uint32)

    def check_enough(self) -> None:
        """Refuse a table with too few patients of either outcome, or whose outcome looks reversed."""
        for outcome, words in ((True, "a retreatment"), (False, "an eye that was not retreated")):
            if (count := self.patients_with(outcome)) < FEWEST_PATIENTS:
                raise InputError(
                    f"{self.source}: {count} patients have {words}, and at least {FEWEST_PATIENTS} are needed"
                )
        if self.retreated.mean() > 0.5:
            raise InputError(
                f"{self.source}: {self.retreated.mean():.0%} of the eyes are marked as retreated; "
                "yes or 1 must mean a retreatment, and the table must hold the other eyes too"
            )


def read_history(source: Path, skip_bad_rows: bool = False) -> History:
    """Read a table of past operations. A bad row stops the reading, unless `skip_bad_rows` is set."""
    with open_table(source, headings_of(TEMPLATE)) as table:
        if find_column(table, PATIENT) is None and find_column(table, RETREATED) is not None:
            raise InputError(f"{source}: {_NO_PATIENT}")
        rows = read_whole(table, TEMPLATE, MOST_ROWS)
    names = same_patients(rows["patient"])
    note_problems(rows, [*inverted_bounds(rows.values), *_unit_slips(rows), *_repeats(rows, names)])
    problems = [f"row {rows.numbers[at]}, {problem}" for at, problem in sorted(rows.problems.items())]
    told = f"{len(problems):,} of {len(rows):,} rows cannot be used"
    listed = first_problems(problems)
    if problems and (not skip_bad_rows or len(problems) == len(rows)):
        raise InputError(f"{source}: {told}. Mend or remove them. The first:\n{listed}")
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    left_out = (f"{told}, and were left out. The first:\n{listed}",) if problems else ()
    history = History(
        source, rows.values, rows["retreated"] == "yes", np.array([numbers[n] for n in names]), left_out
    )
    return history.only(~np.isin(np.arange(len(rows)), list(rows.problems)))


def _unit_slips(rows: Columns) -> list[tuple[int, str, str]]:
    slips = []
    for name in (name for pair in BOUNDS for name in pair if not np.isnan(rows[name]).all()):
        values, usual = rows[name], np.nanmedian(rows[name])
        slips += [
            (
                at,
                name,
                f"{values[at]:g} is far from the column's median of {usual:g}; it looks like another unit",
            )
            for at in np.flatnonzero((values > usual * _UNIT_SLIP) | (values < usual / _UNIT_SLIP)).tolist()
        ]
    return slips


def _repeats(rows: Columns, patients: list[str]) -> list[tuple[int, str, str]]:
    first: dict[tuple[str, str], int] = {}
    return [
        (at, "side", f"this eye is also in row {rows.numbers[first[eye]]}; list only its first operation")
        for at, eye in enumerate(zip(patients, rows["side"].tolist(), strict=True))
        if all(eye) and first.setdefault(eye, at) != at
    ]

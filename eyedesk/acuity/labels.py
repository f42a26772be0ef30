"""Declares the columns of a table of labelled photographs, and reads one."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from eyedesk.acuity.scale import NOTATIONS, Scale, plain_number, sign_of_logmar
from eyedesk.errors import InputError, first_problems
from eyedesk.tabular import identifiers
from eyedesk.tabular.cells import simplify
from eyedesk.tabular.columns import find_column, read_whole
from eyedesk.tabular.fields import SIMULATED, Field, headings_of
from eyedesk.tabular.identifiers import same_patients
from eyedesk.tabular.table import Table, open_table

IMAGE = Field(
    "image",
    "Photograph",
    headings=("file", "filename", "file name", "path", "image path"),
    hint="The file's path, relative to the table.",
)
ACUITY = Field(
    "acuity",
    "Visual acuity",
    headings=("bcva", "va", "decimal acuity", "logmar", "logmar acuity", "snellen"),
    hint="0.5, 6/12, 20/40, logMAR 0.3, CF, HM, LP or NLP.",
)
PATIENT = replace(
    identifiers.PATIENT, required=False, hint="Keeps one patient's photographs on one side of every split."
)
SPLIT = Field(
    "split",
    "Split",
    choices={"train": ("training",), "test": ("testing", "validation", "valid", "val")},
    required=False,
    hint="Rows marked test are scored, and never learnt from.",
)

TEMPLATE: tuple[Field, ...] = (IMAGE, ACUITY, PATIENT, SPLIT, SIMULATED)

MAX_ROWS = 500_000


@dataclass(frozen=True, slots=True)
class Row:
    """Holds one labelled photograph. `number` is its row in the file, and `level` the index of its label."""

    number: int
    image: str
    level: int
    patient: str
    is_test: bool
    simulated: bool


@dataclass(frozen=True)
class Labels:
    """Holds a table of labelled photographs.

    `left_out` and `notes` grow as the photographs are examined, and all of it goes in the report.
    """

    table: Path
    column: str
    scale: Scale
    rows: list[Row]
    left_out: list[tuple[int, str, str]]
    notes: list[str]

    def path(self, row: Row) -> Path:
        """Give the path of a row's photograph."""
        return self.table.parent / row.image

    def leave_out(self, row: Row, reason: str) -> None:
        """Note that a row is not used, and why."""
        self.left_out.append((row.number, row.image, reason))

    @property
    def first_left_out(self) -> str:
        """List the first few rows that were left out, a line each, to end an error message."""
        return "".join(f"\nrow {row}, {image} {reason}" for row, image, reason in sorted(self.left_out)[:5])

    @property
    def has_own_split(self) -> bool:
        """Say whether the table marks some rows for testing and leaves others for training."""
        return len({row.is_test for row in self.rows}) == 2


def read_labels(
    table: Path,
    scale: Scale,
    column: str | None,
    notation: str | None,
    *,
    confined: bool = False,
    fallback: str = "",
) -> Labels:
    """Read a table of photographs and their labels.

    A label that cannot be read stops the work before it begins; an empty one leaves its row out.

    With no `column`, the labels are under one of acuity's usual headings, or under `fallback`.
    """
    usual = replace(ACUITY, headings=(*ACUITY.headings, fallback or ACUITY.name))
    target = Field(column, column) if column else usual
    with open_table(table, headings_of([IMAGE, target, PATIENT, SPLIT])) as opened:
        heading = _heading(opened, target)
        label = Field(heading, heading, required=False)
        if simplify(heading) in map(simplify, headings_of([IMAGE, PATIENT, SPLIT, SIMULATED])):
            raise InputError(f"{table}: the column '{heading}' cannot be the one to predict")
        cells = read_whole(opened, [IMAGE, label, PATIENT, SPLIT, SIMULATED], MAX_ROWS)
    labels = Labels(table, heading, scale, [], [], [])
    notation = _notation(labels, notation, list(cells[heading])) if scale.is_acuity else "decimal"
    problems, patients = dict(cells.problems), same_patients(cells["patient"])
    for at, number in enumerate(cells.numbers):
        if at in problems:
            continue
        image = cells["image"][at].replace("\\", "/")
        if "\0" in image or (confined and not _is_within(table.parent, image)):
            problems[at] = "column 'image': the path must lead to a file in or below the table's folder"
        elif not cells[heading][at]:
            labels.left_out.append((number, image, "has no label"))
        else:
            try:
                level = scale.index(cells[heading][at], notation)
            except InputError as error:
                problems[at] = f"column '{heading}': {error}"
                continue
            is_test, simulated = cells["split"][at] == "test", cells["simulated"][at] == "yes"
            labels.rows.append(Row(number, image, level, patients[at], is_test, simulated))
    if problems:
        listed = [f"row {cells.numbers[at]}, {problems[at]}" for at in sorted(problems)]
        raise InputError(f"{table}, {first_problems(listed)}")
    return labels


def _heading(table: Table, target: Field) -> str:
    if (place := find_column(table, target)) is None:
        found = ", ".join(name[:40] for name in table.columns[:20] if name)
        raise InputError(f"{table.path}: no column '{target.name}'; name the one to predict, among {found}")
    return table.columns[place]


def _notation(labels: Labels, given: str | None, cells: list[str]) -> str:
    """Decide how to read plain numbers. The two notations run opposite ways, so a guess is always told."""
    headed = next((name for name in NOTATIONS if name in re.sub(r"[\W_]", "", labels.column.lower())), None)
    if given and headed and given != headed:
        raise InputError(f"{labels.table}: the column '{labels.column}' is not headed as {given}")
    numbers = [number for cell in cells if (number := plain_number(cell)) is not None]
    if given or headed or not numbers:
        return given or headed or "decimal"
    how = "head the column 'decimal acuity' or 'logMAR', or give --notation"
    if sign := sign_of_logmar(numbers):
        raise InputError(f"{labels.table}: the column '{labels.column}' may be logMAR, as {sign}; {how}")
    labels.notes.append(
        f"Plain numbers in '{labels.column}' were read as decimal acuity, where 1.0 is 6/6. "
        f"If they are logMAR, this result is wrong. To settle it, {how}."
    )
    return "decimal"


def _is_within(folder: Path, image: str) -> bool:
    return (folder / image).resolve().is_relative_to(folder.resolve())

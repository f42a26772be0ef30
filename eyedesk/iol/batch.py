"""Bare formula arithmetic on every eye of a table, a block at a time. It suggests no lens."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.fields import Columns, Field, find_column, read_columns
from eyedesk.iol.biometry import Fault, complete, note_faults, open_eyes, optional, place_of
from eyedesk.iol.columns import BIOMETRY, CONSTANTS, HISTORY, IMPLANTED, PATIENT, SIDE, TARGET
from eyedesk.iol.formulas import FORMULAS, ONLY_AFTER_LASER, Formula
from eyedesk.tables import Table, protect_inputs, write_table
from eyedesk.tally import Tally

_EMPTY = "is needed, and is empty"

ID = Field("id", "Eye's id", required=False)
FORMULA = Field(
    "formula",
    "Formula",
    choices={name: (each.label, each.label.replace("/", "-")) for name, each in FORMULAS.items()},
    required=False,
)
_OTHERS = optional([ID, PATIENT, FORMULA, TARGET, IMPLANTED, HISTORY, *CONSTANTS])

Mask = NDArray[np.bool_]


@dataclass
class Summary:
    """`left_out` counts eyes by the formula, and the measurement that it lacked."""

    results: int = 0
    cautions: int = 0
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)


def calculate_file(
    source: Path,
    destination: Path,
    for_every_eye: Mapping[str, float | str] | None = None,
    tally: Tally | None = None,
) -> Summary:
    """Write a row for each eye and formula. `for_every_eye` stands in for columns that the file lacks."""
    protect_inputs(destination, source)
    common, summary, tally = dict(for_every_eye or {}), Summary(), tally or Tally()
    with open_eyes(source, [SIDE, *_OTHERS]) as table:
        given = {each.name for each in (*BIOMETRY, SIDE, *_OTHERS) if find_column(table, each) is not None}
        _check_columns(table, given, set(common))
        wanted = ["id", "formula", "power", "refraction", "side", "caution", "error"]
        absent = {"refraction": "implanted" not in given, "side": "side" not in given}
        header = [name for name in wanted if not absent.get(name)]
        fields = [*BIOMETRY, replace(SIDE, required="side" in given), *_OTHERS]
        with write_table(destination, header) as write:
            for block in read_columns(table, fields):
                for name, value in common.items():
                    block[name][:] = value
                results = _calculate(block, summary, tally)
                write(zip(*(results[name].tolist() for name in header), strict=True))
            if not tally.rows:
                raise InputError(f"{source}: there are no rows below the header")
    return summary


def _check_columns(table: Table, given: set[str], common: set[str]) -> None:
    if "al" not in given:
        raise InputError(f"{table.path}: no column for al, the axial length")
    if twice := sorted(given & common):
        raise InputError(f"{table.path}: {twice[0]} is both a column and an option; keep one")
    if "target" not in given | common:
        raise InputError(f"{table.path}: no target refraction; add the column target, or give --target")
    if not any((given | common).issuperset(formula.constants) for formula in FORMULAS.values()):
        raise InputError(
            f"{table.path}: no lens constant, and there is no default; add the column a_constant, pacd, sf, "
            "or a0, a1 and a2, or give the constants as options"
        )


def _calculate(block: Columns, summary: Summary, tally: Tally) -> dict[str, NDArray[Any]]:
    """The output's columns: in the file's order, and for one eye in the order of the formulas."""
    faults = complete(block.values)
    faults += [Fault(np.isnan(block[name]), name, _EMPTY) for name in ("k", "target")]
    note_faults(block, faults)
    chosen = _choose_formulas(block, summary)
    failed = np.array(sorted(block.problems), dtype=int)
    errors = [f"{place_of(block, at)}, {block.problems[at]}" for at in failed.tolist()]
    parts = [{"eye": failed, "formula": block["formula"][failed], "error": np.array(errors, dtype=object)}]
    for formula, eyes in chosen.items():
        eyes[failed] = False
        if eyes.any():
            parts.append(_results(formula, block, np.flatnonzero(eyes)))

    order = np.concatenate([part["eye"] for part in parts]).argsort(kind="stable")
    columns = {
        name: np.concatenate([part.get(name, np.full(len(part["eye"]), "", object)) for part in parts])[order]
        for name in ("eye", "formula", "power", "refraction", "caution", "error")
    }
    ids = np.where(block["id"] == "", block["patient"], block["id"])
    unnamed = np.flatnonzero(ids == "")
    ids[unnamed] = tally.rows + 1 + unnamed

    tally.add(len(block), errors)
    summary.results += len(order) - len(failed)
    summary.cautions += int(np.count_nonzero(columns["caution"]))
    return columns | {"id": ids[columns["eye"]], "side": block["side"][columns["eye"]]}


def _choose_formulas(block: Columns, summary: Summary) -> dict[Formula, Mask]:
    """The formula that a row names, or else each that it has the constants and measurements for."""
    free = block["formula"] == ""
    chosen, faults, lacks = {}, [], []
    for formula in FORMULAS.values():
        named = block["formula"] == formula.name
        empty = {name: np.isnan(block[name]) for name in (*formula.constants, *formula.measures)}
        has_constants = free & ~np.all([empty[name] for name in formula.constants], axis=0)
        for name, eyes in empty.items():
            fault = Fault(
                eyes & (named | has_constants), name, f"is needed for {formula.label}, and is empty"
            )
            if name in formula.measures:
                lacks.append((formula.label, fault))
                fault = replace(fault, eyes=eyes & named)
            faults.append(fault)
        chosen[formula] = (named | has_constants) & ~np.any(list(empty.values()), axis=0)
    none = ~np.any(list(chosen.values()), axis=0)
    faults += [replace(fault, eyes=fault.eyes & none) for _, fault in lacks]
    note_faults(
        block, [*faults, Fault(none, "a_constant", "no lens constant is given, and there is no default")]
    )
    for label, fault in lacks:
        if count := int(np.delete(fault.eyes, list(block.problems)).sum()):
            summary.left_out[label, fault.name] += count
    return chosen


def _results(formula: Formula, block: Columns, at: NDArray[np.intp]) -> dict[str, NDArray[Any]]:
    names = (*formula.measures, *formula.constants, "target", "implanted", "history", "formula")
    eyes = {name: block[name][at] for name in names}
    optics = formula.optics(eyes, eyes)
    cautions = formula.unfit(eyes, eyes)
    if formula.after_laser:  # nobody asked for it, and nothing says that the eye had laser surgery
        cautions[(eyes["history"] == "") & (eyes["formula"] == "")] = ONLY_AFTER_LASER
    refractions = np.asarray(optics.refraction(eyes["implanted"])).astype(object)
    refractions[np.isnan(eyes["implanted"])] = ""
    return {
        "eye": at,
        "formula": np.full(len(at), formula.name, object),
        "power": np.asarray(optics.power(eyes["target"])),
        "refraction": refractions,
        "caution": cautions,
    }

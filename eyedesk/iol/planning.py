"""Calculates each formula's table, the checks and a suggested power, for a patient's eyes and a lens."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eyedesk.disclaimer import DISCLAIMER
from eyedesk.errors import InputError
from eyedesk.iol.checks import check_eye, check_lens, check_pair
from eyedesk.iol.columns import BIOMETRY, CONSTANTS
from eyedesk.iol.eyes import Eye
from eyedesk.iol.formulas import FITS_NO_FORMULA, FORMULAS, NOT_AFTER_LASER, ONLY_AFTER_LASER, Formula
from eyedesk.iol.lenses import Lens
from eyedesk.iol.suggestion import (
    FURTHEST_FROM_TARGET,
    Floats,
    Suggestion,
    learned_refractions,
    nearest,
    reason_to_withhold,
    suggest,
)

if TYPE_CHECKING:
    from eyedesk.iol.learning.served import LearnedLens

_ROWS_EACH_SIDE = 3
_FINEST_STEP = 0.25
_FORMULA_SPREAD = 0.75
_USUALLY_MADE = (6, 30)
_LABELS = {each.name: each.label for each in (*BIOMETRY, *CONSTANTS)}


@dataclass(frozen=True)
class Prediction:
    """Holds one formula's predictions for an eye.

    `power` would meet the target exactly. A formula that is `unfit` has no say in the suggestion.
    """

    formula: str
    label: str
    power: float
    refractions: list[float]
    unfit: str


@dataclass(frozen=True)
class EyePlan:
    """Holds the table of powers and the suggestion for one eye.

    With no `suggestion`, `withheld` says why. `not_calculated` gives a reason for each other formula.

    Each of `powers` has a refraction in every prediction, in the `median` of the fit ones, and in `learned`
    if a learned model made the suggestion.
    """

    eye: Eye
    checks: list[str]
    suggestion: Suggestion | None = None
    withheld: str = ""
    powers: list[float] = field(default_factory=list)
    predictions: list[Prediction] = field(default_factory=list)
    median: list[float] = field(default_factory=list)
    learned: list[float] = field(default_factory=list)
    not_calculated: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """Holds the calculation for a patient.

    The right eye comes first. `checks` concern the lens, or both eyes.
    """

    lens: Lens
    eyes: list[EyePlan]
    checks: list[str]
    disclaimer: str = DISCLAIMER


def plan(eyes: Sequence[Eye], lens: Lens, models: Sequence["LearnedLens"] = ()) -> Plan:
    """Calculate the tables, checks and suggested powers for one eye or both.

    `models` are the clinic's learned models; only one that was trained for this lens is used.
    """
    if len(eyes) != 1 and (len(eyes) != 2 or {eye.side for eye in eyes} != {"right", "left"}):
        raise InputError("give one eye, or one right eye and one left eye")
    if lens.contradiction:
        raise InputError(lens.contradiction)
    ordered = sorted(eyes, key=lambda eye: eye.side != "right")
    checks = [*(check_pair(*ordered) if len(eyes) == 2 else ()), *check_lens(lens)]
    return Plan(lens, [_plan_eye(eye, lens, models) for eye in ordered], checks)


def _plan_eye(eye: Eye, lens: Lens, models: Sequence["LearnedLens"]) -> EyePlan:
    result = EyePlan(eye, list(check_eye(eye)), withheld=reason_to_withhold(eye, lens, ()))
    if eye.target is None:
        return result
    obstacles = {formula: _obstacle(formula, eye, lens) for formula in FORMULAS.values()}
    result.not_calculated.update({formula.name: reason for formula, reason in obstacles.items() if reason})
    optics = {each: each.optics(eye.columns, lens.constants) for each in obstacles if not obstacles[each]}
    if not optics:
        return result

    unfit = {each: each.unfit(eye.columns, lens.constants).item() for each in optics}
    fit = [each for each in optics if not unfit[each]]
    refractions = {each: np.asarray(optics[each].refraction(lens.available)) for each in optics}
    median = np.median([refractions[each] for each in fit or optics], axis=0)
    withheld = reason_to_withhold(eye, lens, fit)
    suggestion = None if withheld else suggest(eye, lens, fit, median, models)
    best = int(lens.available.searchsorted(suggestion.power)) if suggestion else nearest(median, eye.target)
    if suggestion and abs(suggestion.refraction - eye.target) > FURTHEST_FROM_TARGET:
        suggestion, withheld = (
            None,
            f"no power of this lens comes within {FURTHEST_FROM_TARGET} D of the target",
        )
    if fit and (spread := np.ptp([refractions[each][best] for each in fit])) > _FORMULA_SPREAD:
        result.checks.append(f"The formulas' predictions for this eye differ by {spread:.2f} D.")

    if suggestion and not lens.powers and not _USUALLY_MADE[0] <= suggestion.power <= _USUALLY_MADE[1]:
        result.checks.append(
            f"Confirm that this lens is made in {suggestion.power:+.2f} D, and with the same constants."
        )

    rows = _rows_around(best, lens.available)
    used = [model for model in models if suggestion and model.name == suggestion.model]
    return replace(
        result,
        suggestion=suggestion,
        withheld=withheld,
        powers=lens.available[rows].tolist(),
        predictions=[
            Prediction(
                each.name,
                each.label,
                float(optics[each].power(eye.target)),
                values[rows].tolist(),
                unfit[each],
            )
            for each, values in refractions.items()
        ],
        median=median[rows].tolist() if fit else [],
        learned=learned_refractions(used[0], eye, lens.available[rows]).tolist() if used else [],
    )


def _obstacle(formula: Formula, eye: Eye, lens: Lens) -> str:
    """Say why a formula gives no number at all: one for the wrong kind of cornea would only mislead."""
    if eye.history in FITS_NO_FORMULA:
        return FITS_NO_FORMULA[eye.history]
    if formula.after_laser != (eye.history == "myopic_laser"):
        return ONLY_AFTER_LASER if formula.after_laser else NOT_AFTER_LASER
    if not lens.constants.keys() >= set(formula.constants):
        return "the lens has no constants for this formula"
    lacking = [_LABELS[name].lower() for name in formula.measures if name not in eye.columns]
    return f"this formula needs the {' and '.join(lacking)}" if lacking else ""


def _rows_around(best: int, powers: Floats) -> NDArray[np.intp]:
    """Pick the table's rows, from strong to weak as biometers print them.

    A lens made to order is shown in quarter dioptres.
    """
    stride = max(1, round(_FINEST_STEP / np.diff(powers).min(initial=_FINEST_STEP)))
    rows = best + stride * np.arange(_ROWS_EACH_SIDE, -_ROWS_EACH_SIDE - 1, -1)
    return rows[(rows >= 0) & (rows < len(powers))]

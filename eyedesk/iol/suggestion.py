"""Chooses the power to suggest for an eye and the method, or says why there is none."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eyedesk.iol.eyes import Eye
from eyedesk.iol.formulas import FITS_NO_FORMULA, Formula
from eyedesk.iol.lenses import Lens

if TYPE_CHECKING:
    from eyedesk.iol.learning.served import LearnedLens

FURTHEST_FROM_TARGET = 0.5
# A learned model that strays further than this from the formulas, in lens power, is not believed.
_FURTHEST_FROM_FORMULAS = 3.0
# Beyond these a cornea has almost surely been treated or is diseased, whatever the history says.
_UNTREATED_K = (36, 52)

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Suggestion:
    """Holds a suggested lens power and the refraction expected of it.

    `why` says why this method and no other. Only a learned `model` gives a 90% `interval`.
    """

    power: float
    refraction: float
    method: str
    why: str
    model: str | None = None
    simulated: bool = False
    interval: tuple[float, float] | None = None


def reason_to_withhold(eye: Eye, lens: Lens, fit: Sequence[Formula]) -> str:
    """Say why no power may be suggested for this eye, or return "". `fit` lists the usable formulas."""
    reasons = (
        (eye.history in FITS_NO_FORMULA, FITS_NO_FORMULA.get(eye.history or "", "")),
        (eye.side is None, "it is not said whether this is the right eye or the left"),
        (eye.history is None, "the refractive history is not given"),
        (eye.target is None, "no target refraction is given"),
        (
            eye.history == "none" and not _UNTREATED_K[0] <= eye.k <= _UNTREATED_K[1],
            f"a mean K of {eye.k:.2f} D is not that of a healthy, untreated cornea",
        ),
        (bool(lens.refusal), lens.refusal),
        (not fit, "no formula that is fit for this eye has what it needs"),
    )
    return next((reason for applies, reason in reasons if applies), "")


def nearest(refractions: Floats, target: float) -> int:
    """Give the index of the refraction nearest to the target.

    Of two that are as near, it takes the more myopic: the powers rise, so that is the later.
    """
    return len(refractions) - 1 - int(np.abs(refractions[::-1] - target).round(9).argmin())


def suggest(
    eye: Eye, lens: Lens, fit: Sequence[Formula], median: Floats, models: Sequence["LearnedLens"]
) -> Suggestion:
    """Suggest a power by a learned model if one may be used, and otherwise by the formulas' median.

    `median` is that of the `fit` formulas' refractions, for each available power.
    """
    assert eye.target is not None
    best = nearest(median, eye.target)
    power = float(lens.available[best])
    reasons = []
    for model in (model for model in models if lens.is_called(model.lens)):
        choice = _learned_choice(model, eye, eye.target, lens, power)
        if isinstance(choice, Suggestion):
            return choice
        reasons.append(f"{_title(model).capitalize()} {model.name} is not used: {choice.rstrip('.')}.")
    labels = ", ".join(formula.label for formula in fit)
    method = labels if len(fit) == 1 else f"the median of {labels}"
    others = f", only for {', '.join(model.lens for model in models)}" if models else ""
    why = " ".join(reasons) or f"No learned model is in use for this lens{others}."
    return Suggestion(power, float(median[best]), method, why)


def learned_refractions(model: "LearnedLens", eye: Eye, powers: Floats) -> Floats:
    """Give the refraction that a learned model predicts for each power."""
    return model.predict(asdict(eye), powers).refraction


def _learned_choice(
    model: "LearnedLens", eye: Eye, target: float, lens: Lens, near: float
) -> Suggestion | str:
    """Return a learned model's suggestion, or the reason why it may not make one."""
    if not model.beat_formulas:
        return "it did not beat the optimised formulas on held-out patients"
    known = asdict(eye)

    def refusal(power: float) -> str:
        return model.refusals(known, [power])[0]

    if reason := refusal(near):
        return reason
    powers = lens.available[np.abs(lens.available - near) <= 2 * _FURTHEST_FROM_FORMULAS]
    predicted = model.predict(known, powers)
    best = nearest(predicted.refraction, target)
    if abs(powers[best] - near) > _FURTHEST_FROM_FORMULAS:
        return f"it is more than {_FURTHEST_FROM_FORMULAS:g} D from the formulas; check the lens's constants"
    return refusal(powers[best]) or Suggestion(
        float(powers[best]),
        float(predicted.refraction[best]),
        f"{_title(model)} {model.name}",
        f"It was trained for this lens, and this eye is inside its training range. {model.verdict}",
        model.name,
        model.simulated,
        (float(predicted.low[best]), float(predicted.high[best])),
    )


def _title(model: "LearnedLens") -> str:
    return "the simulated learned model" if model.simulated else "the learned model"

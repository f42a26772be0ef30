"""Scores one model, chosen beforehand, on held-out patients, and decides whether it may be used."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.learning.eyes import Eyes, Floats, clinical_result, length_groups, patients, rows_lost
from eyedesk.iol.learning.fitting import formula_errors
from eyedesk.iol.learning.served import LensModel
from eyedesk.models.metrics import (
    ErrorScores,
    Estimate,
    bootstrap,
    error_scores,
    share,
    share_among,
    t_test,
    within,
)

BANDS = (0.25, 0.5, 0.75, 1.0)

FEWEST_TO_VERIFY = 50  # patients; with fewer, a bootstrap interval is too narrow
# Published formulas err by about 0.4 D. Far beyond that the table is wrong, and a model learns the mistake.
MOST_CREDIBLE_ERROR = 1.0
CLINICAL, LEARNED = "Clinical result", "Learned model"


@dataclass(frozen=True)
class RefractionScores:
    """Holds the thesis's outcome measures for one method.

    `bias_p` is the t-test of the mean error against zero. `within` has a share for each of `BANDS`.
    """

    errors: ErrorScores
    bias_p: float | None
    within: dict[float, Estimate]

    @classmethod
    def of(cls, errors: Floats, patients: NDArray[np.intp]) -> Self:
        """Score prediction errors, with intervals by patient."""
        shares = {band: share(within(errors, band), patients) for band in BANDS}
        return cls(error_scores(np.zeros(len(errors)), errors, patients), t_test(errors), shares)


@dataclass(frozen=True)
class Verification:
    """Holds a model's results on held-out eyes, beside the formulas'.

    `errors` are by method. `gains` are the model's lead over each formula, in mean absolute error.
    """

    eyes: Eyes
    out_of_range: list[int]  # rows
    errors: dict[str, Floats]
    gains: dict[str, Estimate]
    coverage: dict[str, Estimate]

    @property
    def closest_formula(self) -> str:
        """Name the formula over which the model has the smallest lead."""
        return min(self.gains, key=lambda name: self.gains[name].value or 0)

    @property
    def credible(self) -> bool:
        """Say whether the best formula errs no more than it would on a sound table."""
        return bool(abs(self.errors[self.closest_formula]).mean() <= MOST_CREDIBLE_ERROR)

    @property
    def beat_formulas(self) -> bool:
        """Say whether the model may be used.

        Its lead over every formula must be significant, so no correction for their number is needed.
        """
        significant = all(gain.low is not None and gain.low > 0 for gain in self.gains.values())
        return significant and self.credible and patients(self.eyes) >= FEWEST_TO_VERIFY

    @property
    def verdict(self) -> str:
        """Say in words whether the model beat the formulas, and by how much."""
        count = patients(self.eyes)
        own, closest = (abs(self.errors[name]).mean() for name in (LEARNED, self.closest_formula))
        figures = (
            f"on {count:,} held-out patients its mean absolute error was {own:.3f} D, "
            f"against {closest:.3f} D for {self.closest_formula}"
        )
        if self.beat_formulas:
            return f"The learned model beat every optimised formula: {figures}."
        if not self.credible:
            return (
                f"The learned model will suggest no lens: {figures}. No formula errs so much on sound data, "
                "so look for a wrong column or rows out of step."
            )
        if count < FEWEST_TO_VERIFY:
            figures += f", and a verdict needs {FEWEST_TO_VERIFY} such patients"
        elif own < closest:
            figures += ", a lead that chance could explain"
        return f"The learned model did not beat the optimised formulas, and will suggest no lens: {figures}."

    @property
    def figures(self) -> dict[str, Any]:
        """Give the figures that go on the model's card."""
        return {
            "beat_formulas": self.beat_formulas,
            "verdict": self.verdict,
            "eyes": len(self.eyes["row"]),
            "patients": patients(self.eyes),
            "mean_absolute_error": {name: float(abs(errors).mean()) for name, errors in self.errors.items()},
            "interval_coverage": self.coverage["all"].value,
        }


def verify(lens_model: LensModel, held_out: Eyes) -> Verification:
    """Score a model and the formulas on the held-out eyes that are within its training range.

    No eye is dropped for its outcome, as none could be in use.
    """
    eyes = lens_model.range.within(held_out)
    if not len(eyes["row"]):
        raise InputError("no eye is left to score that is new to the model and inside its training range")
    own, owners = eyes["postop_refraction"] - lens_model.predictor.refraction(eyes), eyes["patient"]
    formulas = formula_errors(eyes, lens_model.predictor.constants)
    formulas = {FORMULAS[name].label: errors for name, errors in formulas.items()}
    # Without a model the suggestion follows this median, so the model must improve on it too.
    formulas["Formulas' median"] = np.median(list(formulas.values()), axis=0)
    leads = np.abs(list(formulas.values())) - abs(own)
    gains = bootstrap(lambda weights: leads @ weights / weights.sum(), len(own), owners)
    radii = lens_model.interval.at(eyes["al"])
    return Verification(
        eyes,
        rows_lost(held_out, eyes),
        {CLINICAL: clinical_result(eyes), **formulas, LEARNED: own},
        dict(zip(formulas, gains, strict=True)),
        {name: share_among(within(own, radii), among, owners) for name, among in length_groups(eyes).items()},
    )

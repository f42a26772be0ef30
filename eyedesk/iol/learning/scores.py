"""The thesis's outcome measures and tests, and its rule for the best model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.iol.learning.eyes import Floats, Mask
from eyedesk.models.metrics import ErrorScores, Estimate, error_scores, share
from eyedesk.models.significance import cochran_q, mcnemar, t_test, wilcoxon

BANDS = (0.25, 0.5, 0.75, 1.0)
SIGNIFICANT = 0.05


def within(errors: Floats, band: float) -> Mask:
    return abs(errors) <= band + 1e-9


@dataclass(frozen=True)
class Scores:
    """`bias_p` is the t-test of the mean error against zero. `within` has a share for each of `BANDS`."""

    errors: ErrorScores
    bias_p: float | None
    within: dict[float, Estimate]

    @classmethod
    def of(cls, errors: Floats, patients: NDArray[np.intp]) -> "Scores":
        shares = {band: share(within(errors, band), patients) for band in BANDS}
        return cls(error_scores(np.zeros(len(errors)), errors, patients), t_test(errors), shares)


@dataclass(frozen=True)
class Contrast:
    """Two methods on the same eyes: Wilcoxon's p for the absolute errors, and McNemar's for each band."""

    absolute_p: float | None
    within_p: dict[float, float | None]

    @classmethod
    def of(cls, errors: Floats, others: Floats) -> "Contrast":
        shares = {band: mcnemar(within(errors, band), within(others, band)) for band in BANDS}
        return cls(wilcoxon(abs(errors), abs(others)), shares)


def differ_at_all(errors: Mapping[str, Floats]) -> dict[float, float | None]:
    """Cochran's Q across the models, for each band."""
    return {band: cochran_q([within(each, band) for each in errors.values()]) for band in BANDS}


def best_model(errors: Mapping[str, Floats]) -> str | None:
    """The most eyes within 0.25 D, among the models that none beats significantly in a wider band."""

    def beaten(name: str, band: float) -> bool:
        own = within(errors[name], band)
        better = (hits for each in errors.values() if (hits := within(each, band)).sum() > own.sum())
        return any((p := mcnemar(own, hits)) is not None and p < SIGNIFICANT for hits in better)

    def standing(name: str) -> tuple[int, float]:
        return int(within(errors[name], BANDS[0]).sum()), -float(abs(errors[name]).mean())

    unbeaten = (name for name in errors if len(errors[name]) and not any(beaten(name, b) for b in BANDS[1:]))
    return max(unbeaten, key=standing, default=None)

"""How well the vote, its members and logistic regression did on held-out patients."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from eyedesk.models import metrics
from eyedesk.models.lvq.scaling import Floats
from eyedesk.models.metrics import Calibration, Estimate
from eyedesk.retreatment.fitting import HeldOut
from eyedesk.retreatment.history import History
from eyedesk.retreatment.risk_model import Verdicts

# How many standard errors of a coin's AUC the vote must clear. With the usual two, one clinic in forty whose
# table says nothing would be given risks.
CHANCE_ERRORS = 3.0


@dataclass(frozen=True)
class Scores:
    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate
    positive_predictive_value: Estimate
    negative_predictive_value: Estimate
    kappa: Estimate
    observed_to_expected: Estimate
    brier: Estimate


@dataclass(frozen=True)
class Evaluation:
    vote: Scores
    logistic_regression: Scores
    auc_difference: Estimate
    members: list[Scores]
    calibration: dict[str, Calibration]
    auc_needed: float
    beats_chance: bool


def evaluate(history: History, held_out: HeldOut) -> Evaluation:
    """Figures are means over the repeats. Intervals come from resampling patients, the same for all."""
    predictors = (held_out.vote, held_out.logistic, held_out.members)
    of_vote, of_rival, of_members = (_figures(history.retreated, each) for each in predictors)

    def figures(weights: Floats) -> Floats:
        vote, rival = of_vote(weights).mean(axis=0), of_rival(weights).mean(axis=0)
        return np.concatenate([vote[:1] - rival[:1], vote, rival, of_members(weights).ravel()])

    difference, *estimates = metrics.bootstrap(figures, len(history), history.patients)
    size = len(fields(Scores))
    vote, rival, *members = (Scores(*estimates[at : at + size]) for at in range(0, len(estimates), size))
    needed = auc_needed(history)
    return Evaluation(
        vote=vote,
        logistic_regression=rival,
        auc_difference=difference,
        members=members,
        calibration={
            name: metrics.calibration(history.retreated, each.risks[0], history.patients, by_quantile=True)
            for name, each in (("vote", held_out.vote), ("logistic_regression", held_out.logistic))
        },
        auc_needed=needed,
        beats_chance=(vote.auc.value or 0) > needed and (vote.auc.low or 1) > 0.5,
    )


def auc_needed(history: History) -> float:
    """From the variance of Mann and Whitney's statistic, counting patients and not eyes."""
    error = np.sqrt((1 / history.patients_with(True) + 1 / history.patients_with(False)) / 12)
    return float(0.5 + CHANCE_ERRORS * error)


def _figures(retreated: NDArray[np.bool_], verdicts: Verdicts) -> Callable[[Floats], Floats]:
    """From how often each eye was drawn, the fields of `Scores` for each row of `verdicts`.

    Scoring a hundred members one by one would resample the patients some hundreds of times over.
    """
    risks, flagged = verdicts.risks, verdicts.flagged
    sums = np.concatenate([flagged & retreated, flagged, risks, (risks - retreated) ** 2], dtype=np.float32)
    areas = _areas(retreated, risks)

    def figures(weights: Floats) -> Floats:
        eyes, cases = weights.sum(), weights @ retreated
        found, called, expected, squares = (sums @ weights.astype(np.float32)).astype(float).reshape(4, -1)
        cleared = eyes - cases - (called - found)
        by_chance = (cases * called + (eyes - cases) * (eyes - called)) / eyes**2
        kappa = ((found + cleared) / eyes - by_chance) / (1 - by_chance)
        shares = (found / cases, cleared / (eyes - cases), found / called, cleared / (eyes - called))
        return np.column_stack([areas(weights), *shares, kappa, cases / expected, squares / eyes])

    return figures


def _areas(retreated: NDArray[np.bool_], risks: Floats) -> Callable[[Floats], Floats]:
    """Each other eye is placed once among the few retreated ones, so that no resample needs sorting."""
    order = risks[:, retreated].argsort(axis=1)
    cases = np.take_along_axis(risks[:, retreated], order, axis=1)
    size = cases.shape[1] + 1
    # An eye is entered on both sides of any that it ties with, at half its weight.
    places = np.array(
        [
            [at * size + np.searchsorted(own, others, side) for side in ("left", "right")]
            for at, (own, others) in enumerate(zip(cases, risks[:, ~retreated], strict=True))
        ]
    )
    eyes = np.broadcast_to(np.flatnonzero(~retreated), places.shape)
    halves = np.full(places.size, 0.5, dtype=np.float32)
    between = csr_array((halves, (places.ravel(), eyes.ravel())), (len(risks) * size, len(retreated))).tocsc()

    def areas(weights: Floats) -> Floats:
        below = (between @ weights.astype(np.float32)).reshape(len(risks), size).cumsum(axis=1, dtype=float)
        own = weights[retreated]
        return (own[order] * below[:, :-1]).sum(axis=1) / (own.sum() * below[:, -1])

    return areas

"""How well the vote, its members and logistic regression did on held-out patients."""

from dataclasses import dataclass, fields

import numpy as np

from eyedesk.models import metrics
from eyedesk.models.metrics import Calibration, Estimate, Floats, RiskScores
from eyedesk.retreatment.fitting import HeldOut
from eyedesk.retreatment.history import History

# How many standard errors of a coin's AUC the vote must clear. With the usual two, one clinic in forty whose
# table says nothing would be given risks.
CHANCE_ERRORS = 3.0


@dataclass(frozen=True)
class Evaluation:
    """Holds the held-out scores. To beat chance, the vote's AUC must pass `auc_needed`."""

    vote: RiskScores
    logistic_regression: RiskScores
    auc_difference: Estimate
    members: list[RiskScores]
    calibration: dict[str, Calibration]
    auc_needed: float
    beats_chance: bool


def evaluate(history: History, held_out: HeldOut) -> Evaluation:
    """Score the vote, its members and logistic regression.

    Figures are means over the repeats. Intervals come from resampling patients, the same for all.
    """
    predictors = (held_out.vote, held_out.logistic, held_out.members)
    of_vote, of_baseline, of_members = (
        metrics.risk_statistic(history.retreated, each.risks, each.flagged) for each in predictors
    )

    def figures(weights: Floats) -> Floats:
        vote, baseline = of_vote(weights).mean(axis=0), of_baseline(weights).mean(axis=0)
        return np.concatenate([vote[:1] - baseline[:1], vote, baseline, of_members(weights).ravel()])

    difference, *estimates = metrics.bootstrap(figures, len(history), history.patients)
    size = len(fields(RiskScores))
    vote, baseline, *members = (
        RiskScores(*estimates[at : at + size]) for at in range(0, len(estimates), size)
    )
    # Counting patients, since a patient's two eyes are little more evidence than one.
    needed = 0.5 + CHANCE_ERRORS * metrics.chance_auc_error(*map(history.patients_with, (True, False)))
    return Evaluation(
        vote=vote,
        logistic_regression=baseline,
        auc_difference=difference,
        members=members,
        calibration={
            name: metrics.calibration(history.retreated, each.risks[0], history.patients, by_quantile=True)
            for name, each in (("vote", held_out.vote), ("logistic_regression", held_out.logistic))
        },
        auc_needed=needed,
        beats_chance=(vote.auc.value or 0) > needed and (vote.auc.low or 1) > 0.5,
    )

"""Fits the vote and logistic regression, cross-validates them, and scores their held-out predictions."""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from eyedesk.models import metrics
from eyedesk.models.job import Progress
from eyedesk.models.lvq import LVQVotingClassifier, paper_preset
from eyedesk.models.lvq.bagging import MOST_CALIBRATION_ROWS, calibrate, out_of_bag
from eyedesk.models.lvq.scaling import Floats
from eyedesk.models.metrics import Calibration, Estimate, RiskScores
from eyedesk.models.splits import deal_folds
from eyedesk.retreatment import encoding
from eyedesk.retreatment.history import History
from eyedesk.retreatment.risk_model import Predictions, RiskModel

Preset = Literal["default", "paper"]

FOLDS = 5
REPEATS = 5

# How many standard errors of a coin's AUC the vote must clear. With the usual two, one clinic in forty whose
# table says nothing would be given risks.
CHANCE_ERRORS = 3.0


@dataclass(frozen=True)
class HeldOut:
    """Holds predictions for eyes that the model had not seen, by repeat or by member, and then by eye."""

    vote: Predictions
    logistic: Predictions
    members: Predictions


def fit(history: History, preset: Preset, seed: int, *, with_members: bool = True) -> RiskModel:
    """Fit the vote and logistic regression. `with_members` also calibrates each member alone."""
    labels, features = history.retreated.astype(np.intp), encoding.features(history.eyes)
    rows, bounds, voting = features, np.empty(0), LVQVotingClassifier(random_state=seed)
    if preset == "paper":
        bits, voting = paper_preset(seed).named_steps.values()
        rows = bits.fit_transform(encoding.numbers(history.eyes))
        bounds = np.stack([bits.data_min_, bits.data_max_])
    voting.fit(rows, labels, groups=history.patients)
    curves = _member_curves(voting, rows, labels, history.patients) if with_members else np.empty(0)
    return RiskModel(voting.vote_, bounds, curves, _logistic(features, labels))


def _member_curves(
    voting: LVQVotingClassifier, rows: Floats, labels: NDArray[np.intp], patients: NDArray[np.intp]
) -> Floats:
    """Calibrate each member alone, on the patients whom it did not see."""
    random, counts = np.random.default_rng(0), np.bincount(labels)
    calibration_rows = np.concatenate(
        [random.permutation(np.flatnonzero(labels == c))[: MOST_CALIBRATION_ROWS // 3] for c in (0, 1)]
    )
    curves = []
    for margins, unseen in zip(
        voting.vote_.margins(rows[calibration_rows]),
        out_of_bag(voting.estimators_samples_, patients, calibration_rows),
        strict=True,
    ):
        slope, shifts = 0.0, np.log(counts)
        if len(set(labels[calibration_rows[unseen]].tolist())) == 2:
            slope, shifts = calibrate(margins[:, unseen], labels[calibration_rows[unseen]], counts)
        curves.append((2 * slope, shifts[1] - shifts[0]))
    return np.array(curves)


def _logistic(features: Floats, labels: NDArray[np.intp]) -> Floats:
    """Fit logistic regression to standardised columns, and give its coefficients in their own units."""
    mean, spread = features.mean(axis=0), np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), 1)
    baseline = LogisticRegression(solver="newton-cholesky").fit((features - mean) / spread, labels)
    slopes = baseline.coef_[0] / spread
    return np.append(slopes, baseline.intercept_[0] - slopes @ mean)


def assign_folds(history: History, random: np.random.Generator) -> NDArray[np.intp]:
    """Give each eye its fold, keeping a patient's eyes together and spreading the retreatments evenly."""
    affected = np.isin(history.patients, history.patients[history.retreated])
    return deal_folds(affected, history.patients, FOLDS, random)


def cross_validate(history: History, preset: Preset, seed: int, progress: Progress) -> HeldOut:
    """Predict every eye out of fold, in several repeats.

    The members are scored in the first repeat alone, since they are many.
    """
    random = np.random.default_rng(seed)
    votes, baselines, members = [], [], []
    for repeat in range(REPEATS):
        folds = assign_folds(history, random)
        back = np.argsort(np.argsort(folds, kind="stable"))
        parts = []
        for fold in range(FOLDS):
            progress("Cross-validating", repeat * FOLDS + fold, REPEATS * FOLDS)
            risk_model = fit(
                history.only(folds != fold), preset, int(random.integers(2**31)), with_members=not repeat
            )
            parts.append((risk_model, history.only(folds == fold).eyes))
        votes.append(_joined([risk_model.predict_vote(eyes)[0] for risk_model, eyes in parts], back))
        baselines.append(_joined([risk_model.predict_logistic(eyes) for risk_model, eyes in parts], back))
        if not repeat:
            members.append(_joined([risk_model.predict_members(eyes) for risk_model, eyes in parts], back))
    progress("Cross-validating", REPEATS * FOLDS, REPEATS * FOLDS)
    return HeldOut(*map(_stacked, (votes, baselines, members)))


def predict_held_out(risk_model: RiskModel, history: History) -> HeldOut:
    """Predict new eyes with a fitted model, in the shape that `cross_validate` gives."""
    eyes = history.eyes
    predictions = (
        risk_model.predict_vote(eyes)[0],
        risk_model.predict_logistic(eyes),
        risk_model.predict_members(eyes),
    )
    return HeldOut(*(_stacked([each]) for each in predictions))


def _joined(folds: list[Predictions], back: NDArray[np.intp]) -> Predictions:
    risks, flagged = np.hstack([each.risks for each in folds]), np.hstack([each.flagged for each in folds])
    return Predictions(risks[..., back], flagged[..., back])


def _stacked(parts: list[Predictions]) -> Predictions:
    return Predictions(np.vstack([each.risks for each in parts]), np.vstack([each.flagged for each in parts]))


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

    def figures(weights: NDArray[np.float64]) -> Floats:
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

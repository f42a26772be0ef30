"""Fits the vote and its rival to some eyes, and cross-validates them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from eyedesk.models.lvq import LVQVotingClassifier, paper_preset
from eyedesk.models.lvq.bagging import JUDGED, calibrate, out_of_bag
from eyedesk.models.lvq.scaling import Floats
from eyedesk.models.splits import deal_folds
from eyedesk.models.training import Progress
from eyedesk.retreatment import encoding
from eyedesk.retreatment.history import History
from eyedesk.retreatment.risk_model import Learnt, Verdicts

Preset = Literal["default", "paper"]

FOLDS = 5
REPEATS = 5


@dataclass(frozen=True)
class HeldOut:
    """Verdicts on eyes that the model had not seen, by repeat or by member, and then by eye."""

    vote: Verdicts
    logistic: Verdicts
    members: Verdicts


def fit(history: History, preset: Preset, seed: int, *, with_members: bool = True) -> Learnt:
    labels, features = history.retreated.astype(np.intp), encoding.features(history.eyes)
    rows, bounds, voting = features, np.empty(0), LVQVotingClassifier(random_state=seed)
    if preset == "paper":
        bits, voting = paper_preset(seed).named_steps.values()
        rows = bits.fit_transform(encoding.numbers(history.eyes))
        bounds = np.stack([bits.data_min_, bits.data_max_])
    voting.fit(rows, labels, groups=history.patients)
    curves = _member_curves(voting, rows, labels, history.patients) if with_members else np.empty(0)
    return Learnt(voting.vote_, bounds, curves, _logistic(features, labels))


def _member_curves(
    voting: LVQVotingClassifier, rows: Floats, labels: NDArray[np.intp], patients: NDArray[np.intp]
) -> Floats:
    """Each member is calibrated alone, on the patients whom it did not see."""
    random, counts = np.random.default_rng(0), np.bincount(labels)
    judged = np.concatenate([random.permutation(np.flatnonzero(labels == c))[: JUDGED // 3] for c in (0, 1)])
    curves = []
    for margins, unseen in zip(
        voting.vote_.margins(rows[judged]),
        out_of_bag(voting.estimators_samples_, patients, judged),
        strict=True,
    ):
        slope, shifts = 0.0, np.log(counts)
        if len(set(labels[judged[unseen]].tolist())) == 2:
            slope, shifts = calibrate(margins[:, unseen], labels[judged[unseen]], counts)
        curves.append((2 * slope, shifts[1] - shifts[0]))
    return np.array(curves)


def _logistic(features: Floats, labels: NDArray[np.intp]) -> Floats:
    """Fitted to standardised columns, and given in their own units."""
    mean, spread = features.mean(axis=0), np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), 1)
    rival = LogisticRegression(solver="newton-cholesky").fit((features - mean) / spread, labels)
    slopes = rival.coef_[0] / spread
    return np.append(slopes, rival.intercept_[0] - slopes @ mean)


def folds_of(history: History, random: np.random.Generator) -> NDArray[np.intp]:
    """A patient's eyes share a fold, and the patients with a retreatment are spread evenly."""
    affected = np.isin(history.patients, history.patients[history.retreated])
    return deal_folds(affected, history.patients, FOLDS, random)


def cross_validate(history: History, preset: Preset, seed: int, progress: Progress) -> HeldOut:
    """The members are scored in the first repeat alone, since they are many."""
    random = np.random.default_rng(seed)
    votes, rivals, members = [], [], []
    for repeat in range(REPEATS):
        folds = folds_of(history, random)
        back = np.argsort(np.argsort(folds, kind="stable"))
        parts = []
        for fold in range(FOLDS):
            progress("Cross-validating", repeat * FOLDS + fold, REPEATS * FOLDS)
            learnt = fit(
                history.only(folds != fold), preset, int(random.integers(2**31)), with_members=not repeat
            )
            parts.append((learnt, history.only(folds == fold).eyes))
        votes.append(_joined([learnt.by_vote(eyes)[0] for learnt, eyes in parts], back))
        rivals.append(_joined([learnt.by_logistic(eyes) for learnt, eyes in parts], back))
        if not repeat:
            members.append(_joined([learnt.by_members(eyes) for learnt, eyes in parts], back))
    progress("Cross-validating", REPEATS * FOLDS, REPEATS * FOLDS)
    return HeldOut(*map(_stacked, (votes, rivals, members)))


def tested(learnt: Learnt, history: History) -> HeldOut:
    eyes = history.eyes
    verdicts = (learnt.by_vote(eyes)[0], learnt.by_logistic(eyes), learnt.by_members(eyes))
    return HeldOut(*(_stacked([each]) for each in verdicts))


def _joined(folds: list[Verdicts], back: NDArray[np.intp]) -> Verdicts:
    risks, flagged = np.hstack([each.risks for each in folds]), np.hstack([each.flagged for each in folds])
    return Verdicts(risks[..., back], flagged[..., back])


def _stacked(parts: list[Verdicts]) -> Verdicts:
    return Verdicts(np.vstack([each.risks for each in parts]), np.vstack([each.flagged for each in parts]))

"""Turns scores on rows that the members did not see into weights and probabilities."""

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.lvq.scaling import Floats

Labels = NDArray[np.intp]

# How fast a committee's weight falls, for each standard error by which its AUC trails the best.
RIVALRY = 1.25
# A committee with several prototypes a class starts this many standard errors behind one with a single one.
# Few rare cases cannot tell the two apart, and then the straight border is the better bet.
HANDICAP = 0.6
# A committee with less than this share of the best one's weight is not worth its time, and gets no vote.
LEAST_MERIT = 0.1
# A useless score still ranks the rows, though its probabilities are all but the base rate.
LEAST_SLOPE = 1e-3


def softmax(logits: Floats) -> Floats:
    """Over the first axis."""
    odds = np.exp(logits - logits.max(axis=0))
    return odds / odds.sum(axis=0)


def committee_weights(scores: Floats, labels: Labels, intricate: NDArray[np.bool_]) -> Floats:
    """`scores` are indexed by committee, class and row. Committees that rank equally well share the vote."""
    classes = range(scores.shape[1]) if scores.shape[1] > 2 else (1,)
    areas = np.array([np.mean([_auc(own[c], labels == c) for c in classes]) for own in scores])
    best = areas.max()
    error = np.sqrt((best + 0.002) * (1.002 - best) / np.median(np.sort(np.bincount(labels))[:-1]))
    merits = softmax(RIVALRY * ((areas - best) / error - HANDICAP * intricate))
    merits[merits < LEAST_MERIT * merits.max()] = 0
    return merits / (scores.std(axis=2).mean(axis=1) + 1e-6)


def _auc(scores: Floats, positive: NDArray[np.bool_]) -> float:
    others, own = np.sort(scores[~positive]), scores[positive]
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.mean() / 2 / len(others))


def calibrate(scores: Floats, labels: Labels, counts: Labels) -> tuple[float, Floats]:
    """The slope and the shifts for which `softmax(slope * scores + shifts)` fits the labels best.

    `scores` are indexed by class and row. They may be a sample: each class is weighted up to its number in
    `counts`, so that the probabilities hold at the real rates. A weak prior keeps the slope finite where the
    classes do not overlap.
    """
    scores = scores.astype(float)
    size = scores.std(axis=1).mean() + 1e-9
    scores = scores / size
    own = labels == np.arange(len(counts))[:, None]
    weights = (counts / own.sum(axis=1))[labels]

    def loss(slope: float, shifts: Floats) -> tuple[float, Floats]:
        chances = softmax(slope * scores + shifts[:, None])
        return slope**2 / 2 - weights @ np.log((chances * own).sum(axis=0) + 1e-300), chances

    slope, shifts = LEAST_SLOPE, np.log(counts / counts.sum())
    least, chances = loss(slope, shifts)
    for _ in range(50):
        centred = scores - (chances * scores).sum(axis=0)
        weighted = chances * weights
        cross = (weighted * centred).sum(axis=1)
        hessian = np.diag([1 + (weighted * centred**2).sum(), *(weighted.sum(axis=1) + 1e-6)])
        hessian[0, 1:] = hessian[1:, 0] = cross
        hessian[1:, 1:] -= weighted @ chances.T
        gradient = np.array([slope - weights @ (centred * own).sum(axis=0), *(weighted.sum(axis=1) - counts)])
        step = np.linalg.solve(hessian, gradient)
        if step[0] > slope - LEAST_SLOPE:
            step[0] = slope - LEAST_SLOPE
            step[1:] = np.linalg.solve(hessian[1:, 1:], gradient[1:] - cross * step[0])
        if step @ gradient < 1e-4:
            break
        # Newton's step overshoots for a rare class.
        while (tried := loss(slope - step[0], shifts - step[1:]))[0] > least:
            step /= 2
        slope, shifts, (least, chances) = slope - step[0], shifts - step[1:], tried
    return float(slope / size), shifts

"""Draws each member's rows and columns, and weights and calibrates the vote on the rows left out of bag."""

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.logistic import softmax
from eyedesk.models.lvq.scaling import Floats
from eyedesk.models.metrics import auc_statistic

Indices = NDArray[np.intp]

# Out-of-bag scores are taken on at most this many rows of a class.
MOST_CALIBRATION_ROWS = 1500


# How fast a committee's weight falls, for each standard error by which its AUC trails the best.
WEIGHT_DECAY = 1.25
# A committee with several prototypes a class starts this many standard errors behind one with a single one.
# Few rare cases cannot tell the two apart, and then the straight border is the better bet.
COMPLEXITY_PENALTY = 0.6
# A committee with less than this share of the best one's weight is not worth its time, and gets no vote.
LEAST_WEIGHT = 0.1
# A useless score still ranks the rows, though its probabilities are all but the base rate.
LEAST_SLOPE = 1e-3


def subset_size(counts: Indices, most: int | None, bootstrap: bool) -> int:
    """Choose how many rows of each class a member gets.

    The median class sets it, so that one tiny class among many does not starve the rest.
    """
    rare = int(np.sort(counts)[(len(counts) - 1) // 2])
    # Without replacement, a fifth is held back so that there are rows to calibrate on.
    return max(1, min(rare if bootstrap else rare * 4 // 5, most or int(16 * np.sqrt(rare))))


def balanced_subsets(
    classes: list[Indices],
    members: int,
    size: int,
    bootstrap: bool,
    random: np.random.Generator,
    groups: Indices | None = None,
) -> Indices:
    """Draw each member's row numbers: `size` of the first class, then `size` of the next."""
    if bootstrap:
        return np.hstack(
            [_balanced_bootstrap(rows, members * size, groups, random).reshape(-1, size) for rows in classes]
        )
    return np.array(
        [
            np.concatenate([random.choice(rows, size, replace=len(rows) < size) for rows in classes])
            for _ in range(members)
        ]
    )


def _balanced_bootstrap(
    rows: Indices, count: int, groups: Indices | None, random: np.random.Generator
) -> Indices:
    """Draw `count` rows, each about equally often, which takes the luck out of the members' mean.

    A group's rows stay together. Drawn singly, a large group would be in every subset, and never out of bag.
    """
    if groups is None:
        return random.permutation(np.resize(random.permutation(rows), count))
    places = random.random((-(-count // len(rows)), groups.max() + 1))[:, groups[rows]]
    return rows[places.argsort(axis=None, kind="stable")[:count] % len(rows)]


def out_of_bag(subsets: Indices, groups: Indices, rows: Indices) -> NDArray[np.bool_]:
    """Mark by member and row whether the member saw nothing of the row's group."""
    unseen = np.ones((len(subsets), groups.max() + 1), dtype=bool)
    unseen[np.arange(len(subsets))[:, None], groups[subsets]] = False
    return unseen[:, groups[rows]]


def select_columns(rows: Floats, classes: int, most: int | None) -> Indices:
    """Choose for each member the columns in which its subset's classes differ most in mean or in spread."""
    members, _, width = rows.shape
    if most is None or width <= most:
        return np.broadcast_to(np.arange(width), (members, width))
    by_class = rows.reshape(members, classes, -1, width)
    means = np.einsum("mcrj->mcj", by_class) / by_class.shape[2]
    variances = np.maximum(np.einsum("mcrj,mcrj->mcj", by_class, by_class) / by_class.shape[2] - means**2, 0)
    between, within = means.var(axis=1), variances.mean(axis=1)
    contrast = (between + np.sqrt(variances).var(axis=1) / 2) / (within + between + 0.02)
    return np.sort(np.argsort(-contrast, axis=1, kind="stable")[:, :most], axis=1)


def committee_weights(scores: Floats, labels: Indices, nonlinear: NDArray[np.bool_]) -> Floats:
    """Weight the committees by their out-of-bag AUCs, so that those that rank equally well share the vote.

    `scores` are indexed by committee, class and row. `nonlinear` marks the committees with several prototypes
    a class.
    """
    classes = range(scores.shape[1]) if scores.shape[1] > 2 else (1,)
    areas = np.mean([auc_statistic(labels == c, scores[:, c])(np.ones(len(labels))) for c in classes], axis=0)
    best = areas.max()
    error = np.sqrt((best + 0.002) * (1.002 - best) / np.median(np.sort(np.bincount(labels))[:-1]))
    weights = softmax(WEIGHT_DECAY * ((areas - best) / error - COMPLEXITY_PENALTY * nonlinear))
    weights[weights < LEAST_WEIGHT * weights.max()] = 0
    return weights / (scores.std(axis=2).mean(axis=1) + 1e-6)


def calibrate(scores: Floats, labels: Indices, counts: Indices) -> tuple[float, Floats]:
    """Find the slope and the shifts for which `softmax(slope * scores + shifts)` fits the labels best.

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

"""Fits the ridge and ordinal heads, which read every tapped layer, for all folds in the same passes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from eyedesk.acuity.features import BLOCK, Features, Targets
from eyedesk.acuity.schemes import Head
from eyedesk.models.logistic import sigmoid
from eyedesk.models.threads import one_thread

PENALTIES = {"lin": 0.3, "ord": 0.07}  # by cross-validation on IDRiD's training split
MOST_STEPS = 100
_ENOUGH_SAMPLES = 8192  # a large table shows every kind of view without repeating a photograph
_CUT_PENALTY = 1e-3  # keeps a cut finite when a level at either end has no photographs


def fit_linear(
    kind: str, features: Features, targets: Targets, step: Callable[[int, int], None]
) -> list[Head]:
    """Fit a linear head for each fold, and a last one on all rows.

    The kind `lin` is ridge regression, and `ord` is cumulative logits that share one score (CORAL: Cao and
    others, 2020).
    """
    centres, spreads = features.moments(targets.masks)
    members, width = centres.shape
    scales = spreads * np.float32(np.sqrt(width))
    views = int(np.clip(_ENOUGH_SAMPLES // len(targets.levels), 1, features.views))
    weights, scaled = targets.weights / views, targets.scaled
    cut_count = len(targets.values) - 1 if kind == "ord" else 1
    in_memory = list(features.blocks(views)) if len(scaled) <= BLOCK else None
    # Subtracting a common centre first spares float32 the difference of two large sums.
    origin, offsets = centres[-1], centres - centres[-1]
    passes = 0

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        nonlocal passes
        slopes, cuts = np.split(flat.reshape(members, -1), [width], axis=1)
        kernels = (slopes / scales).astype(np.float32)
        total = (PENALTIES[kind] * np.sum(slopes**2) + _CUT_PENALTY * np.sum(cuts**2)) / 2
        by_slope, by_cut = PENALTIES[kind] * slopes, _CUT_PENALTY * cuts
        for rows, block in in_memory or features.blocks(views):
            block = block - origin
            logits = (block @ kernels.T - np.sum(offsets * kernels, axis=1))[..., None] - cuts
            losses, errors = (
                _ordinal(logits, targets.levels[rows]) if kind == "ord" else _squared(logits, scaled[rows])
            )
            total += np.sum(weights[rows, :, None] * losses)
            errors *= weights[rows, :, None]
            by_row = errors.sum(axis=2).T.astype(np.float32)
            by_slope += (by_row @ block - by_row.sum(axis=1, keepdims=True) * offsets) / scales
            by_cut -= errors.sum(axis=0)
        step(passes := min(passes + 1, MOST_STEPS - 1), MOST_STEPS)
        return total, np.hstack([by_slope, by_cut]).ravel()

    start = np.zeros(members * (width + cut_count))
    with one_thread():
        found = minimize(
            loss, start, jac=True, method="L-BFGS-B", options={"maxfun": MOST_STEPS, "ftol": 1e-6}
        )
    heads = []
    for fitted, centre, scale in zip(found.x.reshape(members, -1), centres, scales, strict=True):
        kernel, cuts = (fitted[:width] / scale)[:, None], fitted[width:]
        bias = -centre @ kernel
        heads.append(
            Head(kind, kernel, bias, cuts=cuts) if kind == "ord" else Head(kind, kernel, bias - cuts)
        )
    return heads


def _squared(logits: NDArray[Any], scaled: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    errors = logits - scaled[:, None, None]
    return errors**2 / 2, errors


def _ordinal(logits: NDArray[Any], levels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    above = levels[:, None, None] > np.arange(logits.shape[-1])
    return np.logaddexp(0, logits) - above * logits, sigmoid(logits) - above

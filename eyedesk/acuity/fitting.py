"""Fits every scheme in cross-validation, then the ensemble and the intervals on what each left out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.cache import cache_key
from eyedesk.acuity.dense_heads import fit_dense
from eyedesk.acuity.features import Features, Targets
from eyedesk.acuity.linear_heads import fit_linear
from eyedesk.acuity.schemes import ANSWER, ENSEMBLE, KINDS, PAPERS_KINDS, Blend, Head, fit_blend
from eyedesk.acuity.splits import NEVER_HELD_OUT
from eyedesk.models.folder import pack_arrays, unpack_arrays
from eyedesk.models.job import Progress
from eyedesk.models.metrics import conformal_radius


@dataclass(frozen=True)
class Fitted:
    """Holds all that is fitted on top of the backbones.

    `heads` has a scheme's head for each fold, and last the one to keep. `estimates` are out of fold.
    """

    heads: dict[str, list[Head]]
    blends: dict[str, Blend]
    estimates: dict[str, NDArray[np.float64]]
    radii: dict[str, float]


def fit(
    features: Mapping[str, Features], targets: Targets, folds: NDArray[np.intp], progress: Progress
) -> Fitted:
    """Fit every scheme's heads, then the ensemble and the intervals on their out-of-fold predictions."""
    scored = folds != NEVER_HELD_OUT
    heads, predictions = {}, {}
    for family, own in features.items():
        for kind in KINDS:
            heads[f"{family}-{kind}"] = _heads(family, kind, own, targets, progress)
            predictions[f"{family}-{kind}"] = np.zeros((len(folds), 2))
        for rows, block in own.blocks():
            for kind in KINDS:
                for fold, head in enumerate(heads[f"{family}-{kind}"][:-1]):
                    left_out = folds[rows] == fold
                    predictions[f"{family}-{kind}"][rows[left_out]] = head.predict(
                        block[left_out], targets.values
                    )

    truth = targets.values[targets.levels]

    def among(picked: NDArray[np.bool_]) -> dict[str, NDArray[np.float64]]:
        return {scheme: reading[picked] for scheme, reading in predictions.items()}

    # Each fold is scored with weights that were chosen without it.
    blended = np.zeros(len(folds))
    for fold in np.unique(folds[scored]):
        others = scored & (folds != fold)
        blend = fit_blend(among(others), truth[others], targets.values)
        blended[folds == fold] = blend.estimate(among(folds == fold), targets.values)
    estimates = {ENSEMBLE: blended[scored]} | {
        s: reading[scored, ANSWER] for s, reading in predictions.items()
    }
    blends = {ENSEMBLE: fit_blend(among(scored), truth[scored], targets.values)}
    radii = {
        scheme: min(conformal_radius(estimated - truth[scored]), float(np.ptp(targets.values)))
        for scheme, estimated in estimates.items()
    }
    return Fitted(heads, blends | {scheme: Blend({scheme: 1.0}) for scheme in heads}, estimates, radii)


def _heads(family: str, kind: str, features: Features, targets: Targets, progress: Progress) -> list[Head]:
    stage, members = f"Fitting {family}-{kind}", range(targets.masks.shape[1])
    shown = -1

    def step(done: int, most: int) -> None:
        nonlocal shown
        if (tenths := 10 * done // most) != shown:
            progress(stage, shown := tenths, 10)

    def make() -> bytes:
        fitted = (fit_dense if kind in PAPERS_KINDS else fit_linear)(kind, features, targets, step)
        return pack_arrays(
            {n: v for member in members for n, v in fitted[member].arrays(str(member)).items()}
        )

    photographs = [each.key for each in features.photographs]
    key = cache_key(kind, features.backbone_key, features.views, photographs, targets.key())
    arrays = unpack_arrays(features.store.get_or_compute(key, make))
    progress(stage, 10, 10)
    return [Head.from_arrays(kind, str(member), arrays) for member in members]

"""Chooses, fits and calibrates the model that a clinic would use. No held-out eye comes here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eyedesk.iol.learning.eyes import Eyes, Floats, fingerprints, matrix, rows_lost, take
from eyedesk.iol.learning.preparation import Training, folds, formula_errors
from eyedesk.iol.learning.served import Learned, Predictor, Spread
from eyedesk.models.conformal import conformal_radius
from eyedesk.models.levenberg_marquardt import LevenbergMarquardtRegressor
from eyedesk.models.training import Progress

FOLDS = 5


def _residual_model(training: Training, seed: int) -> Predictor:
    """What is left to learn is faint, so the networks are tiny. The cascade gives them a linear part."""
    eyes, formula = training.eyes, training.best_formula
    networks = LevenbergMarquardtRegressor(
        hidden_layer_sizes=(2,), activation="tansig", cascade=True, test_fraction=0, random_state=seed
    )
    residuals = formula_errors(eyes, training.constants)[formula]
    networks.fit(matrix(eyes, training.inputs), residuals, eyes["patient"])
    return Predictor(networks.ensemble_, training.inputs, formula, training.constants)


def _thesis_model(training: Training, seed: int) -> Predictor:
    """CS2_radbas, which the thesis chose."""
    networks = LevenbergMarquardtRegressor(
        hidden_layer_sizes=(3, 3), cascade=True, test_fraction=0, random_state=seed
    )
    inputs = training.thesis_inputs
    networks.fit(matrix(training.eyes, inputs), training.ideal_power, training.eyes["patient"])
    return Predictor(networks.ensemble_, inputs, None, training.constants)


CANDIDATES: dict[str, Callable[[Training, int], Predictor]] = {
    "The best formula with a learned residual": _residual_model,
    "The thesis's CS2_radbas": _thesis_model,
}


@dataclass(frozen=True)
class Fit:
    """`candidates` holds each one's mean absolute error in cross-validation."""

    training: Training
    outliers: list[int]  # rows
    learned: Learned
    candidates: dict[str, float]


def fit(eyes: Eyes, inputs: tuple[str, ...], seed: int, progress: Progress) -> Fit:
    """Every fold starts from the three-sigma rule, so its errors are like those of eyes yet to come."""
    fold_of_eye, stage = folds(eyes, FOLDS, seed), "Choosing and calibrating a model"
    lengths, parts = [], {name: list[Floats]() for name in CANDIDATES}
    for fold in range(FOLDS):
        progress(stage, fold, FOLDS + 1)
        training = Training.of(take(eyes, fold_of_eye != fold), inputs)
        unseen = training.range.within(take(eyes, fold_of_eye == fold))
        lengths.append(unseen["al"])
        for name, candidate in CANDIDATES.items():
            parts[name].append(unseen["postop_refraction"] - candidate(training, seed).refraction(unseen))
    sizes = {name: abs(np.concatenate(errors)) for name, errors in parts.items()}
    scores = {name: float(each.mean()) for name, each in sizes.items()}
    best = min(scores, key=scores.__getitem__)
    training, spread = Training.of(eyes, inputs), _spread(np.concatenate(lengths), sizes[best])
    learned = Learned(CANDIDATES[best](training, seed), training.range, spread, np.sort(fingerprints(eyes)))
    progress(stage, FOLDS + 1, FOLDS + 1)
    return Fit(training, rows_lost(eyes, training.eyes), learned, scores)


def _spread(lengths: Floats, sizes: Floats) -> Spread:
    """Cross-conformal (Vovk, 2015), on errors divided by their usual size at that axial length."""
    offsets, usual = lengths - lengths.mean(), sizes.mean() + 1e-9
    slope = offsets @ sizes / (offsets @ offsets + 1e-9)
    ends = np.array([lengths.min(), lengths.max()])
    scales = np.clip(1 + slope / usual * (ends - lengths.mean()), 0.7, 1.5)
    radius = conformal_radius(sizes / np.interp(lengths, ends, scales))
    return Spread(ends.tolist(), (radius * scales).tolist())

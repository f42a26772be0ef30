"""Sets patients aside for verification, then chooses, fits and calibrates a model on the others alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.iol.constants import optimise_constants
from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.learning.criteria import Cohort
from eyedesk.iol.learning.eyes import (
    THESIS_INPUTS,
    Eyes,
    Floats,
    TrainingRange,
    clinical_result,
    fingerprints,
    matrix,
    patients,
    rows_lost,
    take,
)
from eyedesk.iol.learning.served import Constants, IntervalRadius, LensModel, Predictor, ideal_power
from eyedesk.models.job import Progress
from eyedesk.models.levenberg_marquardt import LevenbergMarquardtRegressor
from eyedesk.models.metrics import conformal_radius
from eyedesk.models.splits import deal_folds

FEWEST_PATIENTS = 60

FOLDS = 5


def folds(eyes: Eyes, count: int, seed: int) -> NDArray[np.intp]:
    """Give each eye its fold, keeping a patient's eyes together and spreading short and long eyes evenly."""
    lengths = (eyes["al"] > 22).astype(int) + (eyes["al"] >= 24)
    return deal_folds(lengths, eyes["patient"], count, np.random.default_rng(seed))


def split(cohort: Cohort, seed: int) -> tuple[Eyes, Eyes]:
    """Split a cohort into 70% of the patients to select and train on, and 30% to verify on."""
    if (count := patients(cohort.eyes)) < FEWEST_PATIENTS:
        removed = "".join(f"\n{len(r.rows):,} removed: {r.criterion}" for r in cohort.exclusions if r.rows)
        raise InputError(
            f"{cohort.source}: learning needs at least {FEWEST_PATIENTS} patients who meet the criteria, and "
            f"there are {count}. `eyedesk iol optimise` can fit a formula's constant to fewer.{removed}"
        )
    held_out = folds(cohort.eyes, 10, seed) < 3
    return take(cohort.eyes, ~held_out), take(cohort.eyes, held_out)


def formula_errors(eyes: Eyes, constants: Constants) -> dict[str, Floats]:
    """Give each formula's prediction errors: the refraction achieved, less that predicted."""
    return {
        name: eyes["postop_refraction"] - FORMULAS[name].refraction(eyes, own, eyes["implanted"])
        for name, own in constants.items()
    }


@dataclass(frozen=True)
class TrainingSet:
    """Holds the training eyes, their range, and the formulas' constants optimised on them."""

    eyes: Eyes
    inputs: tuple[str, ...]
    range: TrainingRange
    constants: Constants
    best_formula: str

    @classmethod
    def of(cls, eyes: Eyes, inputs: tuple[str, ...]) -> Self:
        """Remove the outliers by the three-sigma rule, and optimise the formulas on the other eyes."""
        values = np.column_stack([matrix(eyes, inputs), clinical_result(eyes)])
        eyes = take(eyes, (abs(values - values.mean(axis=0)) <= 3 * values.std(axis=0) + 1e-9).all(axis=1))
        constants = {
            name: optimise_constants(formula, eyes, eyes["implanted"], eyes["postop_refraction"])
            for name, formula in FORMULAS.items()
            if not formula.after_laser and set(formula.measures) <= set(inputs)
        }
        errors = formula_errors(eyes, constants)
        best = min(errors, key=lambda name: float(abs(errors[name]).mean()))
        return cls(eyes, inputs, TrainingRange.of(eyes, inputs), constants, best)

    @property
    def thesis_inputs(self) -> tuple[str, ...]:
        """List those of the thesis's five inputs that these eyes have."""
        return tuple(name for name in THESIS_INPUTS if name in self.inputs)

    @property
    def ideal_power(self) -> Floats:
        """Give each eye's ideal power, which the thesis's models learn to predict."""
        return ideal_power(self.eyes, self.constants["srkt"])


def _residual_model(training: TrainingSet, seed: int) -> Predictor:
    """Fit networks to the best formula's errors.

    What is left to learn is faint, so the networks are tiny. The cascade gives them a linear part.
    """
    eyes, formula = training.eyes, training.best_formula
    networks = LevenbergMarquardtRegressor(
        hidden_layer_sizes=(2,), activation="tansig", cascade=True, test_fraction=0, random_state=seed
    )
    residuals = formula_errors(eyes, training.constants)[formula]
    networks.fit(matrix(eyes, training.inputs), residuals, eyes["patient"])
    return Predictor(networks.ensemble_, training.inputs, formula, training.constants)


def _thesis_model(training: TrainingSet, seed: int) -> Predictor:
    """Fit cS2_radbas, which the thesis chose."""
    networks = LevenbergMarquardtRegressor(
        hidden_layer_sizes=(3, 3), cascade=True, test_fraction=0, random_state=seed
    )
    inputs = training.thesis_inputs
    networks.fit(matrix(training.eyes, inputs), training.ideal_power, training.eyes["patient"])
    return Predictor(networks.ensemble_, inputs, None, training.constants)


CANDIDATES: dict[str, Callable[[TrainingSet, int], Predictor]] = {
    "The best formula with a learned residual": _residual_model,
    "The thesis's CS2_radbas": _thesis_model,
}


@dataclass(frozen=True)
class ModelSelection:
    """Holds the chosen model, and how it was chosen.

    `candidates` holds each one's mean absolute error in cross-validation.
    """

    training: TrainingSet
    outliers: list[int]  # rows
    lens_model: LensModel
    candidates: dict[str, float]


def fit(eyes: Eyes, inputs: tuple[str, ...], seed: int, progress: Progress) -> ModelSelection:
    """Choose a candidate by cross-validation, set its intervals, and fit it to all the eyes.

    Every fold starts from the three-sigma rule, so its errors are like those of eyes yet to come.
    """
    fold_of_eye, stage = folds(eyes, FOLDS, seed), "Choosing and calibrating a model"
    lengths, parts = [], {name: list[Floats]() for name in CANDIDATES}
    for fold in range(FOLDS):
        progress(stage, fold, FOLDS + 1)
        training = TrainingSet.of(take(eyes, fold_of_eye != fold), inputs)
        unseen = training.range.within(take(eyes, fold_of_eye == fold))
        lengths.append(unseen["al"])
        for name, candidate in CANDIDATES.items():
            parts[name].append(unseen["postop_refraction"] - candidate(training, seed).refraction(unseen))
    sizes = {name: abs(np.concatenate(errors)) for name, errors in parts.items()}
    scores = {name: float(each.mean()) for name, each in sizes.items()}
    best = min(scores, key=scores.__getitem__)
    training, interval = TrainingSet.of(eyes, inputs), _interval_radius(np.concatenate(lengths), sizes[best])
    lens_model = LensModel(
        CANDIDATES[best](training, seed), training.range, interval, np.sort(fingerprints(eyes))
    )
    progress(stage, FOLDS + 1, FOLDS + 1)
    return ModelSelection(training, rows_lost(eyes, training.eyes), lens_model, scores)


def _interval_radius(lengths: Floats, sizes: Floats) -> IntervalRadius:
    """Set cross-conformal intervals (Vovk, 2015), on errors divided by their usual size at that length."""
    offsets, usual = lengths - lengths.mean(), sizes.mean() + 1e-9
    slope = offsets @ sizes / (offsets @ offsets + 1e-9)
    ends = np.array([lengths.min(), lengths.max()])
    scales = np.clip(1 + slope / usual * (ends - lengths.mean()), 0.7, 1.5)
    radius = conformal_radius(sizes / np.interp(lengths, ends, scales))
    return IntervalRadius(ends.tolist(), (radius * scales).tolist())

"""From a cohort to training eyes: the split, the three-sigma rule and the formulas to beat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.iol.constants import optimise_constants
from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.learning.criteria import Cohort
from eyedesk.iol.learning.equations import ideal_power
from eyedesk.iol.learning.eyes import (
    THESIS_INPUTS,
    Eyes,
    Floats,
    TrainingRange,
    clinical_result,
    matrix,
    patients,
    take,
)
from eyedesk.iol.learning.served import Constants
from eyedesk.models.splits import deal_folds

FEWEST_PATIENTS = 60


def folds(eyes: Eyes, count: int, seed: int) -> NDArray[np.intp]:
    """By patient, with short and long eyes spread evenly."""
    lengths = (eyes["al"] > 22).astype(int) + (eyes["al"] >= 24)
    return deal_folds(lengths, eyes["patient"], count, np.random.default_rng(seed))


def split(cohort: Cohort, seed: int) -> tuple[Eyes, Eyes]:
    """70% of the patients to select and train on, and 30% to verify on."""
    if (count := patients(cohort.eyes)) < FEWEST_PATIENTS:
        removed = "".join(f"\n{len(r.rows):,} removed: {r.criterion}" for r in cohort.removals if r.rows)
        raise InputError(
            f"{cohort.source}: learning needs at least {FEWEST_PATIENTS} patients who meet the criteria, and "
            f"there are {count}. `eyedesk iol optimise` can fit a formula's constant to fewer.{removed}"
        )
    held_out = folds(cohort.eyes, 10, seed) < 3
    return take(cohort.eyes, ~held_out), take(cohort.eyes, held_out)


def formula_errors(eyes: Eyes, constants: Constants) -> dict[str, Floats]:
    """Each formula's prediction errors: the refraction achieved, less that predicted."""
    return {
        name: eyes["postop_refraction"] - FORMULAS[name].refraction(eyes, own, eyes["implanted"])
        for name, own in constants.items()
    }


@dataclass(frozen=True)
class Training:
    """Eyes to learn from, and what is fitted to them before any model is."""

    eyes: Eyes
    inputs: tuple[str, ...]
    range: TrainingRange
    constants: Constants
    best_formula: str

    @classmethod
    def of(cls, eyes: Eyes, inputs: tuple[str, ...]) -> "Training":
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
        return tuple(name for name in THESIS_INPUTS if name in self.inputs)

    @property
    def ideal_power(self) -> Floats:
        return ideal_power(self.eyes, self.constants["srkt"])

"""Fits a formula's constants to the refractions that a lens really gave."""

import numpy as np
from numpy.typing import ArrayLike

from eyedesk.errors import InputError
from eyedesk.iol.formulas import Columns, Formula

# With fewer eyes, three constants follow the noise; only the one that shifts the lens is then fitted.
EYES_FOR_THREE_CONSTANTS = 200

# Where the search starts. No lens is ever calculated from these.
_START = {"a_constant": 118.5, "pacd": 5.3, "sf": 1.5, "a0": 1.5, "a1": 0.4, "a2": 0.1}
_START |= {"castrop_c": 0.4, "castrop_h": 0.0, "castrop_r": 0.0}
_SHIFTS_THE_LENS = {"a_constant", "pacd", "sf", "a0", "castrop_h"}


def optimise_constants(
    formula: Formula, eyes: Columns, implanted: ArrayLike, achieved: ArrayLike, *, all_three: bool = False
) -> dict[str, float]:
    """Find the constants that make a formula's mean error zero, over the eyes that have all that it needs.

    Haigis's and Castrop's three are first fitted by least squares, given enough eyes or `all_three`.
    """
    from scipy.optimize import least_squares

    columns = np.array([implanted, achieved, *(eyes[name] for name in formula.measures)], float)
    powers, refractions, *measures = columns[:, np.isfinite(columns).all(axis=0)]
    if not len(powers):
        raise InputError(f"no eye has all that {formula.label} needs: {', '.join(formula.measures)}")
    complete = dict(zip(formula.measures, measures, strict=True))
    constants = {name: _START[name] for name in formula.constants}

    def fit(names: list[str], *, mean_only: bool) -> None:
        def errors(values: np.ndarray) -> np.ndarray:
            trial = constants | dict(zip(names, values, strict=True))
            each = refractions - formula.refraction(complete, trial, powers)
            return each.mean(keepdims=True) if mean_only else each

        found = least_squares(errors, [constants[name] for name in names], method="lm", xtol=1e-12)
        constants.update(zip(names, found.x.tolist(), strict=True))

    if len(constants) > 1 and (all_three or len(powers) >= EYES_FOR_THREE_CONSTANTS):
        fit(list(constants), mean_only=False)
    fit([name for name in constants if name in _SHIFTS_THE_LENS], mean_only=True)
    return constants

"""Prediction intervals by split conformal prediction (Lei and others, 2018)."""

import math

import numpy as np
from numpy.typing import ArrayLike

COVERAGE = 0.9


def conformal_radius(errors: ArrayLike, coverage: float = COVERAGE) -> float:
    """How far an interval must reach either way, given errors on rows that the model did not learn from.

    It is infinite when the rows are too few to promise that coverage.
    """
    sizes = np.sort(np.abs(np.asarray(errors, dtype=float)))
    rank = math.ceil(round((len(sizes) + 1) * coverage, 9))
    return float(sizes[rank - 1]) if rank <= len(sizes) else math.inf

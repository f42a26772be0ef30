"""Weighs the schemes by how they did on photographs that they had not learnt from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.heads import ANSWER, EXPECTED, family_of

_ROUNDS = 10
_WORTH_ANOTHER_BACKBONE = 0.95  # of the squared error; ResNet-18 nearly doubles a prediction's time
_MOST_STRETCH = 1.5

Readings = Mapping[str, NDArray[np.float64]]


@dataclass(frozen=True)
class Blend:
    """One scheme's own answer, or a weighted mean that is then stretched and shifted."""

    weights: dict[str, float]
    reading: int = ANSWER
    stretch: float = 1.0
    shift: float = 0.0

    def estimate(self, readings: Readings, values: NDArray[np.float64]) -> NDArray[np.float64]:
        mean = sum(weight * readings[scheme][:, self.reading] for scheme, weight in self.weights.items())
        return np.clip(self.stretch * mean + self.shift, values[0], values[-1])


def fit_blend(readings: Readings, truth: NDArray[np.float64], values: NDArray[np.float64]) -> Blend:
    """The first scheme's backbone is used alone, unless the other earns its time."""
    first = family_of(next(iter(readings)))
    alone, error_alone = _select({s: r for s, r in readings.items() if family_of(s) == first}, truth)
    together, error_together = _select(readings, truth)
    weights = together if error_together < _WORTH_ANOTHER_BACKBONE * error_alone else alone
    # A mean shrinks to the middle and would seldom call an end level, so the labels' spread is restored.
    mean = Blend(weights, EXPECTED).estimate(readings, values)
    stretch = float(np.clip(truth.std() / max(mean.std(), 1e-9), 1, _MOST_STRETCH))
    return Blend(weights, EXPECTED, stretch, float(truth.mean() - stretch * mean.mean()))


def _select(readings: Readings, truth: NDArray[np.float64]) -> tuple[dict[str, float], float]:
    """Greedy selection with replacement (Caruana and others, 2004), and its mean squared error."""
    errors = np.array([reading[:, EXPECTED] - truth for reading in readings.values()])
    counts: NDArray[Any] = np.zeros(len(errors))
    for _ in range(_ROUNDS):
        counts[np.argmin(np.mean((counts @ errors + errors) ** 2, axis=1))] += 1
    weights = {
        scheme: float(count) / _ROUNDS for scheme, count in zip(readings, counts, strict=True) if count
    }
    return weights, float(np.mean((counts @ errors / _ROUNDS) ** 2))

"""What every head learns from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.cache import key_of


@dataclass(frozen=True)
class Lesson:
    """A head is fitted once for each column of `masks`, on the rows that it picks; the last picks all."""

    places: NDArray[np.intp]
    values: NDArray[np.float64]
    masks: NDArray[np.bool_]
    balance: bool
    seed: int

    def key(self) -> str:
        return key_of(
            self.places.tobytes(), self.values.tobytes(), self.masks.tobytes(), self.balance, self.seed
        )

    @property
    def shares(self) -> NDArray[np.float32]:
        """Each label as a share of the way from the lowest level to the highest."""
        return ((self.values[self.places] - self.values[0]) / np.ptp(self.values)).astype(np.float32)

    @property
    def weights(self) -> NDArray[np.float32]:
        """Shaped as `masks`, with a mean of 1 where picked. A level a quarter as common counts twice."""
        counts = np.array([np.bincount(self.places, mask, len(self.values)) for mask in self.masks.T]).T
        weights = self.masks * np.maximum(counts[self.places], 1) ** (-0.5 if self.balance else 0)
        return (weights * self.masks.sum(axis=0) / weights.sum(axis=0)).astype(np.float32)

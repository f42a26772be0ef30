"""Transforms an LVQ network's inputs, and back again: by robust scaling, or into fixed-point bits."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

# A column stays nearly straight within this many median deviations of its median, and is logarithmic beyond.
STRAIGHT = 3.0
# The distance between the two values of a yes-or-no column, in standard deviations of a measured one.
STEP = 2.0


@dataclass(frozen=True)
class Scaling:
    """Puts columns of any unit and skew on one scale.

    That is `(asinh((x - centre) / width) - mean) / spread`, with x held within the range seen in training.
    """

    low: Floats
    high: Floats
    centre: Floats
    width: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def fitted(cls, rows: Floats, typical: Floats) -> Self:
        """Fit the range to `rows`, and the rest to `typical`, which may be a sample of them."""
        low, high = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
        middle = len(typical) // 2
        centre = np.sort(typical, axis=0)[middle].astype(float)
        deviations = np.sort(np.abs(typical - centre), axis=0)
        two_valued = ((typical == low) | (typical == high)).all(axis=0)
        width = np.where(deviations[middle] > 0, deviations[middle], deviations.mean(axis=0))
        width = STRAIGHT * np.where(two_valued | (width == 0), high - low, width)
        width[width == 0] = 1.0
        bent = np.arcsinh((typical - centre) / width)
        span = np.arcsinh((high - centre) / width) - np.arcsinh((low - centre) / width)
        # Standardising a rare yes would make it outweigh every other column.
        spread = np.where(two_valued | (deviations[-1] == 0), span / STEP, bent.std(axis=0))
        return cls(low, high, centre, width, bent.mean(axis=0), np.where(spread > 0, spread, 1.0))

    def __call__(self, rows: Floats) -> Floats:
        held = np.maximum(rows, self.low)
        np.minimum(held, self.high, out=held)
        held -= self.centre
        held /= self.width
        bent = np.arcsinh(held, dtype=np.float32)
        bent -= self.mean.astype(np.float32)
        bent /= self.spread.astype(np.float32)
        return bent

    def inverse(self, scaled: Floats) -> Floats:
        """Turn scaled rows back into the table's own units."""
        return np.clip(
            np.sinh(scaled * self.spread + self.mean) * self.width + self.centre, self.low, self.high
        )


def to_bits(rows: Floats, low: Floats, high: Floats, bits: int) -> Floats:
    """Give each column's bits, the highest first. A value past a bound is read as the bound."""
    share = (np.clip(rows, low, high) - low) / np.where(high > low, high - low, 1)
    levels = np.rint(share * (2**bits - 1)).astype(np.int64)
    return ((levels[..., None] >> np.arange(bits)[::-1]) & 1).reshape(len(rows), -1).astype(rows.dtype)


def from_bits(encoded: Floats, low: Floats, high: Floats, bits: int) -> Floats:
    """Turn bits back into numbers. A bit may lie between 0 and 1, as a prototype's do."""
    levels = encoded.reshape(len(encoded), len(low), bits) @ 2.0 ** np.arange(bits)[::-1]
    return low + levels / (2**bits - 1) * (high - low)

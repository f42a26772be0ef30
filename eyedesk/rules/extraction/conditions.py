"""Finds the one condition that best separates positive rows from negative ones."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from eyedesk.rules.extraction.bins import Bins, ChoiceBins, Condition
from eyedesk.rules.extraction.drafts import Bits, members, pack

# Histograms only propose a condition, which is then judged on every row, so a sample will do.
HISTOGRAM_ROWS = 1000
MAX_CACHED_COVERS = 4000


class ConditionFinder:
    """Proposes conditions from histograms of the bins, and finds the rows that they cover.

    `complexity_cost` is what a digit of a threshold or an `or unknown` must earn, in rows.
    """

    def __init__(self, bins: Bins, complexity_cost: float, random: np.random.Generator) -> None:
        self._codes, self._random, self._complexity_cost = bins.codes, random, complexity_cost
        self._sizes = [column.size for column in bins.columns]
        self._ordered = {at for at, c in enumerate(bins.columns) if isinstance(c, ChoiceBins) and c.ordered}
        self._shape = (len(self._sizes), max(self._sizes) + 1)
        offsets = np.arange(len(self._sizes)) * self._shape[1]
        cell_type = np.min_scalar_type(self._shape[0] * self._shape[1])
        self._cells = np.ascontiguousarray(bins.codes.T) + offsets.astype(cell_type)
        self._cut_costs = np.zeros((len(bins.numbers), self._shape[1] - 1))
        for costs, column in zip(self._cut_costs, bins.numbers, strict=True):
            costs[: len(column.cuts)] = [complexity_cost * cut.digits for cut in column.cuts]
        self._covers: dict[Condition, Bits] = {}
        self.everything = pack(np.ones(len(self._cells), dtype=np.bool_))

    def cover(self, conditions: tuple[Condition, ...]) -> Bits:
        """Returns the rows that meet all the conditions."""
        rows = self.everything
        for condition in conditions:
            if condition not in self._covers:
                if len(self._covers) >= MAX_CACHED_COVERS:
                    self._covers.clear()
                held = np.unpackbits(np.array([condition.bins], "<u8").view(np.uint8), bitorder="little")
                self._covers[condition] = pack(held.take(self._codes[condition.column]))
            rows = rows & self._covers[condition]
        return rows

    def complexity(self, condition: Condition) -> float:
        """Returns the cost, in rows, of the condition's digits and its `or unknown`."""
        column, bins = condition
        cost = self._complexity_cost * (bins & 1)
        if column < len(self._cut_costs) and (known := bins >> 1):
            last_below = known.bit_length() - 1 if known & 1 else (known & -known).bit_length() - 2
            cost += self._cut_costs[column, last_below]
        return cost

    def best(
        self, positives: Bits, negatives: Bits, *, negative_weight: float = 1.0, noise: float = 0.0
    ) -> Condition:
        """Returns the condition that covers the most positives less `negative_weight` times negatives.

        Each column's score is perturbed by about `noise` rows.
        """
        gains = self._histogram(positives) - negative_weight * self._histogram(negatives)
        gains[:, 0] -= self._complexity_cost
        numbers = len(self._cut_costs)
        running = gains[:numbers, 1:].cumsum(axis=1)
        below, above = running - self._cut_costs, running[:, -1:] - running - self._cut_costs
        scores = np.maximum(gains[:, 0], 0)
        scores[:numbers] += np.maximum(below, above).max(axis=1)
        scores[numbers:] += np.maximum(gains[numbers:, 1:], 0).sum(axis=1)
        column = int((scores + noise * self._random.gumbel(size=len(scores))).argmax())

        size = self._sizes[column]
        if column in self._ordered:
            known = _best_run(gains[column, 1 : size + 1].tolist())
        elif column >= numbers:
            known = _best_subset(gains[column, 1 : size + 1].tolist())
        elif below[column].max() >= above[column].max():
            known = (2 << int(below[column].argmax())) - 1
        else:
            known = (1 << size) - (2 << int(above[column].argmax()))
        return Condition(column, known << 1 | int(gains[column, 0] > 0))

    def _histogram(self, bits: Bits) -> NDArray[np.float64]:
        rows = members(bits)
        stride = len(rows) // HISTOGRAM_ROWS + 1
        sample = rows[self._random.integers(stride) :: stride] if stride > 1 else rows
        cells = self._cells.take(sample, axis=0).ravel()
        counts = np.bincount(cells, minlength=self._shape[0] * self._shape[1])
        return np.multiply(counts, stride, dtype=np.float64).reshape(self._shape)


def _best_run(gains: list[float]) -> int:
    """Returns the best unbroken run of bins. "Under a day or over a month" may fit, but makes no sense."""
    runs = combinations(range(len(gains) + 1), 2)
    start, stop = max([(0, 0), *runs], key=lambda run: sum(gains[run[0] : run[1]]))
    return (1 << stop) - (1 << start)


def _best_subset(gains: list[float]) -> int:
    """Returns the bins that gain more than they lose."""
    # Values with no evidence either way go with the greater number, which makes the shorter phrase.
    keep_ties = sum(gain > 0 for gain in gains) > sum(gain < 0 for gain in gains)
    return sum(1 << place for place, gain in enumerate(gains) if gain > 0 or (keep_ties and gain == 0))

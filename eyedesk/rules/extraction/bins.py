"""Discretises each column of a matrix into a few bins, and writes a choice of bins as comparisons."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import ceil, floor, inf, nextafter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eyedesk.rules.expression import Comparison
from eyedesk.rules.schema import Matrix, Schema, Variable

MAX_KNOWN_BINS = 63
HARD_ROW_EMPHASIS = 3
USUAL_DIGITS = 3
ENOUGH_CUTS = 8


@dataclass(frozen=True)
class Cut:
    """Splits numbers into `<= value` and `> value`, or `< value` and `>= value` if it `starts_upper`."""

    value: float
    starts_upper: bool

    @property
    def least_upper(self) -> float:
        """Gives the least number on the upper side."""
        return self.value if self.starts_upper else nextafter(self.value, inf)

    @property
    def digits(self) -> int:
        """Counts the threshold's significant digits."""
        return len(Decimal(repr(self.value)).normalize().as_tuple().digits)


def roundest(low: float, high: float) -> float:
    """Returns the most central number from `low` to `high` on the coarsest grid of ..., 10, 5, 1, 0.5, ..."""
    if low <= 0 <= high:
        return 0.0
    start, end = Decimal(repr(low)), Decimal(repr(high))
    step = Decimal(10) ** (max(abs(start), abs(end)).adjusted() + 1)
    while True:
        for grid in (step, step / 2):
            first, last = ceil(start / grid), floor(end / grid)
            if first <= last:
                return float((first + last) // 2 * grid)
        step /= 10


def candidate_cuts(numbers: Matrix, weights: NDArray[np.float64], most: int, kept: list[Cut]) -> list[Cut]:
    """Returns up to `most` rising thresholds, each as round as its place among the values allows.

    There is one in every gap between values or, with too many gaps, the `kept` ones and one between each pair
    of weighted quantiles.
    """
    finite = np.isfinite(numbers)
    values, places = np.unique(numbers[finite], return_inverse=True)
    quantiles = values
    if len(values) > most + 1:
        # A threshold lies just beside the heavy rows, so the values next to them share in their weight.
        mass = np.cumsum(np.convolve(np.bincount(places, weights[finite]), [1, 1, 1], mode="same"))
        # Some of the mass is spread evenly over the distinct values, lest a common one take every quantile.
        mass = 3 * mass / mass[-1] + np.linspace(0, 1, len(values))
        quantiles = np.unique(values[np.searchsorted(mass, np.linspace(0, mass[-1], most + 1 - len(kept)))])
    fresh = [
        Cut(value := roundest(low, high), starts_upper=value == high)
        for low, high in pairwise(quantiles.tolist())
    ]
    by_values_below = {int(np.searchsorted(values, cut.least_upper)): cut for cut in [*fresh, *kept]}
    cuts = [by_values_below[below] for below in sorted(by_values_below)]
    short = [cut for cut in cuts if cut.digits <= USUAL_DIGITS]
    return short if len(short) >= ENOUGH_CUTS else cuts


class Condition(NamedTuple):
    """Selects the rows in some bins of one column. Bit 0 of `bins` is unknown; bit 1 is the first bin."""

    column: int
    bins: int


@dataclass(frozen=True)
class NumberBins:
    """Bins a number by thresholds."""

    variable: Variable
    position: int
    cuts: list[Cut]

    @property
    def size(self) -> int:
        return len(self.cuts) + 1

    def digitize(self, known: Matrix) -> NDArray[np.intp]:
        return np.searchsorted([cut.least_upper for cut in self.cuts], known, side="right")

    def comparisons(self, chosen: list[int], if_unknown: bool | None) -> list[Comparison]:
        name, tests = self.variable.name, []
        if chosen[0] > 0:
            cut = self.cuts[chosen[0] - 1]
            tests.append(Comparison(name, ">=" if cut.starts_upper else ">", cut.value, if_unknown))
        if chosen[-1] < len(self.cuts):
            cut = self.cuts[chosen[-1]]
            tests.append(Comparison(name, "<" if cut.starts_upper else "<=", cut.value, if_unknown))
        return tests


@dataclass(frozen=True)
class ChoiceBins:
    """Gives a bin to each common value and one to all others, or one to each `ordered` value in order."""

    variable: Variable
    position: int
    bin_of_value: NDArray[np.intp]
    ordered: bool = False

    @property
    def size(self) -> int:
        return int(self.bin_of_value.max(initial=0)) + 1

    def digitize(self, known: Matrix) -> NDArray[np.intp]:
        return self.bin_of_value[known.astype(np.intp)]

    def comparisons(self, chosen: list[int], if_unknown: bool | None) -> list[Comparison]:
        held = dict(zip(self.variable.values, np.isin(self.bin_of_value, chosen), strict=True))
        inside = tuple(value for value in held if held[value])
        outside = tuple(value for value in held if not held[value])
        if len(inside) <= len(outside):
            return [Comparison(self.variable.name, "in", inside, if_unknown)]
        return [Comparison(self.variable.name, "not in", outside, if_unknown)]


@dataclass(frozen=True)
class MemberBins:
    """Bins one member of a set as lacked or held."""

    variable: Variable
    position: int
    member: str
    size: int = 2

    def digitize(self, known: Matrix) -> NDArray[np.intp]:
        return known.astype(np.intp)

    def comparisons(self, chosen: list[int], if_unknown: bool | None) -> list[Comparison]:
        return [Comparison(self.variable.name, "has" if chosen == [1] else "lacks", self.member, if_unknown)]


class Bins:
    """Holds the rows as bin numbers, in `codes`, with 0 for unknown. The columns of numbers come first.

    Thresholds lie closest together around the rows that are `hard`, and include those of `pilot_tests`.
    """

    def __init__(
        self,
        schema: Schema,
        matrix: Matrix,
        labels: NDArray[np.intp],
        hard: NDArray[np.intp] | None = None,
        pilot_tests: Sequence[Comparison] = (),
        ordered: Collection[str] = (),
    ) -> None:
        # A rare class tends to lie in a tail, where plain quantiles would offer no threshold.
        weights = 1 / np.sqrt(np.bincount(labels)[labels])
        if hard is not None and len(hard):
            weights[hard] += HARD_ROW_EMPHASIS * weights.sum() / len(hard)
        self.numbers: list[NumberBins] = []
        others: list[ChoiceBins | MemberBins] = []
        for variable in schema:
            position = schema.column(variable.name)
            if variable.kind == "number":
                kept = [
                    Cut(test.value, starts_upper=test.operator in ("<", ">="))
                    for test in dict.fromkeys(pilot_tests)
                    if test.variable == variable.name and isinstance(test.value, float)
                ][: MAX_KNOWN_BINS // 2]
                cuts = candidate_cuts(matrix[:, position], weights, MAX_KNOWN_BINS - 1, kept)
                self.numbers.append(NumberBins(variable, position, cuts))
            elif variable.name in ordered and len(variable.values) <= MAX_KNOWN_BINS:
                others.append(ChoiceBins(variable, position, np.arange(len(variable.values)), ordered=True))
            elif variable.kind == "choice":
                others.append(ChoiceBins(variable, position, _rank_values(variable, matrix[:, position])))
            else:
                others += [MemberBins(variable, position + at, v) for at, v in enumerate(variable.values)]
        self.columns: list[NumberBins | ChoiceBins | MemberBins] = [*self.numbers, *others]
        self.codes = np.zeros((len(self.columns), len(matrix)), dtype=np.uint8)
        for codes, column in zip(self.codes, self.columns, strict=True):
            cells = matrix[:, column.position].copy()
            known = ~np.isnan(cells)
            codes[known] = column.digitize(cells[known]) + 1

    def comparisons(self, conditions: tuple[Condition, ...]) -> tuple[Comparison, ...]:
        """Writes the conditions as comparisons, merging those on one column so that none implies another."""
        merged: dict[int, int] = {}
        for index, bins in conditions:
            merged[index] = merged.get(index, bins) & bins
        # The members of a set are unknown together, so one that must be known speaks for them all.
        must_be_known = {self.columns[index].variable.name for index, bins in merged.items() if not bins & 1}
        tests: list[Comparison] = []
        for index, bins in merged.items():
            column = self.columns[index]
            name = column.variable.name
            chosen = [place for place in range(column.size) if bins >> (place + 1) & 1]
            if not chosen:
                tests.append(Comparison(name, "is unknown"))
            elif len(chosen) < column.size:
                tests += column.comparisons(chosen, None if name in must_be_known else True)
            elif not bins & 1:
                tests.append(Comparison(name, "is known"))
        return tuple(tests)


def _rank_values(variable: Variable, cells: Matrix) -> NDArray[np.intp]:
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.intp), minlength=len(variable.values))
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks, MAX_KNOWN_BINS - 1)

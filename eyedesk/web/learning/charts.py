"""Lays out a column chart. Positions are percentages, so the chart stretches and its words do not."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_MOST_STEPS = 4
_MOST_LABELS = 4  # what fits on a phone
_FILLED = 0.76  # of each category's width


@dataclass(frozen=True)
class Series:
    """`style` is a class in learning.css. A value of None has no column."""

    name: str
    style: str
    values: Sequence[float | None]


@dataclass(frozen=True)
class Column:
    """Holds the place and size of one bar."""

    style: str
    title: str
    x: float
    y: float
    width: float
    height: float
    label: str


@dataclass(frozen=True)
class Chart:
    """Stacked, with the first series at the bottom, or side by side with each column's value on it."""

    description: str
    categories: Sequence[str]
    series: Sequence[Series]
    stacked: bool
    unit: str = ""

    @property
    def ticks(self) -> list[tuple[int, float]]:
        """Each round value on the scale, and how far down it lies."""
        combine = sum if self.stacked else max
        by_category = zip(*(series.values for series in self.series), strict=True)
        highest = max([1, *(combine([value or 0 for value in values]) for values in by_category)])
        steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
        step = next(step for step in steps if step * _MOST_STEPS >= highest)
        count = math.ceil(highest / step)
        return [(step * number, round(100 - 100 * number / count, 2)) for number in range(count + 1)]

    @property
    def labels(self) -> list[tuple[str, float]]:
        count = len(self.categories)
        every = math.ceil(count / _MOST_LABELS)
        return [(self.categories[i], round(100 * (i + 0.5) / count, 2)) for i in range(0, count, every)]

    @property
    def columns(self) -> Iterator[Column]:
        top, slot = self.ticks[-1][0], 100 / len(self.categories)
        width = slot * _FILLED / (1 if self.stacked else len(self.series))
        for position, category in enumerate(self.categories):
            x, floor = slot * (position + (1 - _FILLED) / 2), 100.0
            for series in self.series:
                value = series.values[position]
                height = 100 * (value or 0) / top
                if value or (value == 0 and not self.stacked):
                    label = f"{round(value, 1):g}{self.unit}"
                    title = f"{category}, {series.name}: {label}"
                    yield Column(
                        series.style, title, x, floor - height, width, height, "" if self.stacked else label
                    )
                if self.stacked:
                    floor -= height
                else:
                    x += width

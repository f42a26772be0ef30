"""Represents each rule as the region where it is true, in a space small enough to reason about exactly.

Rules tell only so many values of a matrix column apart: each value of a choice, each stretch between two
thresholds, a member held or not, and unknown. Those are the column's *cells*. An `and` of comparisons is true
on a *box*: some cells of each column. Sets of cells, and whole boxes, are the bits of Python integers.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from eyedesk.rules.expression import All, AnyOf, Comparison, Expression, alternatives, comparisons, negate
from eyedesk.rules.schema import Schema, Variable

Box = int
LACKS, HAS = 0, 1


def bits(number: int) -> Iterator[int]:
    """Yields the positions of the bits that are set, lowest first."""
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest


def _cut(test: Comparison) -> tuple[float, bool]:
    """Returns the threshold, and whether the threshold itself lies on the lower side."""
    return float(cast(float, test.value)), test.operator in ("<=", ">")


@dataclass(frozen=True, eq=False)
class Axis:
    """Divides one column into cells: the known ones in order, then unknown.

    `unknown`, `known` and `every` are sets of cells. `offset` is where the axis starts among the bits of a
    box.
    """

    variable: Variable
    member: str | None
    column: int
    cuts: tuple[tuple[float, bool], ...]
    offset: int

    @cached_property
    def size(self) -> int:
        """Counts the known cells, which also gives the position of the unknown one."""
        sizes = {"number": len(self.cuts) + 1, "choice": len(self.variable.values), "set": 2}
        return sizes[self.variable.kind]

    @cached_property
    def unknown(self) -> int:
        return 1 << self.size

    @cached_property
    def known(self) -> int:
        return self.unknown - 1

    @cached_property
    def every(self) -> int:
        return self.known | self.unknown

    @cached_property
    def edges(self) -> list[float]:
        """Lists the least number of each cell after the first."""
        return [math.nextafter(value, math.inf) if below else value for value, below in self.cuts]

    def cells(self, box: Box) -> int:
        """Returns the cells that the box allows on this axis."""
        return box >> self.offset & self.every

    def narrow(self, box: Box, cells: int) -> Box:
        """Returns the box restricted to these cells of this axis."""
        return box & ~((self.every & ~cells) << self.offset)

    def true_on(self, test: Comparison) -> int:
        """Returns the cells on which the comparison is true."""
        if test.operator in ("is unknown", "is known"):
            return self.unknown if test.operator == "is unknown" else self.known
        if isinstance(test.value, tuple):
            cells = sum(1 << self.variable.values.index(value) for value in set(test.value))
        elif isinstance(test.value, str):
            cells = 1 << HAS
        else:
            cells = self.known & -(2 << bisect_left(self.cuts, _cut(test)))
        if test.operator in ("not in", "lacks", "<", "<="):
            cells ^= self.known
        return cells | self.unknown if test.if_unknown else cells

    def values(self, cells: int) -> tuple[str, ...]:
        """Returns the values of a choice that are among these cells."""
        return tuple(self.variable.values[cell] for cell in bits(cells & self.known))

    def bounds(self, cells: int) -> list[Comparison]:
        """Returns the lower and then the upper bound of a number's known cells, where there is one."""
        known = cells & self.known
        first, last = next(bits(known)), known.bit_length() - 1
        lower = [self._above(first - 1)] if first else []
        return lower + ([cast(Comparison, negate(self._above(last)))] if last < len(self.cuts) else [])

    def _above(self, cut: int) -> Comparison:
        value, below = self.cuts[cut]
        return Comparison(self.variable.name, ">" if below else ">=", value)

    def expression(self, cells: int) -> Expression:
        """Returns an expression that is true on exactly these cells."""
        name, known = self.variable.name, cells & self.known
        if cells in (0, self.every):
            return All(()) if cells else AnyOf(())
        if known in (0, self.known):
            return Comparison(name, "is known" if known else "is unknown")
        if self.variable.kind == "number":
            runs = [self.bounds(run) for run in _runs(known)]
        elif self.variable.kind == "choice":
            runs = [[Comparison(name, "in", self.values(known))]]
        else:
            runs = [[Comparison(name, "has" if known >> HAS else "lacks", self.member)]]
        if_unknown = bool(cells & self.unknown) or None
        settled = ([replace(test, if_unknown=if_unknown) for test in run] for run in runs)
        return _joined(AnyOf, [_joined(All, run) for run in settled])

    def example(self, cell: int) -> float:
        """Returns a value that a matrix could hold in this cell."""
        if cell == self.size:
            return math.nan
        if self.variable.kind != "number":
            return cell
        bounds = {test.operator: cast(float, test.value) for test in self.bounds(1 << cell)}
        if ">=" in bounds or "<=" in bounds:
            return bounds.get(">=", bounds.get("<=", 0))
        if len(bounds) == 2:
            return bounds[">"] / 2 + bounds["<"] / 2
        if "<" in bounds:
            return min(bounds["<"] - 1, math.nextafter(bounds["<"], -math.inf))
        return max(bounds[">"] + 1, self.edges[-1]) if bounds else 0


def _joined(join: type[All | AnyOf], parts: Sequence[Expression]) -> Expression:
    return parts[0] if len(parts) == 1 else join(tuple(parts))


def _runs(cells: int) -> list[int]:
    """Splits the cells into stretches without a gap."""
    changes = list(bits(cells ^ cells << 1))
    return [(1 << stop) - (1 << start) for start, stop in zip(changes[::2], changes[1::2], strict=True)]


class Space:
    """Holds an axis for each column that the expressions test, in the schema's order."""

    def __init__(self, schema: Schema, expressions: Iterable[Expression]) -> None:
        self.schema = schema
        cuts: dict[tuple[str, str | None], set[tuple[float, bool]]] = defaultdict(set)
        for expression in expressions:
            for test in comparisons(expression):
                cuts[self._key(test)].update([_cut(test)] if test.operator[0] in "<>" else [])
        self._axes: dict[tuple[str, str | None], Axis] = {}
        offset = 2  # the lowest bit is set in every box, so that a box is true even where there are no axes
        for name, member in sorted(cuts, key=lambda key: schema.column(*key)):
            ordered = tuple(sorted(cuts[name, member]))
            axis = Axis(schema.variables[name], member, schema.column(name, member), ordered, offset)
            self._axes[name, member] = axis
            offset += axis.size + 2
        self.axes = list(self._axes.values())
        self.everything = 1 + sum(axis.every << axis.offset for axis in self.axes)
        # A spare bit follows each axis; adding `everything` to a box carries into it if the axis has a cell.
        self._by_carry = {axis.offset + axis.size + 1: axis for axis in self.axes}
        self.carries = sum(1 << position for position in self._by_carry)
        self._unknown_sets: dict[str, int] = defaultdict(int)
        for axis in self.axes:
            if axis.member is not None:
                self._unknown_sets[axis.variable.name] |= axis.unknown << axis.offset

    def _key(self, test: Comparison) -> tuple[str, str | None]:
        variable = self.schema.variables[test.variable]
        if variable.kind != "set":
            return variable.name, None
        return variable.name, test.value if isinstance(test.value, str) else variable.values[0]

    def axis(self, test: Comparison) -> Axis:
        """Returns the axis that the comparison tests."""
        return self._axes[self._key(test)]

    def boxes(self, expression: Expression) -> list[Box]:
        """Returns boxes whose union is where the expression is true; none if it never is."""
        boxes = []
        for tests in alternatives(expression):
            box = self.everything
            for test in tests:
                axis = self.axis(test)
                box = axis.narrow(box, axis.true_on(test))
            if self.possible(box):
                boxes.append(box)
        return list(dict.fromkeys(boxes))

    def possible(self, box: Box) -> Box:
        """Returns the box less any set that is only partly unknown, or 0 if no case lies in it."""
        for unknown in self._unknown_sets.values():
            if box & unknown != unknown:
                box &= ~unknown
        return box if (box + self.everything) & self.carries == self.carries else 0

    def touched(self, cells: int) -> list[Axis]:
        """Returns the axes on which any of these cells lie."""
        return [self._by_carry[position] for position in bits((cells + self.everything) & self.carries)]

    def restrictions(self, box: Box) -> dict[Axis, int]:
        """Returns the cells allowed on each axis that does not allow them all."""
        return {axis: axis.cells(box) for axis in self.touched(self.everything & ~box)}

    def example(self, box: Box) -> dict[str, float | str | list[str]]:
        """Returns a record in the box, with as much left unknown as can be."""
        row, box = self.schema.unknown(1)[0], self.possible(box)
        answered = [axis for axis in self.axes if not axis.cells(box) & axis.unknown]
        for axis in answered:
            row[self.schema.columns[axis.variable.name]] = LACKS
        for axis in answered:
            row[axis.column] = axis.example(next(bits(axis.cells(box))))
        return self.schema.record(row)

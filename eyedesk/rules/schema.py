"""Declares the variables that rules test, and how their values lie in a matrix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Variable:
    """Declares a number, one of several values (`choice`), or any number of them (`set`)."""

    name: str
    kind: Literal["number", "choice", "set"]
    values: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        """Counts the variable's columns in a matrix."""
        return len(self.values) if self.kind == "set" else 1


class Schema:
    """Lays variables out as the columns of a matrix with one row a case.

    A number is itself, a choice is the position of its value, and a set has a column of 0 or 1 for
    each value. NaN is unknown.
    """

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables = {variable.name: variable for variable in variables}
        self.columns: dict[str, slice] = {}
        self.width = 0
        for variable in self:
            self.columns[variable.name] = slice(self.width, self.width + variable.width)
            self.width += variable.width

    def __iter__(self) -> Iterator[Variable]:
        return iter(self.variables.values())

    def column(self, name: str, member: str | None = None) -> int:
        """Returns a variable's first column, or the column of one member of a set."""
        return self.columns[name].start + (0 if member is None else self.variables[name].values.index(member))

    def unknown(self, rows: int) -> Matrix:
        """Returns a matrix in which every value is unknown."""
        return np.full((rows, self.width), np.nan)

    def record(self, row: Matrix) -> dict[str, float | str | list[str]]:
        """Returns one row under its real names and values, with unknowns left out."""
        record: dict[str, float | str | list[str]] = {}
        for variable in self:
            cells = row[self.columns[variable.name]]
            if np.isnan(cells[0]):
                continue
            if variable.kind == "set":
                record[variable.name] = [v for v, held in zip(variable.values, cells, strict=True) if held]
            elif variable.kind == "choice":
                record[variable.name] = variable.values[int(cells[0])]
            else:
                record[variable.name] = float(cells[0])
        return record


def true_places(mask: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Returns the rows and columns where a mask is true, in a third of the time that `nonzero` takes."""
    return np.divmod(mask.ravel().nonzero()[0], mask.shape[1])

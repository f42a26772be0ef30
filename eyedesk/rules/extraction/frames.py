"""Turns arrays and pandas data frames into a schema and its matrix, without needing pandas."""

import sys
from collections import Counter
from collections.abc import Sequence
from numbers import Integral, Number
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from eyedesk.errors import InputError
from eyedesk.rules.rulefile import MAX_VALUES
from eyedesk.rules.schema import Matrix, Schema, Variable

Frame = Any
"""A two-dimensional array or a pandas DataFrame."""

MIN_IDENTIFIER_VALUES = 20


def as_frame(X: Any) -> Frame:
    """Return the input as a data frame or a two-dimensional array."""
    if issparse(X):
        raise TypeError("sparse data is not supported; convert it with X.toarray()")
    frame = X if _is_pandas(X) else np.asarray(X)
    if isinstance(X, list | tuple) and frame.dtype.kind == "U":
        frame = np.array(X, dtype=object)  # NumPy would turn the numbers among strings into strings.
    if frame.ndim != 2:
        raise InputError(f"X must be a table, not of shape {frame.shape}. Reshape your data.")
    if not frame.shape[1]:
        raise InputError(f"X has 0 feature(s) (shape={frame.shape}) while a minimum of 1 is required.")
    return frame


def column_names(frame: Frame, chosen: Sequence[str] | None) -> list[str]:
    """Name the columns as chosen, as the frame does, or as x0, x1 and so on."""
    own = frame.columns if _is_pandas(frame) else range(frame.shape[1])
    names = [f"x{n}" if isinstance(n, Integral) else str(n) for n in (own if chosen is None else chosen)]
    if len(names) != frame.shape[1]:
        raise InputError(f"there are {len(names)} feature names for {frame.shape[1]} columns")
    if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
        raise InputError(f"more than one column is called {repeated[0]!r}")
    return names


def take_rows(frame: Frame, rows: NDArray[np.intp]) -> Frame:
    """Select rows by position."""
    return frame.iloc[rows] if _is_pandas(frame) else frame[rows]


def take_cells(frame: Frame, donors: NDArray[np.intp]) -> Frame:
    """A frame of the same names and types, each cell copied from the row that `donors` gives for it."""
    if not _is_pandas(frame):
        return np.take_along_axis(frame, donors, axis=0)
    columns = [frame.iloc[rows, at].reset_index(drop=True) for at, rows in enumerate(donors.T)]
    return sys.modules["pandas"].concat(columns, axis=1).set_axis(frame.columns, axis=1)


def infer_schema(frame: Frame, names: list[str]) -> Schema:
    """A variable for each column that a rule could use, which dates and identifiers are not."""
    variables = (_variable(name, _column(frame, at)) for at, name in enumerate(names))
    return Schema(variable for variable in variables if variable)


def encode(frame: Frame, names: list[str], schema: Schema) -> Matrix:
    """The frame as the schema's matrix. A value that the schema lacks becomes unknown."""
    matrix = schema.unknown(len(frame))
    for at, name in enumerate(names):
        if variable := schema.variables.get(name):
            known, cells = _known_cells(_column(frame, at))
            if variable.kind == "number":
                matrix[known, schema.column(name)] = _numbers(name, cells)
            else:
                codes = {value: code for code, value in enumerate(variable.values)}
                matrix[known, schema.column(name)] = [codes.get(word, np.nan) for word in _words(cells)]
    return matrix


def _is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def _column(frame: Frame, position: int) -> Any:
    return frame.iloc[:, position] if _is_pandas(frame) else frame[:, position]


def _known_cells(column: Any) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    if _is_pandas(column):
        known = column.notna().to_numpy()
    elif column.dtype == object:
        blank = getattr(sys.modules.get("pandas"), "NA", None)
        known = np.array([c is not None and c is not blank and c == c for c in column], dtype=np.bool_)
    else:
        known = column == column
    return known, np.asarray(column[known])


def _variable(name: str, column: Any) -> Variable | None:
    _, cells = _known_cells(column)
    if cells.dtype.kind == "c":
        raise InputError(f"Complex data not supported, in column {name!r}")
    if column.dtype.kind in "Mm":
        return None
    types = set(map(type, cells)) if cells.dtype == object else {cells.dtype.type}
    if types and types <= {bool, np.bool_}:
        return Variable(name, "choice", ("False", "True"))
    if column.dtype.name != "category" and all(issubclass(kind, Number) for kind in types):
        return Variable(name, "number")
    values = sorted(set(_words(cells)))
    if not values or len(values) > np.clip(len(cells) / 2, MIN_IDENTIFIER_VALUES, MAX_VALUES):
        return None
    return Variable(name, "choice", tuple(values))


def _words(cells: NDArray[Any]) -> list[str]:
    # One missing value turns a column of integer codes into floats; 2.0 must still be the category 2.
    return [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in cells.tolist()]


def _numbers(name: str, cells: NDArray[Any]) -> Matrix:
    if cells.dtype == np.float32:
        # Widened directly, 0.3 would become 0.30000001 and fail the test `<= 0.3`.
        values, places = np.unique(cells, return_inverse=True)
        return values.astype(str).astype(np.float64)[places]
    try:
        return cells.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"column {name!r} held numbers when the rules were fitted: {error}") from error

"""Cases as mappings from names to values. An absent key, None or NaN is unknown; a set is a list."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from eyedesk.errors import InputError
from eyedesk.rules.parser import suggestion
from eyedesk.rules.schema import Matrix, Schema, Variable
from eyedesk.tabular.cells import is_null

Record = Mapping[str, Any]


def encode(schema: Schema, records: Iterable[Record]) -> Matrix:
    """The records as a matrix. Keys that are not variables are ignored."""
    rows = [[cell for v in schema for cell in cells(v, record.get(v.name))] for record in records]
    return np.array(rows, dtype=np.float64).reshape(len(rows), schema.width)


def cells(variable: Variable, value: object) -> list[float]:
    """What one value puts in its variable's columns."""
    if is_null(value):
        return [math.nan] * variable.width
    if variable.kind == "choice":
        return [_position(variable, value)]
    if variable.kind == "set":
        if not isinstance(value, list | tuple | set | frozenset):
            raise InputError(f"'{variable.name}' should be a list, not {value!r}")
        held = {_position(variable, member) for member in value}
        return [position in held for position in range(variable.width)]
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        with suppress(OverflowError):
            if math.isfinite(value):
                return [float(value)]
    raise InputError(f"'{variable.name}' should be a finite number, not {value!r}")


def _position(variable: Variable, value: object) -> int:
    if isinstance(value, str) and value in variable.values:
        return variable.values.index(value)
    raise InputError(
        f"{value!r} is not a value of '{variable.name}' ({', '.join(variable.values)})"
        + suggestion(str(value), variable.values)
    )

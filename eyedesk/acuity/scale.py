"""Defines what a model predicts: acuity's eleven levels, or any column's ordered levels."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.errors import InputError
from eyedesk.tabular.cells import parse_number, plain_word
from eyedesk.tabular.measures import parse_acuity

ACUITY_LEVELS = tuple(f"{tenths / 10:.1f}" for tenths in range(11))
NOTATIONS = ("decimal", "logmar")
MAX_LEVELS = 30

_NAMES_ACUITY = re.compile(r"acuity|logmar|snellen|(?<![a-z])(bc|uc|cd|ud)?va(?![a-z])", re.IGNORECASE)
_DECIMALS_OVER_ONE = (1.1, 1.2, 1.25, 1.33, 1.5, 1.6, 2)
_BEST_DECIMAL = 2.5


@dataclass(frozen=True)
class Scale:
    """Names what a model predicts, and its levels in order.

    Levels that are all numbers keep their spacing; any others count as 0, 1, 2 and so on.
    """

    target: str
    levels: tuple[str, ...]

    @classmethod
    def of(cls, target: str | None, levels: str | Sequence[object] | None, notation: str | None) -> "Scale":
        """Read a scale from a user's options.

        A column is taken for acuity only if its name or a notation says so.
        """
        if notation not in (None, *NOTATIONS):
            raise InputError(f"the notation must be {' or '.join(NOTATIONS)}")
        names_acuity = bool(notation or not target or _NAMES_ACUITY.search(target))
        if levels is None or not len(levels):
            if not names_acuity:
                raise InputError(
                    f"give the levels of '{target}' in order, such as --levels 0,1,2,3,4; "
                    "if it is an acuity, give --notation"
                )
            return ACUITY_SCALE
        typed = re.split(";" if ";" in levels else ",", levels) if isinstance(levels, str) else levels
        scale = cls((target or "acuity").strip(), tuple(str(level).strip() for level in typed))
        if not 2 <= len(scale._places) == len(scale.levels) <= MAX_LEVELS or not all(scale.levels):
            raise InputError(f"give from 2 to {MAX_LEVELS} different levels, separated by commas")
        if np.any(np.diff(scale.values) <= 0):
            raise InputError("give the levels from lowest to highest")
        is_acuity = names_acuity and np.array_equal(scale.values, ACUITY_SCALE.values)
        return ACUITY_SCALE if is_acuity else scale

    @property
    def is_acuity(self) -> bool:
        """Say whether this is decimal acuity, in its eleven levels."""
        return self == ACUITY_SCALE

    @property
    def title(self) -> str:
        """Name the scale for a reader."""
        return "decimal acuity" if self.is_acuity else self.target

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """Give the number that each level stands for."""
        try:
            return np.array([parse_number(level) for level in self.levels])
        except InputError:
            return np.arange(len(self.levels), dtype=float)

    def nearest(self, estimates: ArrayLike) -> NDArray[np.intp]:
        """Give the index of the level nearest to each estimate. A tie goes up."""
        halfway = (self.values[1:] + self.values[:-1]) / 2
        return np.searchsorted(halfway, np.asarray(estimates) + 1e-9)

    def index(self, label: str, notation: str = "decimal") -> int:
        """Give the index of a label's level. `notation` says what a plain number means in an acuity."""
        if self.is_acuity:
            return min(math.floor(_decimal_acuity(label, notation) * 10 + 0.5 + 1e-9), 10)
        if plain_word(label) not in self._places:
            raise InputError(f"'{label[:40]}' is not one of the levels {', '.join(self.levels)}")
        return self._places[plain_word(label)]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {plain_word(level): place for place, level in enumerate(self.levels)}


ACUITY_SCALE = Scale("acuity", ACUITY_LEVELS)


def plain_number(label: str) -> float | None:
    """Read a label as a number, or return None if it is something else, such as 6/12."""
    try:
        return parse_number(label)
    except InputError:
        return None


def _decimal_acuity(label: str, notation: str) -> float:
    # Whether `LP-` means light or none, it is the lowest level.
    acuity = parse_acuity(label.rstrip(" -"), "logmar" if notation == "logmar" else "decimal")
    if acuity > 20_000:
        raise InputError(
            f"'{label[:40]}' looks like a date that a spreadsheet made from an acuity such as 6/12"
        )
    if not 0 <= acuity <= _BEST_DECIMAL:
        raise InputError(f"'{label[:40]}' is outside decimal acuity's 0 to {_BEST_DECIMAL}")
    return acuity


def sign_of_logmar(numbers: Iterable[float]) -> str:
    """Say why plain numbers may be logMAR, in which 0 is normal sight and not blindness, or ''."""
    counts = Counter(round(number, 2) for number in numbers)
    for number in counts:
        if -0.3 <= number < 0 or (1 < number <= 3 and number not in _DECIMALS_OVER_ONE):
            return f"{number:g} is not on a decimal chart"
    low, high = (sum(n for number, n in counts.items() if (number > 0.35) is side) for side in (False, True))
    if counts[0] > 1.5 * counts[1] + 2 or low > 2 * high + 2:
        return "most of its numbers are near 0"
    return ""

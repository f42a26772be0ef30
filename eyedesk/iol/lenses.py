"""Describes a lens model, with its constants and the powers in which it is made."""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import FieldError, InputError
from eyedesk.iol.columns import CONSTANTS, IMPLANTED
from eyedesk.iol.formulas import FORMULAS
from eyedesk.tabular.cells import parse_number, simplify
from eyedesk.tabular.fields import Field, read_record

Run = tuple[float, float, float]  # the lowest power, the highest, and the step

MOST_RUNS = 20
MAX_NAME = 200
# Between formulas, in an ordinary eye. Published constants mostly agree within 0.5 D; a lost minus sign,
# which IOLCon's own file has had, makes 18 D.
_MOST_DISAGREEMENT = 3.0
_UNKNOWN_POWERS: tuple[Run, ...] = ((-10, 60, 0.5),)

NAME = Field("name", "Lens model")
POWERS = Field("powers", "Powers made", required=False, hint="Such as: 6 to 30 by 0.5; 31 to 35 by 1")
LENS_FIELDS = (NAME, *CONSTANTS, POWERS)


@dataclass(frozen=True)
class Lens:
    """Describes a lens model by its constants and the powers in which it is made.

    `source` says where the constants came from. `refusal` is why no power of it may be suggested.
    """

    model: str
    constants: Mapping[str, float]
    powers: tuple[Run, ...] = ()
    maker: str = ""
    source: str = "typed in"
    cautions: tuple[str, ...] = ()
    refusal: str = ""
    iolcon_id: str = ""

    @classmethod
    def read(cls, record: Mapping[str, Any]) -> Self:
        """Read a lens from the values of `LENS_FIELDS`, as typed. Raises `FieldError`."""
        values = read_record(LENS_FIELDS, record, strict=True)
        constants = {each.name: values[each.name] for each in CONSTANTS if values[each.name] is not None}
        problems = {
            name: f"is needed beside the other constants of {formula.label}"
            for formula in reversed(FORMULAS.values())
            for name in formula.constants
            if name not in constants and not constants.keys().isdisjoint(formula.constants)
        }
        if not constants:
            problems["a_constant"] = "give the constants of at least one formula; there is no default"
        if len(values["name"]) > MAX_NAME:
            problems["name"] = f"use at most {MAX_NAME} characters"
        try:
            powers = parse_powers(values["powers"] or "")
        except InputError as error:
            problems["powers"] = str(error)
        if problems:
            raise FieldError(**problems)
        lens = cls(values["name"], constants, powers)
        if lens.contradiction:
            raise FieldError(**{next(iter(constants)): lens.contradiction})
        return lens

    @property
    def name(self) -> str:
        """Give the maker and the model."""
        return f"{self.maker} {self.model}".strip()

    @cached_property
    def key(self) -> str:
        """Give a hash of everything about the lens, so that an old form can never pick up other constants."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    @property
    def powers_text(self) -> str:
        """Write the powers as `parse_powers` reads them."""
        return "; ".join(f"{low:g} to {high:g} by {step:g}" for low, high, step in self.powers)

    @cached_property
    def available(self) -> NDArray[np.float64]:
        """List the powers in rising order: those made or, if they are not known, every half dioptre."""
        runs = [
            low + step * np.arange(math.floor((high - low) / step + 1e-6) + 1)
            for low, high, step in self.powers or _UNKNOWN_POWERS
        ]
        return np.unique(np.concatenate(runs).round(3))

    @cached_property
    def typical_powers(self) -> dict[str, float]:
        """Give the power that each formula, by label, asks for in the kind of eye that this lens is for."""
        length = 31 - self.available.mean() / 3 if self.is_weak else 23.5
        eye = {"al": length, "k": 43.5, "acd": 3.1, "lt": 4.5}
        return {
            formula.label: float(formula.power(eye, self.constants, 0))
            for formula in FORMULAS.values()
            if not formula.after_laser and self.constants.keys() >= set(formula.constants)
        }

    @property
    def is_weak(self) -> bool:
        """Say whether the lens is made only in powers up to 10 D, for very long eyes."""
        return bool(self.powers) and max(high for _, high, _ in self.powers) <= 10

    @property
    def contradiction(self) -> str:
        """Say why these cannot all be one lens's constants, or ""."""
        powers = self.typical_powers
        if max(powers.values(), default=0) - min(powers.values(), default=0) <= _MOST_DISAGREEMENT:
            return ""
        each = ", ".join(f"{label} {power:.1f} D" for label, power in powers.items())
        return f"the constants contradict each other (in one ordinary eye: {each}); look for a wrong sign"

    def is_called(self, name: str) -> bool:
        """Say whether `name` is this lens's whole name. One more letter often means another lens."""
        return simplify(name) in (simplify(self.model), simplify(self.name))

    def with_estimates(self) -> Self:
        """Return the lens with the constants that it lacks, roughly converted from its A-constant."""
        if "a_constant" not in self.constants:
            return self
        estimates = estimated_constants(self.constants["a_constant"])
        if not (lacking := [name for name in estimates if name not in self.constants]):
            return self
        source = f"{self.source}; {', '.join(lacking)} estimated from the A-constant"
        return replace(self, constants={**estimates, **self.constants}, source=source)


def estimated_constants(a_constant: float) -> dict[str, float]:
    """Convert an A-constant roughly into the constants of Hoffer Q, Holladay 1 and Haigis."""
    return {
        "pacd": round(0.58357 * a_constant - 63.896, 3),
        "sf": round(0.5663 * a_constant - 65.60, 3),
        "a0": round(0.62467 * a_constant - 72.434, 3),
        "a1": 0.4,
        "a2": 0.1,
    }


def parse_powers(text: str) -> tuple[Run, ...]:
    """Read ranges of power written like `6 to 30 by 0.5; 31 to 35 by 1`."""
    parts = [part for part in re.split(r";|,\s", text) if part.strip()]
    found = [re.fullmatch(r"\s*(\S+) +to +(\S+) +by +(\S+)\s*", part, re.IGNORECASE) for part in parts]
    if not all(found):
        raise InputError("write them like 6 to 30 by 0.5; 31 to 35 by 1")
    return read_runs([match.groups() for match in found if match])


def read_runs(written: list[tuple[str, ...]]) -> tuple[Run, ...]:
    """Read and check ranges of power, each given as the texts of its lowest, its highest and its step."""
    if len(written) > MOST_RUNS:
        raise InputError(f"more than the limit of {MOST_RUNS} ranges of power")
    assert IMPLANTED.range
    runs = []
    for run in written:
        low, high, step = map(parse_number, run)
        if not IMPLANTED.range[0] <= low <= high <= IMPLANTED.range[1]:
            raise InputError(f"{low:g} to {high:g} is not a rising range within {IMPLANTED.allowed}")
        if not 0.01 <= step <= 5:
            raise InputError(f"a step of {step:g} is outside 0.01 to 5 D")
        runs.append((low, high, step))
    return tuple(runs)

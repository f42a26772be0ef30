"""The seven formulas. Each only says what an eye's `Optics` are, and those trace the light.

Eyes and constants are mappings from a column's name to a number, or to an array with one for each eye:
`al`, `acd` (from the epithelium) and `lt` in mm, and `k` in dioptres at a keratometer index of 1.3375.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.errors import InputError

Numbers = NDArray[np.float64] | float

AQUEOUS = 1336.0  # the refractive index of aqueous and vitreous, times 1000 mm
VERTEX = 12.0  # from the spectacles to the cornea

Columns = Mapping[str, Any]

K_TIMES_RADIUS = 337.5
SRKT_HIGHEST_CORNEA = 5.5

AT_THE_CUSP = "the eye is so long and steep that SRK/T is at its cusp"
NO_SUCH_POSITION = "with these values the formula puts the lens where none can sit"
NOT_AFTER_LASER = "this formula is not for eyes after laser surgery"
ONLY_AFTER_LASER = "this formula is only for eyes after myopic laser surgery"
FITS_NO_FORMULA = {
    "hyperopic_laser": "none of these formulas is for eyes after hyperopic laser surgery",
    "radial_keratotomy": "none of these formulas is for eyes after radial keratotomy",
    "keratoconus": "none of these formulas is for eyes with keratoconus",
    "other": "none of these formulas is for eyes after other corneal or refractive surgery",
}


@dataclass(frozen=True)
class Optics:
    """Models an eye as two thin lenses before a retina. Each part is one number, or one for each eye."""

    cornea: Numbers  # its power
    length: Numbers  # from the cornea to the retina
    position: Numbers  # from the cornea to the implant
    vertex: Numbers = VERTEX
    offset: Numbers = 0.0  # added to every refraction

    def power(self, target: Numbers) -> Numbers:
        """Give the implant's power that leaves the `target` refraction, at the spectacle plane."""
        spectacles = target - self.offset
        behind_cornea = self.cornea + _carried(spectacles, self.vertex / 1000)
        return AQUEOUS / (self.length - self.position) - _carried(behind_cornea, self.position / AQUEOUS)

    def refraction(self, power: Numbers) -> Numbers:
        """Give the refraction, at the spectacle plane, that an implant of this `power` leaves."""
        before_implant = AQUEOUS / (self.length - self.position) - power
        before_cornea = _carried(before_implant, -self.position / AQUEOUS) - self.cornea
        return _carried(before_cornea, -self.vertex / 1000) + self.offset


def _carried(vergence: Numbers, metres_in_air: Numbers) -> Numbers:
    """A vergence after the light has gone some way on, or back if the distance is negative."""
    return vergence / (1 - vergence * metres_in_air)


def _srkt_corneal_height(al: Numbers, k: Numbers) -> Numbers:
    radius = K_TIMES_RADIUS / k
    corrected = np.where(al <= 24.2, al, -3.446 + 1.716 * al - 0.0237 * al**2)
    width = -5.41 + 0.58412 * corrected + 0.098 * k
    return radius - np.sqrt(np.maximum(0, radius**2 - width**2 / 4))


def _srkt(al: Numbers, k: Numbers, a_constant: Numbers) -> Optics:
    """Retzlaff, Sanders and Kraff 1990, with its erratum. The corneal height is not capped."""
    position = _srkt_corneal_height(al, k) + (0.62467 * a_constant - 68.747) - 3.336
    return Optics(333 / K_TIMES_RADIUS * k, al + 0.65696 - 0.02029 * al, position)


def _hofferq(al: Numbers, k: Numbers, pacd: Numbers) -> Optics:
    """Hoffer 1993, with its errata: the length is limited in the chamber depth, and nowhere else."""
    limited = np.clip(al, 18.5, 31)
    sign, pivot = np.where(al <= 23, 1, -1), np.where(al <= 23, 28, 23.5)
    bend = 0.1 * sign * (23.5 - limited) ** 2 * np.tan(np.radians(0.1 * (pivot - limited) ** 2))
    depth = pacd + 0.3 * (limited - 23.5) + np.tan(np.radians(k)) ** 2 + bend - 0.99166
    return Optics(k, al, depth + 0.05)


def _holladay1(al: Numbers, k: Numbers, sf: Numbers) -> Optics:
    """Holladay and others 1988."""
    radius = K_TIMES_RADIUS / k
    dome = np.maximum(radius, 7)
    width = np.minimum(13.5, 12.5 * al / 23.45)
    return Optics(1000 / 3 / radius, al + 0.2, 0.56 + dome - np.sqrt(dome**2 - width**2 / 4) + sf)


def _haigis(al: Numbers, k: Numbers, acd: Numbers, a0: Numbers, a1: Numbers, a2: Numbers) -> Optics:
    """Haigis and others 2000."""
    return Optics(331.5 / K_TIMES_RADIUS * k, al, a0 + a1 * acd + a2 * al)


def _haigis_l(al: Numbers, k: Numbers, acd: Numbers, a0: Numbers, a1: Numbers, a2: Numbers) -> Optics:
    """Haigis 2008."""
    return Optics(-5.1625 * K_TIMES_RADIUS / k + 82.2603 - 0.35, al, a0 + a1 * acd + a2 * al)


def _shammas_pl(al: Numbers, k: Numbers, a_constant: Numbers) -> Optics:
    """Shammas and Shammas 2007."""
    return Optics((1.14 * k - 6.8) / 1.0125, 0.9 * al + 2.3, 0.5835 * a_constant - 64.40 + 0.05)


def _castrop(
    al: Numbers, k: Numbers, acd: Numbers, lt: Numbers,
    castrop_c: Numbers, castrop_h: Numbers, castrop_r: Numbers,
) -> Optics:  # fmt: skip
    """Langenbucher and others 2021. Its thick cornea is exactly a thin one at its principal planes."""
    radius = K_TIMES_RADIUS / k
    thickness, index = 0.5, 1.376
    front, back = 376 / radius, -40 / (radius * 6.4 / 7.77)
    reduced = thickness / index / 1000
    cornea = front + back - reduced * front * back
    first_plane = 1000 * reduced * back / cornea
    second_plane = thickness - AQUEOUS * reduced * front / cornea
    length = 1.23853 + 0.95855 * al - 0.05467 * lt
    position = acd + castrop_c * lt + castrop_h
    return Optics(cornea, length - second_plane, position - second_plane, VERTEX + first_plane, castrop_r)


@dataclass(frozen=True)
class Formula:
    """Calculates lens power by one published formula, from the `measures` and `constants` that it names."""

    name: str
    label: str
    measures: tuple[str, ...]
    constants: tuple[str, ...]
    _optics: Callable[..., Optics]
    after_laser: bool = False

    def optics(self, eyes: Columns, constants: Columns) -> Optics:
        """Work out each eye's optics. Raises `InputError` if a measure or a constant is not given."""
        given = {name: eyes.get(name) for name in self.measures}
        given |= {name: constants.get(name) for name in self.constants}
        if lacking := [name for name, values in given.items() if values is None]:
            raise InputError(f"{self.label} needs {', '.join(lacking)}")
        return self._optics(**{name: np.asarray(values, float) for name, values in given.items()})

    def power(self, eyes: Columns, constants: Columns, target: ArrayLike) -> NDArray[np.float64]:
        """Find the lens power that gives the `target` refraction. NaN in gives NaN out."""
        return np.asarray(self.optics(eyes, constants).power(np.asarray(target, float)))

    def refraction(self, eyes: Columns, constants: Columns, power: ArrayLike) -> NDArray[np.float64]:
        """Find the refraction that a lens of this `power` leaves. NaN in gives NaN out."""
        return np.asarray(self.optics(eyes, constants).refraction(np.asarray(power, float)))

    def unfit(self, eyes: Columns, constants: Columns | None = None) -> NDArray[np.object_]:
        """Say for each eye why this formula must not choose its lens, or "". A `history` is used if given."""
        al, k, history = np.broadcast_arrays(eyes["al"], eyes["k"], np.asarray(eyes.get("history", "")))
        reasons = np.full(al.shape, "", object)
        if constants is not None:
            optics = self.optics(eyes, constants)
            reasons[np.broadcast_to(optics.position > 0.7 * optics.length, al.shape)] = NO_SUCH_POSITION
        if self.name == "srkt":
            # The height can be no more than the radius, which in the steepest corneas is under the limit.
            height = _srkt_corneal_height(al, k)
            reasons[(height > SRKT_HIGHEST_CORNEA) | (height >= K_TIMES_RADIUS / k)] = AT_THE_CUSP
        if "history" in eyes:
            mismatch = {"none": ONLY_AFTER_LASER} if self.after_laser else {"myopic_laser": NOT_AFTER_LASER}
            for value, reason in (mismatch | FITS_NO_FORMULA).items():
                reasons[history == value] = reason
        return reasons


_HAIGIS = ("a0", "a1", "a2")
_CASTROP = ("castrop_c", "castrop_h", "castrop_r")

FORMULAS = {
    formula.name: formula
    for formula in (
        Formula("srkt", "SRK/T", ("al", "k"), ("a_constant",), _srkt),
        Formula("hofferq", "Hoffer Q", ("al", "k"), ("pacd",), _hofferq),
        Formula("holladay1", "Holladay 1", ("al", "k"), ("sf",), _holladay1),
        Formula("haigis", "Haigis", ("al", "k", "acd"), _HAIGIS, _haigis),
        Formula("castrop", "Castrop", ("al", "k", "acd", "lt"), _CASTROP, _castrop),
        Formula("haigis_l", "Haigis-L", ("al", "k", "acd"), _HAIGIS, _haigis_l, after_laser=True),
        Formula("shammas_pl", "Shammas-PL", ("al", "k"), ("a_constant",), _shammas_pl, after_laser=True),
    )
}

"""The thin-lens eye that every formula shares. Lengths are in mm, powers in dioptres."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64] | float

AQUEOUS = 1336.0  # the refractive index of aqueous and vitreous, times 1000 mm
VERTEX = 12.0  # from the spectacles to the cornea


@dataclass(frozen=True)
class Optics:
    """An eye as two thin lenses before a retina. Each part is one number, or one for each eye."""

    cornea: Numbers  # its power
    length: Numbers  # from the cornea to the retina
    position: Numbers  # from the cornea to the implant
    vertex: Numbers = VERTEX
    offset: Numbers = 0.0  # added to every refraction

    def power(self, target: Numbers) -> Numbers:
        """The implant that leaves the eye with the `target` refraction, at the spectacle plane."""
        spectacles = target - self.offset
        behind_cornea = self.cornea + _carried(spectacles, self.vertex / 1000)
        return AQUEOUS / (self.length - self.position) - _carried(behind_cornea, self.position / AQUEOUS)

    def refraction(self, power: Numbers) -> Numbers:
        """The refraction, at the spectacle plane, that an implant of this `power` leaves."""
        before_implant = AQUEOUS / (self.length - self.position) - power
        before_cornea = _carried(before_implant, -self.position / AQUEOUS) - self.cornea
        return _carried(before_cornea, -self.vertex / 1000) + self.offset


def _carried(vergence: Numbers, metres_in_air: Numbers) -> Numbers:
    """A vergence after the light has gone some way on, or back if the distance is negative."""
    return vergence / (1 - vergence * metres_in_air)

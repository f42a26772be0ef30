"""The thesis's equations, which turn a refraction into a lens power and back."""

from numpy.typing import ArrayLike

from eyedesk.iol.formulas import FORMULAS, Columns
from eyedesk.iol.learning.eyes import Floats
from eyedesk.iol.vergence import Optics

STEP = 0.5


def refraction_per_step(eyes: Columns, srkt_constants: Columns) -> Floats:
    """Equations 1 and 2: how much more myopic half a dioptre more lens would leave the eye."""
    optics = Optics(eyes["k"], eyes["al"], FORMULAS["srkt"].optics(eyes, srkt_constants).position)
    return optics.refraction(eyes["implanted"]) - optics.refraction(eyes["implanted"] + STEP)  # type: ignore[return-value]


def ideal_power(eyes: Columns, srkt_constants: Columns) -> Floats:
    """Equation 3: the lens that would have left no refraction."""
    return eyes["implanted"] + eyes["postop_refraction"] / refraction_per_step(eyes, srkt_constants) * STEP


def expected_refraction(eyes: Columns, srkt_constants: Columns, predicted_power: ArrayLike) -> Floats:
    """What the implanted lens should leave, if `predicted_power` would leave nothing.

    The postoperative refraction less this is equation 9, and so the usual prediction error.
    """
    return (predicted_power - eyes["implanted"]) / STEP * refraction_per_step(eyes, srkt_constants)

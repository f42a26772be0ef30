"""Lens implant power: published formulas, optimised constants, and a clinic's own learned model."""

from eyedesk.iol.constants import optimise_constants
from eyedesk.iol.eyes import Eye
from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.iolcon import read_iolcon
from eyedesk.iol.lenses import Lens
from eyedesk.iol.planning import plan

__all__ = ["FORMULAS", "Eye", "Lens", "optimise_constants", "plan", "read_iolcon"]

"""The risk that an eye will need a second laser treatment for myopia."""

from typing import TYPE_CHECKING

from eyedesk.lazy import on_first_use
from eyedesk.retreatment.contraindications import screen
from eyedesk.retreatment.predictor import Outlook, Predictor

if TYPE_CHECKING:
    from eyedesk.retreatment.training import train

__all__ = ["Outlook", "Predictor", "screen", "train"]

# Predicting must not load scikit-learn.
__getattr__ = on_first_use(__name__, train="training")

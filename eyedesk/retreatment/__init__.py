"""The risk that an eye will need a second laser treatment for myopia."""

from typing import TYPE_CHECKING, Any

from eyedesk.retreatment.contraindications import screen
from eyedesk.retreatment.predictor import Outlook, Predictor

if TYPE_CHECKING:
    from eyedesk.retreatment.training import train

__all__ = ["Outlook", "Predictor", "screen", "train"]


def __getattr__(name: str) -> Any:
    # Predicting must not load scikit-learn.
    if name != "train":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from eyedesk.retreatment.training import train

    return train

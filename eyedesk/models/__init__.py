"""Estimators, metrics and model folders. Knows nothing of eyes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eyedesk.models.ensemble import FoldEnsembleClassifier
    from eyedesk.models.levenberg_marquardt import LevenbergMarquardtRegressor
    from eyedesk.models.lvq import BitEncoder, LVQClassifier, LVQVotingClassifier

__all__ = [
    "BitEncoder",
    "FoldEnsembleClassifier",
    "LVQClassifier",
    "LVQVotingClassifier",
    "LevenbergMarquardtRegressor",
]
_HOMES = {
    "FoldEnsembleClassifier": "ensemble",
    "LevenbergMarquardtRegressor": "levenberg_marquardt",
    **dict.fromkeys(("BitEncoder", "LVQClassifier", "LVQVotingClassifier"), "lvq"),
}


def __getattr__(name: str) -> Any:
    # Imported on first use, because serving must not load scikit-learn or TensorFlow.
    if name not in _HOMES:
        raise AttributeError(f"module 'eyedesk.models' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

"""Estimators, metrics and model folders. Knows nothing of eyes."""

from typing import TYPE_CHECKING

from eyedesk.lazy import on_first_use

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
# Serving must not load scikit-learn or TensorFlow.
__getattr__ = on_first_use(
    __name__,
    FoldEnsembleClassifier="ensemble",
    LevenbergMarquardtRegressor="levenberg_marquardt",
    BitEncoder="lvq",
    LVQClassifier="lvq",
    LVQVotingClassifier="lvq",
)

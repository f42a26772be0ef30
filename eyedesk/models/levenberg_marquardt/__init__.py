"""Small networks trained by Levenberg-Marquardt. `network` alone predicts, and needs only NumPy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eyedesk.models.levenberg_marquardt.estimator import LevenbergMarquardtRegressor

__all__ = ["LevenbergMarquardtRegressor"]


def __getattr__(name: str) -> Any:
    # Imported on first use, because serving must not load scikit-learn.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from eyedesk.models.levenberg_marquardt.estimator import LevenbergMarquardtRegressor

    return LevenbergMarquardtRegressor

"""Small networks trained by Levenberg-Marquardt. `network` alone predicts, and needs only NumPy."""

from typing import TYPE_CHECKING

from eyedesk.lazy import on_first_use

if TYPE_CHECKING:
    from eyedesk.models.levenberg_marquardt.estimator import LevenbergMarquardtRegressor

__all__ = ["LevenbergMarquardtRegressor"]
# Serving must not load scikit-learn.
__getattr__ = on_first_use(__name__, LevenbergMarquardtRegressor="estimator")

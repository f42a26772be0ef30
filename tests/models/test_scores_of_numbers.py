import math

import numpy as np
import pytest
from sklearn import metrics as reference

from eyedesk.models.metrics import calibration, conformal_radius, error_scores, kappa

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(5, size=200)
ESTIMATE = TRUTH + RANDOM.normal(0.2, 1, 200)
CALLED = ESTIMATE.round().clip(0, 4).astype(int)


@pytest.mark.parametrize("weights", [None, "quadratic"])
def test_kappa_agrees_with_scikit_learn(weights):
    found = kappa(TRUTH, CALLED, quadratic=bool(weights))
    assert found.value == pytest.approx(reference.cohen_kappa_score(TRUTH, CALLED, weights=weights))
    assert found.low < found.value < found.high


def test_error_scores_agree_with_scikit_learn():
    found = error_scores(TRUTH, ESTIMATE)
    assert found.mean.value == pytest.approx(np.mean(ESTIMATE - TRUTH))
    assert found.sd.value == pytest.approx(np.std(ESTIMATE - TRUTH, ddof=1))
    for score, function in (
        (found.mean_absolute, reference.mean_absolute_error),
        (found.median_absolute, reference.median_absolute_error),
        (found.root_mean_squared, reference.root_mean_squared_error),
        (found.r2, reference.r2_score),
    ):
        assert score.value == pytest.approx(function(TRUTH, ESTIMATE))
    assert error_scores([], []).mean.value is None


def test_a_rare_events_calibration_has_bands_that_are_equally_full():
    risks = np.linspace(0, 0.05, 200)
    assert [band.observed.rows for band in calibration(TRUTH == 9, risks, by_quantile=True).bins] == [20] * 10


def test_a_conformal_interval_covers_what_it_promises():
    errors = np.random.default_rng(1).standard_t(3, (4000, 20))
    covered = [abs(row[0]) <= conformal_radius(row[1:]) for row in errors]
    assert np.mean(covered) == pytest.approx(0.9, abs=0.015)
    assert conformal_radius(np.ones(8)) == math.inf

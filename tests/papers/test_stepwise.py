import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from eyedesk.papers.stepwise import StepwiseRegressor


def test_it_passes_the_estimator_checks():
    # At the usual threshold, each of the checks' fits would remove some fifty terms, one at a time.
    check_estimator(StepwiseRegressor(threshold=0.9), on_skip=None)


def test_it_keeps_the_true_terms_and_the_inputs_of_their_products():
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 4))
    truth = 1 + 2 * X[:, 0] + X[:, 1] * X[:, 2]
    model = StepwiseRegressor(threshold=0.001).fit(X, truth + random.normal(0, 0.3, 500))
    assert model.terms_ == [(), (0,), (1,), (2,), (1, 2)]
    assert model.predict(X) == pytest.approx(truth, abs=0.2)


def test_a_term_that_depends_on_the_others_is_removed():
    random = np.random.default_rng(0)
    x = random.normal(size=100)
    model = StepwiseRegressor(threshold=0.001).fit(
        np.column_stack([x, 2 * x]), x + random.normal(0, 0.1, 100)
    )
    assert model.terms_ in ([(), (0,)], [(), (1,)])

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from eyedesk.models import metrics


def test_a_share_has_wilsons_interval():
    found = metrics.share([True] * 46 + [False] * 4)
    assert (found.value, found.low, found.high) == pytest.approx((0.92, 0.8116, 0.9685), abs=1e-4)
    assert (found.hits, found.rows) == (46, 50)


@pytest.mark.parametrize("hits", [[True] * 15 + [False] * 5, [True] * 20])
def test_repeating_each_patients_row_adds_no_certainty_to_a_share(hits):
    once = metrics.share(hits)
    repeated = metrics.share(np.repeat(hits, 5), groups=np.repeat(np.arange(20), 5))
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_the_bootstrap_resamples_patients_and_not_rows():
    values = np.random.default_rng(0).normal(size=200)
    repeated = metrics.mean(np.repeat(values, 9), groups=np.repeat(np.arange(200), 9))
    assert repeated.high - repeated.low == pytest.approx(2 * 1.96 * values.std() / np.sqrt(200), rel=0.1)


def test_auc_is_scikit_learns_even_with_ties():
    random = np.random.default_rng(1)
    positive = random.random(300) < 0.3
    scores = (positive + random.normal(size=300)).round()
    found = metrics.auc(positive, scores)
    assert found.value == pytest.approx(reference.roc_auc_score(positive, scores))
    assert found.low < found.value < found.high
    assert np.trapezoid(*np.array(metrics.roc_curve(positive, scores)).T[::-1]) == pytest.approx(found.value)


def test_scores_by_class_are_scikit_learns():
    random = np.random.default_rng(2)
    truth, called = random.choice(list("abcd"), (2, 200))
    found = metrics.per_class(truth, called, list("cab"))
    expected = reference.precision_recall_fscore_support(truth, called, labels=list("cab"))[:3]
    values = [[s.precision.value, s.recall.value, s.f1.value] for s in found.values()]
    assert np.transpose(values) == pytest.approx(np.array(expected))


def test_what_the_rows_cannot_give_is_undefined_and_not_zero():
    absent = metrics.per_class(["a", "a"], ["a", "a"], ["a", "b"])["b"]
    assert [absent.precision.value, absent.recall.value, absent.f1.value] == [None] * 3
    assert metrics.auc([True, True], [0.1, 0.9]).value is None
    assert metrics.auc([], []).value is None
    assert metrics.roc_curve([True, True], [0.1, 0.9]) == []


def test_a_perfect_score_on_few_rows_claims_no_interval():
    assert metrics.auc([False, False, True, True], [1, 2, 3, 4]) == metrics.Estimate(1.0, None, None, 4)


def test_calibration_compares_each_band_with_what_happened():
    found = metrics.calibration([False] * 9 + [True] * 6 + [False] * 5, [0.1] * 10 + [1.0] * 10)
    assert [band.predicted for band in found.bins] == pytest.approx([0.1, 1])
    assert [band.observed.value for band in found.bins] == [0.1, 0.5]
    assert (found.error, found.brier.value) == pytest.approx((0.25, 0.295))


def test_the_t_test_of_two_values_follows_the_cauchy_distribution():
    assert metrics.t_test([0, 2]) == pytest.approx(0.5)  # t = 1 on one degree of freedom
    assert metrics.t_test([1]) is metrics.t_test([2, 2]) is None


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(0, 4), st.integers(1, 3)), max_size=30)
)
def test_each_predictors_weighted_auc_is_scikit_learns_however_the_scores_tie(rows):
    positive, *scores, weights = map(np.array, zip((True, 2, 2, 1), (False, 1, 2, 1), *rows, strict=True))
    expected = [reference.roc_auc_score(positive, own, sample_weight=weights) for own in scores]
    assert metrics.auc_statistic(positive, np.array(scores))(weights.astype(float)) == pytest.approx(expected)

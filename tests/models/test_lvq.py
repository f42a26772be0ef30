import doctest
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_wine, make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from eyedesk.models import BitEncoder, LVQClassifier, LVQVotingClassifier
from eyedesk.models.folder import pack_arrays, unpack_arrays
from eyedesk.models.logistic import softmax
from eyedesk.models.lvq import classifier, encoder, paper_preset, voting
from eyedesk.models.lvq.bagging import calibrate, out_of_bag
from eyedesk.models.lvq.training import Stack, train_kohonen
from eyedesk.models.lvq.vote import NEAR, Vote

ESTIMATORS = {
    "generalized": LVQClassifier(),
    "local": LVQClassifier(relevance="local"),
    "whitened": LVQClassifier(whiten=True),
    "lvq1": LVQClassifier(rule="lvq1", max_epochs=5),
    "paired": LVQClassifier(rule="paired", max_epochs=5),
    "vote": LVQVotingClassifier(),
    "bits": BitEncoder(),
}


def rare_outcome(rows, seed, columns=8):
    """About 4% positive, by the first two columns. All are skewed and in wildly different units."""
    random = np.random.default_rng(seed)
    plain = random.normal(size=(rows, columns))
    happened = 1.5 * plain[:, 0] + plain[:, 1] + random.logistic(size=rows) > 4.5
    return np.exp(plain) * 10.0 ** (np.arange(columns) % 8 - 4), happened


@pytest.mark.parametrize("name", ESTIMATORS)
def test_scikit_learns_checks_pass(name):
    check_estimator(ESTIMATORS[name], on_skip=None)


def test_the_docstrings_examples_are_true():
    for module in (classifier, encoder, voting):
        failed, attempted = doctest.testmod(module)
        assert attempted and not failed


@pytest.mark.parametrize("name", [name for name in ESTIMATORS if name != "bits"])
def test_three_named_classes_are_learnt_from_a_raw_data_frame(name):
    table, numbers = load_wine(return_X_y=True, as_frame=True)
    wines = numbers.map({0: "barolo", 1: "grignolino", 2: "barbera"})
    estimator = ESTIMATORS[name].__sklearn_clone__().set_params(random_state=0)
    assert cross_val_score(estimator, table, wines).mean() > 0.92
    estimator.fit(table, wines)
    prototypes = pd.DataFrame(estimator.prototypes_, columns=estimator.feature_names_in_)
    assert (prototypes >= table.min()).all(axis=None) and (prototypes <= table.max()).all(axis=None)
    assert estimator.score(prototypes, estimator.prototype_labels_) > 0.9


@pytest.mark.parametrize(
    ("paired", "label", "expected"),
    [(False, 0, [0.5, 4]), (False, 1, [-0.5, 4]), (True, 0, [0, 4]), (True, 1, [-0.5, 2.5])],
)
def test_one_step_of_each_rule_is_as_published(paired, label, expected):
    stack = Stack(np.array([[[1.0]]]), np.arange(2)[:, None] == label)
    start = np.array([0.0, 4.0]).reshape(1, 2, 1, 1)
    moved, _ = train_kohonen(stack, start, paired=paired, rate=0.5, epochs=1, random=np.random.default_rng(0))
    assert moved.ravel().tolist() == expected


def test_a_row_takes_the_class_of_its_nearest_prototype():
    rows, labels = make_circles(300, noise=0.15, factor=0.4, random_state=0)
    network = LVQClassifier(relevance="local", scale=False, random_state=0).fit(rows, labels)
    distances = ((rows[:, None] - network.prototypes_) ** 2 * network.relevances_).sum(axis=2)
    assert (network.predict(rows) == network.prototype_labels_[distances.argmin(axis=1)]).all()


@pytest.mark.parametrize("columns", [4, 200])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("relevance", ["global", "local"])
def test_the_quick_margins_are_those_of_the_plain_distances(columns, classes, relevance):
    rows = np.random.default_rng(0).normal(size=(90, columns))
    design = LVQClassifier(relevance=relevance, steepness=1, max_epochs=3)
    vote = (
        LVQVotingClassifier(design, n_estimators=5, random_state=0).fit(rows, np.arange(90) % classes).vote_
    )
    (committee,) = vote.committees
    squares = (vote.scaled(rows)[:, None, None, None] - committee.prototypes) ** 2 * committee.relevances
    nearest = np.nansum(squares, axis=-1).min(axis=-1).transpose(1, 2, 0)
    other = np.stack([np.delete(nearest, own, axis=1).min(axis=1) for own in range(classes)], axis=1)
    assert vote.margins(rows) == pytest.approx((other - nearest) / (other + nearest + NEAR), abs=2e-3)


def test_a_light_ridge_finds_the_difference_of_two_alike_columns():
    random = np.random.default_rng(0)
    level, difference = random.normal(size=(2, 400))
    rows = np.column_stack([level, level + difference / 20, random.normal(size=(400, 6))])
    happened = difference + random.normal(size=400) / 2 > 1.2
    light, heavy, vote = (
        cross_val_score(LVQVotingClassifier(design, random_state=0), rows, happened, scoring="roc_auc").mean()
        for design in (*voting.DESIGNS[:2], None)
    )
    assert min(light, vote) > 0.85 > heavy


def test_relevances_find_the_columns_that_matter():
    rows, happened = rare_outcome(3000, 0)
    for estimator in (LVQClassifier(balanced=True, random_state=0), LVQVotingClassifier(random_state=0)):
        assert set(estimator.fit(rows, happened).feature_importances_.argsort()[-2:]) == {0, 1}
    even = LVQClassifier(relevance=None).fit(rows, happened).feature_importances_
    assert even == pytest.approx(np.full(8, 1 / 8))


@pytest.mark.parametrize("columns", [8, 300])
def test_the_vote_ranks_a_rare_outcome_and_is_calibrated_to_its_rate(columns):
    vote = LVQVotingClassifier(random_state=0).fit(*rare_outcome(3000, 0, columns))
    rows, happened = rare_outcome(6000, 1, columns)
    risks = vote.predict_proba(rows)[:, 1]
    best = roc_auc_score(happened, np.log(rows[:, :2]) @ [1.5, 1])
    assert roc_auc_score(happened, risks) > best - 0.04
    for band in (risks < 0.03, risks > 0.1):
        assert risks[band].mean() == pytest.approx(happened[band].mean(), rel=0.3, abs=0.004)
    assert vote.predict(rows)[happened].mean() > 0.7


def test_the_vote_finds_a_border_that_is_not_straight():
    rows, inner = make_circles((1500, 60), noise=0.15, factor=0.4, random_state=0)
    assert cross_val_score(LVQVotingClassifier(random_state=0), rows, inner, scoring="roc_auc").mean() > 0.97


def test_wide_noise_gives_no_confident_risks():
    random = np.random.default_rng(0)
    vote = LVQVotingClassifier(random_state=0).fit(random.normal(size=(600, 400)), np.arange(600) < 30)
    assert vote.predict_proba(random.normal(size=(500, 400)))[:, 1].max() < 0.2


def test_twins_do_not_vouch_for_each_other_when_grouped():
    random = np.random.default_rng(0)
    rows, happened = random.normal(size=(300, 6)).repeat(4, axis=0), np.arange(1200) < 100
    new = random.normal(size=(500, 6))
    grouped, apart = (
        LVQVotingClassifier(random_state=0).fit(rows, happened, groups=groups).predict_proba(new)[:, 1].std()
        for groups in (np.arange(1200) // 4, None)
    )
    assert grouped < apart / 2
    assert out_of_bag(np.array([[0]]), np.array([0, 0, 1]), np.arange(3)).tolist() == [[False, False, True]]


def test_calibration_is_logistic_regression_at_the_real_rate():
    rows, happened = rare_outcome(8000, 0)
    scores = np.log(rows[:, 0]) - np.log(rows[:, 0]).mean()
    expected = LogisticRegression(C=1e6).fit(scores[:, None], happened).predict_proba(scores[:, None])[:, 1]
    sample, both = happened | (np.arange(8000) % 3 == 0), np.stack([-scores, scores])
    slope, shifts = calibrate(both[:, sample], happened[sample].astype(int), np.bincount(happened))
    assert softmax(slope * both + shifts[:, None])[1] == pytest.approx(expected, abs=0.03)


def test_the_papers_preset_has_its_sizes_and_a_tie_goes_to_the_rare_class():
    rows, happened = rare_outcome(2378, 0, 13)
    labels = np.where(happened, "again", "fine")
    bits, vote = paper_preset(0).fit(rows, labels).named_steps.values()
    assert vote.prototypes_.shape == (8 * 78, 156)
    for subset in vote.estimators_samples_:
        assert (len(set(subset)), happened[subset].sum()) == (60, 30)
    votes = (vote.predict_members(encoded := bits.transform(rows)) == "again").sum(axis=1)
    assert 4 in votes
    assert ((vote.predict(encoded) == "again") == (votes >= 4)).all()


@given(arrays(float, (6, 3), elements=st.floats(-1e6, 1e6)))
def test_bits_give_a_value_back_to_within_half_a_step(rows):
    bits = BitEncoder().fit(rows)
    encoded = bits.transform(rows)
    assert set(encoded.ravel()) <= {0, 1}
    assert (np.abs(bits.inverse_transform(encoded) - rows) <= np.ptp(rows, axis=0) / 4095 / 2 + 1e-6).all()


def test_bits_are_named_and_do_not_wrap_beyond_the_bounds():
    bits = BitEncoder(n_bits=2).set_output(transform="pandas").fit(pd.DataFrame({"age": [20, 50]}))
    encoded = bits.transform(pd.DataFrame({"age": [-5, 40, 99]}))
    assert encoded.to_dict("list") == {"age_bit1": [0, 1, 1], "age_bit0": [0, 0, 1]}


@given(
    arrays(float, (12, 3), elements=st.sampled_from([0, 1, 1e-12, -3.5, 1e12])),
    st.lists(st.integers(0, 3), min_size=10, max_size=10),
)
def test_any_small_table_gives_probabilities(rows, labels):
    vote = LVQVotingClassifier(n_estimators=4, random_state=0).fit(rows, [0, 1, *labels])
    assert vote.predict_proba(rows * 1e3 - 1).sum(axis=1) == pytest.approx(np.ones(12))


@pytest.mark.parametrize(
    ("estimator", "named"),
    [
        (LVQClassifier(rule="lvq9"), "rule"),
        (LVQClassifier(prototypes_per_class=0), "prototypes_per_class"),
        (LVQClassifier(whiten=True, relevance="local"), "whiten"),
        (LVQClassifier(rule="lvq1", balanced=True), "balanced"),
        (LVQVotingClassifier(voting="loud"), "voting"),
        (LVQVotingClassifier(LogisticRegression()), "instance of LVQClassifier"),
        (BitEncoder(n_bits=64), "n_bits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_parameter_is_named(estimator, named):
    with pytest.raises(ValueError, match=named):
        estimator.fit([[0], [1]], [0, 1])


def test_a_members_design_can_be_searched():
    rows, inner = make_circles(200, noise=0.1, factor=0.4, random_state=0)
    vote = LVQVotingClassifier(LVQClassifier(max_epochs=5), n_estimators=6, random_state=0)
    search = GridSearchCV(vote, {"estimator__prototypes_per_class": np.array([1, 6])}).fit(rows, inner)
    assert search.best_params_ == {"estimator__prototypes_per_class": 6}


def test_a_vote_survives_as_arrays_and_needs_no_scikit_learn():
    rows, happened = rare_outcome(1000, 0)
    fitted = LVQVotingClassifier(random_state=0).fit(rows, happened)
    loaded = Vote.from_arrays(unpack_arrays(pack_arrays(fitted.vote_.arrays())))
    np.testing.assert_allclose(loaded.active.probabilities(rows), fitted.predict_proba(rows), atol=1e-6)
    program = "import sys, eyedesk.models.lvq.vote; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

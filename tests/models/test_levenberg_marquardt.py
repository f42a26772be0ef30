import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from eyedesk.models.levenberg_marquardt import LevenbergMarquardtRegressor, descent, estimator
from eyedesk.models.levenberg_marquardt.network import ACTIVATIONS, Network

networks = st.builds(
    Network,
    st.integers(1, 4),
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
    st.sampled_from(sorted(ACTIVATIONS)),
    st.booleans(),
)


def surface(rows, noise=0.1, seed=0):
    random = np.random.default_rng(seed)
    X = random.uniform([0, 100], [3, 200], (rows, 2))
    return X, 20 + np.sin(2 * X[:, 0]) + X[:, 0] * X[:, 1] / 300 + random.normal(0, noise, rows)


def linearised(network, cases=7):
    random = np.random.default_rng(0)
    weights, state = (
        network.initial_weights(random),
        network.state(random.uniform(-1, 1, (cases, network.inputs))),
    )
    sensitivities = network.sensitivities(weights, state, network.forward(weights, state))
    return (
        weights,
        state,
        sensitivities,
        network.jacobian(state, sensitivities, np.empty((network.size, cases))),
    )


def test_it_passes_the_estimator_checks():
    check_estimator(LevenbergMarquardtRegressor(n_networks=3, max_epochs=30), on_skip=None)


@pytest.mark.parametrize(
    ("name", "equation"),
    [
        ("radbas", lambda x: np.exp(-(x**2))),
        ("tansig", lambda x: 2 / (1 + np.exp(-2 * x)) - 1),
        ("logsig", lambda x: 1 / (1 + np.exp(-x))),
        ("purelin", lambda x: x),
    ],
    ids=["radbas", "tansig", "logsig", "purelin"],
)
def test_the_activations_are_the_thesis_equations(name, equation):
    x = np.linspace(-8, 8, 161)
    assert ACTIVATIONS[name].value(x) == pytest.approx(equation(x), abs=1e-6)


def test_a_cascade_also_links_every_earlier_layer():
    assert Network(5, (4, 3), "radbas", False).size == 4 * 6 + 3 * 5 + 4
    assert Network(5, (4, 3), "radbas", True).size == 4 * 6 + 3 * 10 + 13


def test_the_start_spreads_the_neurons_as_nguyen_and_widrow_do():
    network = Network(2, (9,), "tansig", False)
    first = network.layers[0].matrix(network.initial_weights(np.random.default_rng(0)))
    length = 0.7 * 3 * 2  # 0.7 of the square root of nine, over tanh's reach of 2
    assert np.linalg.norm(first[:, 1:], axis=1) == pytest.approx(length)
    assert np.abs(first[:, 0]) == pytest.approx(np.abs(np.linspace(-length, length, 9)))


@given(networks)
def test_the_jacobian_agrees_with_finite_differences(network):
    weights, state, _, jacobian = linearised(network)
    differences = [
        (network.forward(weights + nudge, state)[-1] - network.forward(weights - nudge, state)[-1]) / 2e-6
        for nudge in 1e-6 * np.eye(network.size)
    ]
    assert jacobian == pytest.approx(np.array(differences), abs=1e-4)


@given(networks, st.sampled_from([3, 700]))
def test_both_forms_of_the_step_solve_the_damped_normal_equations(network, cases):
    _, state, sensitivities, jacobian = linearised(network, cases)
    errors = np.cos(np.arange(cases))
    expected = np.linalg.solve(jacobian @ jacobian.T + 0.1 * np.eye(network.size), jacobian @ errors)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(descent, "_BLOCK_BYTES", 1)
        for form in (descent._by_weights, descent._by_cases):
            assert form(network, state, sensitivities, errors)(0.1) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("activation", ["radbas", "tansig", "logsig"])
@pytest.mark.parametrize("cascade", [False, True])
@pytest.mark.parametrize("sizes", [(6,), (4, 4), (4, 3, 3)], ids=["one", "two", "three"])
def test_it_learns_a_curved_surface_down_to_its_noise(activation, cascade, sizes):
    model = LevenbergMarquardtRegressor(
        hidden_layer_sizes=sizes, activation=activation, cascade=cascade, n_networks=5, random_state=0
    )
    X, truth = surface(500, noise=0, seed=1)
    assert np.std(model.fit(*surface(600)).predict(X) - truth) < 0.04


def test_without_noise_it_fits_closely():
    X, y = surface(300, noise=0)
    model = LevenbergMarquardtRegressor(hidden_layer_sizes=(8,), n_networks=3, random_state=0)
    assert np.std(model.fit(X, y).predict(X) - y) < 1e-3


def test_linear_layers_give_the_least_squares_line():
    X, y = surface(200)
    model = LevenbergMarquardtRegressor(activation="purelin", validation_fraction=0, test_fraction=0)
    design = np.column_stack([np.ones(200), X])
    line = design @ np.linalg.lstsq(design, y)[0]
    assert model.set_params(random_state=0).fit(X, y).predict(X) == pytest.approx(line, abs=1e-3)


def test_early_stopping_keeps_a_large_network_from_fitting_the_noise():
    (X, y), (new, truth) = surface(80, noise=0.8), surface(500, noise=0, seed=1)
    model = LevenbergMarquardtRegressor(hidden_layer_sizes=(15,), random_state=0)
    stopped = np.std(model.fit(X, y).predict(new) - truth)
    assert stopped < 0.7 * np.std(model.set_params(validation_fraction=0).fit(X, y).predict(new) - truth)


def test_the_answer_is_the_median_of_ten():
    X, y = surface(100)
    model = LevenbergMarquardtRegressor(random_state=0).fit(X, y)
    network, scaled = model.ensemble_.network, model.ensemble_.inputs.apply(X)
    assert [scaled.min(axis=0), scaled.max(axis=0)] == pytest.approx(np.array([[-1, -1], [1, 1]]))
    each = [network.forward(weights, network.state(scaled))[-1] for weights in model.ensemble_.weights]
    assert len(each) == 10
    assert model.predict(X) == pytest.approx(y.min() + (np.median(each, axis=0) + 1) / 2 * np.ptp(y))


def test_the_search_keeps_the_lowest_median_plus_deviation():
    X, y = surface(300)
    searched = LevenbergMarquardtRegressor(hidden_layer_sizes=((1, 4), (1, 3)), random_state=0).fit(X, y)
    scores, errors = searched.topology_scores_, searched.errors_["test"]
    assert list(scores) == [(1, 1), (1, 3), (4, 1), (4, 3)]
    assert searched.hidden_layer_sizes_ == min(scores, key=scores.get)
    assert searched.hidden_layer_sizes_[0] == 4
    assert min(scores.values()) == pytest.approx(np.median(errors) + np.std(errors, ddof=1))
    alone = LevenbergMarquardtRegressor(hidden_layer_sizes=searched.hidden_layer_sizes_, random_state=0)
    assert np.array_equal(alone.fit(X, y).predict(X), searched.predict(X))


def test_a_group_is_never_divided():
    groups = np.arange(200) // 2
    for subsets in LevenbergMarquardtRegressor()._divisions(200, groups, np.random.default_rng(0)):
        assert [len(set(groups[subset])) for subset in subsets] == [70, 15, 15]


def test_a_hundred_neurons_a_layer_can_be_trained():
    model = LevenbergMarquardtRegressor(hidden_layer_sizes=(100, 100, 100), n_networks=1, random_state=0)
    model.set_params(cascade=True, validation_fraction=0, max_epochs=15).fit(*surface(100))
    assert model.errors_["training"][0] < 1e-3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"activation": "relu"}, "must be one of radbas"),
        ({"hidden_layer_sizes": ()}, "at least one layer"),
        ({"hidden_layer_sizes": (3, 0)}, "must be >= 1"),
        ({"hidden_layer_sizes": ((2, 3),), "test_fraction": 0}, "needs a test subset"),
        ({"hidden_layer_sizes": (100, 100)}, "too large"),
    ],
)
def test_what_cannot_be_trained_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        LevenbergMarquardtRegressor(**settings).fit(*surface(2 * estimator.MOST_EQUATIONS))


def test_predicting_needs_only_numpy():
    code = "import eyedesk.models.levenberg_marquardt.network"
    code += "; import sys; print({'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"

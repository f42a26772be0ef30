"""Tunes the lens thesis's support vector, tree, boosted and Gaussian process models by Bayesian search."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import optuna
from numpy.typing import NDArray
from optuna.trial import BaseTrial, FixedTrial
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from eyedesk.iol.learning.eyes import Floats
from eyedesk.models.splits import deal_folds

MOST_TUNING_ROWS = 3000


def _support_vectors(trial: BaseTrial, seed: int) -> SVR:
    settings: dict[str, Any] = {
        "kernel": trial.suggest_categorical("kernel", ["linear", "rbf", "poly"]),
        "C": trial.suggest_float("box constraint", 1e-2, 1e2, log=True),
        "epsilon": trial.suggest_float("epsilon", 1e-3, 0.3, log=True),
    }
    if settings["kernel"] != "linear":
        settings["gamma"] = trial.suggest_float("kernel scale", 0.3, 30, log=True) ** -2
    if settings["kernel"] == "poly":
        settings |= {"degree": trial.suggest_int("order", 2, 4), "coef0": 1}
    # Some settings would take minutes to converge. Cut short, they score badly and are not chosen.
    return SVR(max_iter=100_000, **settings)


def _tree_size(trial: BaseTrial, most_leaves: int) -> dict[str, int]:
    return {
        "min_samples_leaf": trial.suggest_int("least in a leaf", 1, 100, log=True),
        "max_leaf_nodes": trial.suggest_int("most leaves", 2, most_leaves, log=True),
    }


def _tree(trial: BaseTrial, seed: int) -> DecisionTreeRegressor:
    return DecisionTreeRegressor(**_tree_size(trial, 1000), random_state=seed)


def _tree_ensemble(trial: BaseTrial, seed: int) -> GradientBoostingRegressor | RandomForestRegressor:
    settings: dict[str, Any] = {
        "n_estimators": trial.suggest_int("trees", 10, 300, log=True),
        "max_features": trial.suggest_float("share of inputs", 0.2, 1, step=0.2),
        **_tree_size(trial, 200),
    }
    if trial.suggest_categorical("method", ["boost", "bag"]) == "bag":
        return RandomForestRegressor(random_state=seed, **settings)
    rate = trial.suggest_float("learning rate", 0.01, 1, log=True)
    return GradientBoostingRegressor(learning_rate=rate, max_depth=None, random_state=seed, **settings)


def _gaussian_process(trial: BaseTrial, seed: int) -> GaussianProcessRegressor:
    scale = trial.suggest_float("kernel scale", 0.1, 100, log=True)
    covariances = {
        "squared exponential": kernels.RBF(scale),
        "exponential": kernels.Matern(scale, nu=0.5),
        "Matern 3/2": kernels.Matern(scale, nu=1.5),
        "Matern 5/2": kernels.Matern(scale, nu=2.5),
        "rational quadratic": kernels.RationalQuadratic(scale),
    }
    # A polynomial basis with a broad prior on its weights is the same as a polynomial kernel.
    bases = {
        "constant": kernels.ConstantKernel(),
        "linear": kernels.DotProduct(),
        "quadratic": kernels.DotProduct() ** 2,
    }
    kernel = covariances[trial.suggest_categorical("covariance", list(covariances))]
    kernel += bases[trial.suggest_categorical("basis", list(bases))]
    noise = trial.suggest_float("noise", 0.01, 1, log=True)
    return GaussianProcessRegressor(kernel, alpha=noise**2, optimizer=None)


@dataclass(frozen=True)
class Space:
    """Builds one kind of model from a trial's settings.

    A kernel method's cost grows faster than its rows, so past `most_rows` it learns from a sample.
    """

    build: Callable[[BaseTrial, int], Any]
    most_rows: int | None = None


SPACES = {
    "SVM": Space(_support_vectors, 5000),
    "BRDT": Space(_tree),
    "BRTE": Space(_tree_ensemble),
    "GPR": Space(_gaussian_process, 2000),
}


def tune(
    space: Space, rows: Floats, targets: Floats, patients: NDArray[np.intp], trials: int, seed: int
) -> tuple[Any, dict[str, Any]]:
    """Search for the settings that do best on 30% of these patients. Return a fitted model, and them."""
    random = np.random.default_rng(seed)
    sample = random.permutation(len(rows))[: space.most_rows]
    tuning = sample[:MOST_TUNING_ROWS]
    aside = deal_folds(np.zeros(len(tuning)), patients[tuning], 10, random) < 3
    training, validation = tuning[~aside], tuning[aside]

    def objective(trial: optuna.Trial) -> float:
        model = space.build(trial, seed).fit(rows[training], targets[training])
        return float(np.log(np.mean((model.predict(rows[validation]) - targets[validation]) ** 2) + 1e-12))

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    train_and_verify = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        train_and_verify.optimize(objective, n_trials=trials)
        best = space.build(FixedTrial(train_and_verify.best_params), seed)
        return best.fit(rows[sample], targets[sample]), train_and_verify.best_params

"""Offers the Levenberg-Marquardt ensemble as a scikit-learn estimator, with a search for its topology."""

from collections.abc import Iterable, Sequence
from itertools import product
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_consistent_length, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from eyedesk.models.levenberg_marquardt.descent import descend
from eyedesk.models.levenberg_marquardt.network import ACTIVATIONS, Ensemble, Floats, Network, Scaling
from eyedesk.models.threads import one_thread

MOST_EQUATIONS = 5000  # a step factorises a matrix of this order: 100 MB, and about a second
SUBSETS = ("training", "validation", "test")

Subsets = list[NDArray[np.intp]]


class LevenbergMarquardtRegressor(RegressorMixin, BaseEstimator):
    """Predicts the median of small networks, each trained by Levenberg-Marquardt from a Nguyen-Widrow start.

    After Šramka, "Artificial Neural Networks Application in Ophthalmology" (2019), whose values are the
    defaults. Inputs and target are scaled to [-1, 1]. Each of the `n_networks` divides the rows at random
    into training, validation and test subsets, and keeps the weights with the lowest validation error,
    stopping when that has not fallen, by the share `tol` of itself, for `patience` epochs.

    `activation` is radbas, tansig, logsig or purelin. With `cascade`, each layer reads the inputs and every
    earlier layer. An entry of `hidden_layer_sizes` is a number of neurons, or several numbers to try, as in
    `(range(1, 101),)`. Every combination is trained, and the one with the lowest median plus standard
    deviation of its networks' test errors is kept.

    After `fit`: `hidden_layer_sizes_`; `topology_scores_`, that sum for each combination; `errors_`, each
    network's mean squared error on each subset, on the target's [-1, 1] scale; `epochs_`, the epoch that
    each network kept; and `ensemble_`, which predicts with NumPy alone.
    """

    def __init__(
        self,
        *,
        hidden_layer_sizes: Sequence[int | Sequence[int]] = (6,),
        activation: str = "radbas",
        cascade: bool = False,
        n_networks: int = 10,
        validation_fraction: float = 0.15,
        test_fraction: float = 0.15,
        patience: int = 20,
        tol: float = 0.005,
        max_epochs: int = 1000,
        random_state: int | None = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.cascade = cascade
        self.n_networks = n_networks
        self.validation_fraction = validation_fraction
        self.test_fraction = test_fraction
        self.patience = patience
        self.tol = tol
        self.max_epochs = max_epochs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train the networks of every topology, and keep the best.

        Rows of one group, such as a patient's, stay in the same subset.
        """
        choices = self._checked_choices()
        rows, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        check_consistent_length(rows, groups)
        seed = check_random_state(self.random_state).randint(2**31)
        divisions = self._divisions(len(rows), groups, np.random.default_rng(seed))
        self.check_size(self.n_features_in_, len(rows))
        if max(map(len, choices)) > 1 and not all(len(test) for _, _, test in divisions):
            raise ValueError("choosing a topology needs a test subset: give more rows, or a test_fraction")
        inputs, target = Scaling.of(rows), Scaling.of(targets.astype(np.float64))
        # Single precision nearly halves the time, and on scaled values its error is far below any noise.
        rows, targets = inputs.apply(rows).astype(np.float32), target.apply(targets).astype(np.float32)

        self.topology_scores_: dict[tuple[int, ...], float] = {}
        lowest = np.nan
        # Threads cost more than they save on matrices this small, and would make the result vary.
        with one_thread():
            for sizes in product(*choices):
                network = Network(self.n_features_in_, sizes, self.activation, self.cascade)
                weights, errors, epochs = self._train(network, rows, targets, divisions, seed)
                score = float(np.median(errors["test"]) + np.std(errors["test"], ddof=self.n_networks > 1))
                if not self.topology_scores_ or score < lowest:
                    self.ensemble_, lowest = Ensemble(network, weights, inputs, target), score
                    self.hidden_layer_sizes_, self.errors_, self.epochs_ = sizes, errors, epochs
                self.topology_scores_[sizes] = score
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Give the median of the networks' predictions."""
        check_is_fitted(self)
        return self.ensemble_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def check_size(self, inputs: int, rows: int) -> None:
        """Refuse a topology that is too large for a table of this shape, before any is trained."""
        largest = [max(layer) for layer in self._checked_choices()]
        weights = Network(inputs, largest, self.activation, self.cascade).size
        training = round(rows * (1 - self.validation_fraction - self.test_fraction))
        if min(weights, training) > MOST_EQUATIONS:
            raise ValueError(
                f"{weights:,} weights on {training:,} training rows is too large for Levenberg-Marquardt: "
                f"one of the two must be at most {MOST_EQUATIONS:,}"
            )

    def _checked_choices(self) -> list[list[int]]:
        for name in ("n_networks", "patience", "max_epochs"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        for name in ("validation_fraction", "test_fraction", "tol"):
            check_scalar(getattr(self, name), name, Real, min_val=0, max_val=0.45)
        if self.activation not in ACTIVATIONS:
            raise ValueError(f"activation must be one of {', '.join(ACTIVATIONS)}, not {self.activation!r}")
        choices = [_listed(layer) for layer in _listed(self.hidden_layer_sizes)]
        if not choices or not all(choices):
            raise ValueError("hidden_layer_sizes needs at least one layer, and a size for each")
        name = "a size in hidden_layer_sizes"
        return [[int(check_scalar(size, name, Integral, min_val=1)) for size in layer] for layer in choices]

    def _divisions(self, rows: int, groups: ArrayLike | None, random: np.random.Generator) -> list[Subsets]:
        """For each network, the rows of each of `SUBSETS`."""
        owners = np.arange(rows) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
        count = int(owners.max()) + 1
        validation, test = int(self.validation_fraction * count), int(self.test_fraction * count)
        places = np.repeat([0, 1, 2], [count - validation - test, validation, test])
        dealt = (random.permutation(places)[owners] for _ in range(self.n_networks))
        return [[np.flatnonzero(subsets == place) for place in range(3)] for subsets in dealt]

    def _train(
        self, network: Network, rows: Floats, targets: Floats, divisions: list[Subsets], seed: int
    ) -> tuple[Floats, dict[str, Floats], NDArray[np.intp]]:
        # Seeded by the topology, so that its networks are the same whatever else is searched.
        random, state = np.random.default_rng([seed, *network.hidden]), network.state(rows)
        limits: dict[str, Any] = {"patience": self.patience, "tol": self.tol, "max_epochs": self.max_epochs}
        descents, errors = [], []
        for subsets in divisions:
            used = np.concatenate(subsets[:2])
            start = network.initial_weights(random).astype(rows.dtype)
            descents.append(descend(network, start, rows[used], targets[used], len(subsets[0]), **limits))
            squares = (targets - network.forward(descents[-1].weights, state)[-1]) ** 2
            errors.append([squares[subset].mean() if len(subset) else np.nan for subset in subsets])
        weights, epochs = map(np.array, zip(*descents, strict=True))
        return weights.astype(float), dict(zip(SUBSETS, np.array(errors, float).T, strict=True)), epochs


def _listed(one_or_many: Any) -> list[Any]:
    return list(one_or_many) if isinstance(one_or_many, Iterable) else [one_or_many]

"""A sigmoid network with one hidden layer, trained by plain backpropagation."""

from functools import cache
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

# By way of this module, which configures TensorFlow before it loads.
from eyedesk.models.network import keras, tf

Floats = NDArray[np.float64]
StoppedBy = Literal["tolerance", "plateau", "epochs"]

# XLA compiles once for each shape, so tables are padded to a multiple of this many rows.
_PADDED_ROWS = 512


class BackpropagationClassifier(ClassifierMixin, BaseEstimator):
    """Classifies with one layer of hidden sigmoid units, by gradient descent on each row's squared error.

    After "Neural Networks and Decision Trees for Eye Diseases Diagnosis", whose values are the defaults.
    Training stops when every output for every row is within `tolerance` of its target; when at least
    `enough_accuracy` of the rows are right and that has not improved for `patience` epochs; or after
    `max_epochs`. `stopped_by_` says which.
    """

    def __init__(
        self,
        *,
        hidden_units: int = 9,
        learning_rate: float = 0.5,
        tolerance: float = 0.2,
        max_epochs: int = 500,
        enough_accuracy: float = 0.98,
        patience: int = 10,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.learning_rate = learning_rate
        self.tolerance = tolerance
        self.max_epochs = max_epochs
        self.enough_accuracy = enough_accuracy
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on rows `X` with labels `y`, one row at a time in shuffled order."""
        for name in ("hidden_units", "max_epochs", "patience"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        for name in ("learning_rate", "tolerance", "enough_accuracy"):
            check_scalar(getattr(self, name), name, Real, min_val=0)
        rows, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        targets = np.eye(len(self.classes_))[labels]
        random, network = check_random_state(self.random_state), self._network()
        weights = [random.uniform(-0.5, 0.5, shape) for shape in network.shapes]

        self.accuracy_curve_: list[float] = []
        stopped_by = None
        while stopped_by is None:
            order = random.permutation(len(rows))
            weights, outputs = network.epoch(weights, rows[order], targets[order], self.learning_rate)
            self.accuracy_curve_.append(float(np.mean(outputs.argmax(axis=1) == labels[order])))
            stopped_by = self._reason_to_stop(np.abs(outputs - targets[order]).max())
        self.stopped_by_: StoppedBy = stopped_by
        self.weights_, self.n_iter_ = [np.array(weight) for weight in weights], len(self.accuracy_curve_)
        return self

    def _reason_to_stop(self, largest_error: float) -> StoppedBy | None:
        curve = self.accuracy_curve_
        if largest_error <= self.tolerance:
            return "tolerance"
        if curve[-1] >= self.enough_accuracy and len(curve) - 1 - np.argmax(curve) >= self.patience:
            return "plateau"
        return "epochs" if len(curve) >= self.max_epochs else None

    def _network(self) -> "_SigmoidNetwork":
        return _shared_network(self.n_features_in_, int(self.hidden_units), len(self.classes_))

    def activations(self, X: ArrayLike) -> Floats:
        """Give each class's output unit, from 0 to 1."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return self._network().outputs(self.weights_, rows).numpy()

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give the activations, scaled to sum to one. They are not calibrated."""
        outputs = self.activations(X) + np.finfo(float).tiny
        return outputs / outputs.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give the class whose output unit is the most active."""
        best = self.activations(X).argmax(axis=1)
        return self.classes_[best]


class _SigmoidNetwork:
    """The Keras layers, always called with the caller's weights, so that one compilation serves every fit."""

    def __init__(self, inputs: int, hidden_units: int, outputs: int) -> None:
        layers = [
            keras.layers.Dense(n, activation="sigmoid", dtype="float64") for n in (hidden_units, outputs)
        ]
        self._model = keras.Sequential([keras.Input((inputs,), dtype="float64"), *layers])
        self.shapes = [tuple(weight.shape) for weight in self._model.trainable_weights]
        # With one row a step, dispatching costs far more than the arithmetic, so XLA compiles the epoch.
        self._compiled = tf.function(self._descend, jit_compile=True, autograph=False)

    def outputs(self, weights: Any, rows: Any) -> Any:
        return self._model.stateless_call(weights, [], rows)[0]

    def epoch(self, weights: Any, rows: Floats, targets: Floats, rate: float) -> tuple[Any, Floats]:
        """The weights after a step for each row in turn, and the outputs that they give."""
        padding = ((0, -len(rows) % _PADDED_ROWS), (0, 0))
        weights, outputs = self._compiled(
            list(weights),
            np.pad(rows, padding),
            np.pad(targets, padding),
            np.int32(len(rows)),
            np.float64(rate),
        )
        return weights, outputs.numpy()[: len(rows)]

    def _descend(self, weights: Any, rows: Any, targets: Any, count: Any, rate: Any) -> tuple[Any, Any]:
        def step(number: Any, current: Any) -> tuple[Any, Any]:
            with tf.GradientTape() as tape:
                tape.watch(current)
                outputs = self.outputs(current, tf.gather(rows, [number]))
                error = tf.reduce_sum(tf.square(outputs - tf.gather(targets, [number])))
            gradients = tape.gradient(error, current)
            return number + 1, [
                weight - rate * slope for weight, slope in zip(current, gradients, strict=True)
            ]

        _, weights = tf.while_loop(lambda number, _: number < count, step, (0, weights))
        return weights, self.outputs(weights, rows)


_shared_network = cache(_SigmoidNetwork)

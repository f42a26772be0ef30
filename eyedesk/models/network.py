"""The ensemble's members as one Keras model, and their training loop."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.backend import to_onnx  # isort: skip

import keras
import tensorflow as tf
from keras import ops


class StackedNetworks(keras.Model):
    """Several networks of one shape, whose layers are batched matrix products.

    Each branch's features pass through their own perceptron, and its output joins the other features in
    the hidden layer. Members share nothing, so one step trains them all as if they were apart.

    With `rising`, a mask of features, the classes are ordered, and each output is the logit of being above
    one of them (Frank and Hall, 2001). Every weight on a path from a rising feature is kept from being
    negative, so that more of that feature can never favour a lower class.
    """

    def __init__(
        self,
        *,
        members: int,
        features: int,
        classes: int,
        branches: Sequence[Sequence[int]],
        branch_units: int,
        hidden_units: int,
        dropout: float,
        seed: int,
        rising: NDArray[np.bool_] | None = None,
    ) -> None:
        super().__init__()
        self.features, self.dropout = features, dropout
        self.branches = tuple(np.array(branch, dtype=np.int32) for branch in branches if len(branch))
        self.rest = np.setdiff1d(np.arange(features), [i for branch in branches for i in branch]).astype(
            np.int32
        )
        random = np.random.default_rng(seed)
        self.seeds = keras.random.SeedGenerator(seed)

        self.is_ordinal = ordinal = rising is not None
        outputs = classes - ordinal

        def kernel(non_negative: NDArray[np.bool_], columns: int) -> Any:
            rows = len(non_negative)
            # Small at the start, so that a feature which training seldom sees carries little noise.
            values = random.normal(0, 0.5 * np.sqrt(2 / (rows + columns)), (members, rows, columns))
            least = np.where(non_negative, 0, -np.inf).astype(np.float32)[:, None]
            return self.add_weight(
                shape=values.shape,
                initializer=lambda *_, **__: np.maximum(values.astype(np.float32), least),
                constraint=(lambda weights: ops.maximum(weights, least)) if ordinal else None,
            )

        def bias(units: int) -> Any:
            return self.add_weight(shape=(members, 1, units), initializer="zeros")

        rising = np.zeros(features, dtype=bool) if rising is None else rising
        self.branch_kernels = [kernel(rising[branch], branch_units) for branch in self.branches]
        self.branch_biases = [bias(branch_units) for _ in self.branches]
        # One product with the joined inputs is the sum of a product with each part.
        self.rest_kernel = kernel(rising[self.rest], hidden_units)
        self.join_kernels = [kernel(np.full(branch_units, ordinal), hidden_units) for _ in self.branches]
        self.hidden_bias = bias(hidden_units)
        self.output_kernel, self.output_bias = kernel(np.full(hidden_units, ordinal), outputs), bias(outputs)
        self.built = True

    def split(self, inputs: Any) -> list[Any]:
        """The features of each branch, and last the rest."""
        # Picking out single columns costs more than all the arithmetic, so neighbours are taken as a slice.
        return [
            inputs[..., int(part[0]) : int(part[-1]) + 1]
            if len(part) and np.all(np.diff(part) == 1)
            else ops.take(inputs, part, axis=-1)
            for part in (*self.branches, self.rest)
        ]

    def call(self, parts: list[Any], training: bool = False) -> Any:
        """Each member's logits, from rows of its own (members, rows, features) or shared (rows, features)."""

        def activate(values: Any) -> Any:
            # Positive sums of ReLUs are convex, and could not learn that two signs of one thing count once.
            values = tf.nn.relu6(values) if self.is_ordinal else ops.relu(values)
            return keras.random.dropout(values, self.dropout, seed=self.seeds) if training else values

        hidden = tf.matmul(parts[-1], self.rest_kernel) + self.hidden_bias
        layers = zip(parts[:-1], self.branch_kernels, self.branch_biases, self.join_kernels, strict=True)
        for part, kernel, bias, join in layers:
            hidden += tf.matmul(activate(tf.matmul(part, kernel) + bias), join)
        return tf.matmul(activate(hidden), self.output_kernel) + self.output_bias

    def probabilities(self, inputs: Any, scale: NDArray[np.float64], shift: NDArray[np.float64]) -> Any:
        """The ensemble's answer: the members' mean logits, calibrated."""
        logits = ops.mean(self.call(self.split(inputs)), axis=0)
        logits = logits * scale.astype(np.float32) + shift.astype(np.float32)
        if not self.is_ordinal:
            return ops.softmax(logits)
        # The outputs are fitted apart, and a patient above one class is also above those below it.
        above = tf.split(ops.sigmoid(logits), len(shift), axis=1)
        above = list(accumulate(above[::-1], tf.maximum))[::-1]
        return tf.concat([1 - above[0], *(a - b for a, b in pairwise(above)), above[-1]], axis=1)

    def epoch_runner(
        self, rows: NDArray[np.float32], labels: NDArray[np.intp], *, l2: float
    ) -> Callable[[NDArray[np.int32], NDArray[np.float32]], None]:
        """Return a function that trains on row numbers shaped (steps, members, batch), at given rates."""
        optimizer = keras.optimizers.Adam()
        weights = self.trainable_weights
        optimizer.build(weights)
        penalised = {
            id(k) for k in (*self.branch_kernels, *self.join_kernels, self.rest_kernel, self.output_kernel)
        }

        # The whole epoch is one graph, since a call from Python costs more than a step's arithmetic.
        @tf.function(autograph=False)
        def run(parts: list[Any], all_labels: Any, batches: Any, rates: Any) -> None:
            def step(number: Any) -> tuple[Any]:
                batch = batches[number]
                optimizer.learning_rate = rates[number]
                with tf.GradientTape() as tape:
                    logits = self.call([tf.gather(part, batch) for part in parts], training=True)
                # The gradient of each member's mean cross-entropy with respect to its logits.
                truth, outputs = tf.gather(all_labels, batch), logits.shape[-1]
                if self.is_ordinal:
                    error = tf.sigmoid(logits) - tf.sequence_mask(truth, outputs, tf.float32)
                else:
                    error = tf.nn.softmax(logits) - tf.one_hot(truth, outputs)
                error /= batch.shape[-1]
                gradients = tape.gradient(logits, weights, output_gradients=error)
                optimizer.apply(
                    [
                        g + 2 * l2 * w if id(w) in penalised else g
                        for g, w in zip(gradients, weights, strict=True)
                    ]
                )
                return (number + 1,)

            tf.while_loop(lambda number: number < batches.shape[0], step, (0,), parallel_iterations=1)

        data = [tf.constant(part) for part in self.split(rows)], tf.constant(labels, tf.int32)

        def run_epoch(batches: NDArray[np.int32], rates: NDArray[np.float32]) -> None:
            run(*data, tf.constant(batches), tf.constant(rates))

        return run_epoch

    def to_onnx(self, scale: NDArray[np.float64], shift: NDArray[np.float64]) -> bytes:
        """Export `probabilities` as an ONNX model."""
        signature = [tf.TensorSpec((None, self.features), tf.float32, name="features")]
        return to_onnx(lambda features: self.probabilities(features, scale, shift), signature)

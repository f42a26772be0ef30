"""Fits the paper's head in Keras: dense, batch normalisation, dropout and ReLU, then softmax or sigmoid.

One network holds a head for each fold. They share no weight, no batch and no statistic.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from eyedesk.acuity.features import BLOCK, Features, Targets
from eyedesk.acuity.schemes import Head

UNITS, DROPOUT, BATCH, LEARNING_RATE = 128, 0.5, 32, 5e-4
_FEWEST_STEPS = 350


def fit_dense(
    kind: str, features: Features, targets: Targets, step: Callable[[int, int], None]
) -> list[Head]:
    """Fit a dense head for each fold, and a last one on all rows: `cla` classifies, and `reg` regresses."""
    rows, members = targets.masks.shape
    width = features.output_width
    centres, spreads = (moment[:, -width:] for moment in features.moments(targets.masks))
    outputs = len(targets.values) if kind == "cla" else 1
    steps = max(min(30 * rows, 8 * rows + 50_000) // BATCH, _FEWEST_STEPS)

    def dense(inputs: int, units: int, seed: int) -> Any:
        start = keras.initializers.RandomNormal(stddev=0.5 / np.sqrt(inputs), seed=seed)
        return layers.EinsumDense("bmi,miu->bmu", (members, units), bias_axes="mu", kernel_initializer=start)

    hidden, last = dense(width, UNITS, targets.seed), dense(UNITS, outputs, targets.seed + 1)
    normal = layers.BatchNormalization(momentum=0.9)
    network = keras.Sequential(
        [
            keras.Input((members, width)),
            hidden,
            layers.Flatten(),
            normal,
            layers.Dropout(DROPOUT, seed=targets.seed),
            layers.ReLU(),
            layers.Reshape((members, UNITS)),
            last,
        ]
    )
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(LEARNING_RATE, steps))
    optimizer.build(network.trainable_weights)

    @tf.function(autograph=False)
    def learn(batch: Any, truth: Any, weights: Any) -> None:
        with tf.GradientTape() as tape:
            logits = network((batch - centres) / spreads, training=True)
            if kind == "cla":
                losses = ops.sparse_categorical_crossentropy(truth, logits, from_logits=True)
            else:
                losses = ops.square(ops.sigmoid(logits[..., 0]) - truth)
            loss = ops.sum(losses * weights) / BATCH
        optimizer.apply(tape.gradient(loss, network.trainable_weights))

    for done, batch in enumerate(islice(_batches(features, targets, kind), steps)):
        learn(*batch)
        step(done, steps)

    gain, shift, mean, variance = (values.reshape(members, UNITS) for values in normal.get_weights())
    gain = gain / np.sqrt(variance + normal.epsilon)
    kernels, biases = hidden.get_weights()
    kernels = kernels / spreads[..., None] * gain[:, None]
    biases = (biases - mean) * gain + shift - np.einsum("mi,miu->mu", centres, kernels)
    return [Head(kind, *parts) for parts in zip(*last.get_weights(), kernels, biases, strict=True)]


def _batches(features: Features, targets: Targets, kind: str) -> Iterator[tuple[Any, Any, Any]]:
    """Yield batches without end. Each fold draws its own rows from a shuffled block, in a random view."""
    random = np.random.default_rng(targets.seed)
    count, members = targets.masks.shape
    truth, weights = targets.levels if kind == "cla" else targets.scaled, targets.weights
    while True:
        for rows in np.array_split(random.permutation(count), -(-count // BLOCK)):
            block = features.read(
                rows, random.integers(features.views, size=len(rows)), features.output_width
            )
            own = [np.flatnonzero(mask) for mask in targets.masks[rows].T]
            for _ in range(max(len(rows) // BATCH, 1) if all(map(len, own)) else 0):
                drawn = np.column_stack([random.choice(places, BATCH) for places in own])
                yield block[drawn], truth[rows[drawn]], weights[rows[drawn], np.arange(members)]

"""Trains a backbone's own weights. TensorFlow places the work on a GPU if it has one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from eyedesk.acuity.backbones import Backbone, pack_variables, unpack_variables
from eyedesk.acuity.cache import Cache, cache_key
from eyedesk.acuity.features import Photograph, Targets, read_again
from eyedesk.acuity.labels import Labels
from eyedesk.acuity.photographs import Pixels, decode_retina
from eyedesk.acuity.preprocessing import VIEWS, augmented_view
from eyedesk.models.threads import map_in_threads

BATCH, LEARNING_RATE = 8, 1e-4
_STEPS_BETWEEN_SAVES = 500


def device() -> str:
    """Name the device that TensorFlow will train on, for a progress message."""
    return "a GPU" if tf.config.list_logical_devices("GPU") else "the CPU"


def tune(
    backbone: Backbone,
    labels: Labels,
    photographs: Sequence[Photograph],
    targets: Targets,
    epochs: int,
    store: Cache,
    step: Callable[[int, int], None],
) -> None:
    """Fine-tune a backbone in place, through a regression head that is then dropped.

    The state is cached after each epoch and every 500 steps, so an interrupted run resumes.
    """
    each_epoch = -(-len(photographs) // BATCH)
    steps = epochs * each_epoch
    head = keras.layers.Dense(
        1, kernel_initializer=keras.initializers.RandomNormal(stddev=0.01, seed=targets.seed)
    )
    head.build((None, backbone.taps[-1][1]))
    weights = [*backbone.network.trainable_weights, *head.weights]
    optimizer = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(LEARNING_RATE, steps), global_clipnorm=1
    )
    optimizer.build(weights)
    state = [*weights, *optimizer.variables]
    key = cache_key(backbone.key(), [each.key for each in photographs], targets.key(), epochs)
    if saved := store.get(key):
        unpack_variables(saved, state)

    @tf.function(autograph=False)
    def learn(pixels: Any, scaled: Any, row_weights: Any) -> None:
        with tf.GradientTape() as tape:
            logits = head(ops.mean(backbone.maps(pixels)[-1], axis=(1, 2)))[:, 0]
            loss = ops.mean(row_weights * ops.binary_crossentropy(scaled, logits, from_logits=True))
        optimizer.apply(tape.gradient(loss, weights))

    def draws() -> Iterator[tuple[int, int]]:
        random = np.random.default_rng(targets.seed)
        for _ in range(epochs):
            for row in np.resize(random.permutation(len(photographs)), each_epoch * BATCH):
                yield int(row), int(random.integers(2**31))

    def view(draw: tuple[int, int]) -> tuple[int, Pixels]:
        row, seed = draw
        retina = decode_retina(read_again(labels, photographs[row], backbone.size), backbone.size)
        return row, augmented_view(retina, backbone.size, seed % VIEWS, np.random.default_rng(seed))

    first, scaled, row_weights = int(optimizer.iterations), targets.scaled, targets.weights[:, -1]
    views = map_in_threads(view, islice(draws(), first * BATCH, None))
    for done in range(first + 1, steps + 1):
        rows, pixels = map(np.array, zip(*islice(views, BATCH), strict=True))
        learn(pixels, scaled[rows], row_weights[rows])
        if done % each_epoch == 0 or done % _STEPS_BETWEEN_SAVES == 0:
            store.put(key, pack_variables(state))
        step(done, steps)

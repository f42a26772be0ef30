"""Trains a backbone's own weights. TensorFlow places the work on a GPU if it has one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from eyedesk.acuity.backbones import Backbone, pack_variables, unpack_variables
from eyedesk.acuity.cache import Cache, key_of
from eyedesk.acuity.features import Lesson, Photograph, read_again
from eyedesk.acuity.labels import Labels
from eyedesk.acuity.photographs import Pixels, retina_of
from eyedesk.acuity.preprocessing import VIEWS, view_of
from eyedesk.models.threads import in_order

BATCH, LEARNING_RATE = 8, 1e-4
_STEPS_BETWEEN_SAVES = 500


def device() -> str:
    return "a GPU" if tf.config.list_logical_devices("GPU") else "the CPU"


def tune(
    backbone: Backbone,
    labels: Labels,
    photographs: Sequence[Photograph],
    lesson: Lesson,
    epochs: int,
    store: Cache,
    step: Callable[[int, int], None],
) -> None:
    """In place, through a regression head that is then dropped. Saved each epoch, and every 500 steps."""
    each_epoch = -(-len(photographs) // BATCH)
    steps = epochs * each_epoch
    head = keras.layers.Dense(
        1, kernel_initializer=keras.initializers.RandomNormal(stddev=0.01, seed=lesson.seed)
    )
    head.build((None, backbone.taps[-1][1]))
    weights = [*backbone.network.trainable_weights, *head.weights]
    optimizer = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(LEARNING_RATE, steps), global_clipnorm=1
    )
    optimizer.build(weights)
    state = [*weights, *optimizer.variables]
    key = key_of(backbone.key(), [each.key for each in photographs], lesson.key(), epochs)
    if saved := store.get(key):
        unpack_variables(saved, state)

    @tf.function(autograph=False)
    def learn(pixels: Any, shares: Any, row_weights: Any) -> None:
        with tf.GradientTape() as tape:
            logits = head(ops.mean(backbone.maps(pixels)[-1], axis=(1, 2)))[:, 0]
            loss = ops.mean(row_weights * ops.binary_crossentropy(shares, logits, from_logits=True))
        optimizer.apply(tape.gradient(loss, weights))

    def draws() -> Iterator[tuple[int, int]]:
        random = np.random.default_rng(lesson.seed)
        for _ in range(epochs):
            for row in np.resize(random.permutation(len(photographs)), each_epoch * BATCH):
                yield int(row), int(random.integers(2**31))

    def view(draw: tuple[int, int]) -> tuple[int, Pixels]:
        row, seed = draw
        retina = retina_of(read_again(labels, photographs[row], backbone.size), backbone.size)
        return row, view_of(retina, backbone.size, seed % VIEWS, np.random.default_rng(seed))

    first, shares, row_weights = int(optimizer.iterations), lesson.shares, lesson.weights[:, -1]
    views = in_order(view, islice(draws(), first * BATCH, None))
    for done in range(first + 1, steps + 1):
        rows, pixels = map(np.array, zip(*islice(views, BATCH), strict=True))
        learn(pixels, shares[rows], row_weights[rows])
        if done % each_epoch == 0 or done % _STEPS_BETWEEN_SAVES == 0:
            store.put(key, pack_variables(state))
        step(done, steps)

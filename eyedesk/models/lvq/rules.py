"""The learning rules. Each moves the prototypes of a stack of networks at once.

`rows` are indexed by member, row and column, and `prototypes` by member, class, prototype and column.
All members share one `own`, which says by class and row whether the row is of that class.
"""

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.lvq.committee import NEAR, distance_terms, expand
from eyedesk.models.lvq.scaling import Floats

Mask = NDArray[np.bool_]

K_MEANS_ROUNDS = 2
MOMENTUM = 0.6
# Up to twice this many rows are shown one at a time. More are shown in about this many batches an epoch.
BATCHES = 64


class Stack:
    """The members' training rows, laid out for the two matrix products that every rule is made of."""

    def __init__(self, rows: Floats, own: Mask) -> None:
        self.rows, self.own = rows, own
        self.columns = rows.shape[-1]
        self._expanded = expand(rows)
        self._transposed = np.ascontiguousarray(self._expanded.transpose(0, 2, 1))

    def distances(self, prototypes: Floats, relevances: Floats) -> Floats:
        terms = distance_terms(prototypes, relevances)
        flat = terms.reshape(len(terms), -1, terms.shape[-1]) @ self._transposed
        return flat.reshape(*prototypes.shape[:-1], -1)

    def sums(self, pull: Floats) -> tuple[Floats, Floats, Floats]:
        """For each prototype, the sums of the rows' squares, of the rows and of ones, weighted by `pull`."""
        flat = pull.reshape(len(pull), -1, pull.shape[-1]) @ self._expanded
        sums = flat.reshape(*pull.shape[:-1], -1)
        return sums[..., : self.columns], sums[..., self.columns : -1], sums[..., -1:]


def k_means(stack: Stack, count: int, random: np.random.Generator) -> Floats:
    """`count` centres in each class. Any beyond its rows start at the mean of a random half of them."""
    starts = []
    for own in stack.own:
        rows = stack.rows[:, own]
        members, size, _ = rows.shape
        halves = random.random((members, max(count - size, 0), size)).argsort(axis=-1) <= size // 2
        spare = halves.astype(rows.dtype) @ rows / (size // 2 + 1 if size > 1 else 1)
        starts.append(np.concatenate([rows[:, random.permutation(size)[:count]], spare], axis=1))
    centres = np.stack(starts, axis=1)
    even = np.ones(stack.columns, dtype=centres.dtype)
    for _ in range(K_MEANS_ROUNDS if count > 1 else 1):
        distances = stack.distances(centres, even)
        won = (distances == distances.min(axis=2, keepdims=True)) & stack.own[:, None]
        _, totals, counts = stack.sums(won.astype(centres.dtype))
        centres = np.where(counts > 0, totals / np.maximum(counts, 1), centres)
    return centres


def compete(
    stack: Stack, start: Floats, *, paired: bool, rate: float, epochs: int, random: np.random.Generator
) -> tuple[Floats, int]:
    """Kohonen's rules, at a rate that falls to nothing. Returns the prototypes and the epochs run.

    LVQ1 draws the nearest prototype to a row of its class, and pushes it from any other row. The paired rule
    acts on mistakes alone: it pushes the winner away and draws the nearest prototype of the right class.
    """
    members, classes, count, _ = start.shape
    prototypes = start.reshape(members, classes * count, -1).copy()
    numbers = np.arange(classes * count)
    right = stack.own.T.repeat(count, axis=1)
    size = max(1, len(right) // BATCHES)
    for epoch in range(epochs):
        step, moved = rate * (1 - epoch / epochs), False
        order = random.permutation(len(right))
        for first in range(0, len(order), size):
            batch = order[first : first + size]
            rows = stack.rows[:, batch]
            lengths = np.einsum("mpj,mpj->mp", prototypes, prototypes)
            distances = lengths[:, None] - 2 * rows @ prototypes.transpose(0, 2, 1)
            winner = distances.argmin(axis=-1)[..., None] == numbers
            if paired:
                deserving = np.where(right[batch], distances, np.inf).argmin(axis=-1)[..., None] == numbers
                pull = deserving.astype(rows.dtype) - winner
            else:
                pull = winner * np.where(right[batch], 1, -1).astype(rows.dtype)
            if pull.any():
                moved = True
                pull = pull.transpose(0, 2, 1)
                # A batch must not carry a prototype past the rows that draw it.
                pull = pull * (step / np.maximum(1, step * np.abs(pull).sum(axis=-1, keepdims=True)))
                prototypes += pull @ rows - pull.sum(axis=-1, keepdims=True) * prototypes
        if not moved:
            break
    return prototypes.reshape(start.shape), epoch + 1


def descend(
    stack: Stack,
    prototypes: Floats,
    relevances: Floats,
    weights: Floats,
    *,
    relative: bool,
    steepness: float,
    rate: float,
    relevance_rate: float,
    epochs: int,
) -> tuple[Floats, Floats]:
    """Generalised LVQ: lowers the logistic loss of the margin, by moving prototypes and relevances.

    Relevances are shared by a member's prototypes if they come with axes of length one. They change by a
    factor, so they stay positive, and they sum to one. Each member's steps are divided by the size of its
    gradients so far, so one rate suits every table.
    """
    shared = relevances.shape[1] == 1
    barred = np.where(stack.own, np.inf, 0).astype(prototypes.dtype)
    own = stack.own.astype(prototypes.dtype)
    moves, changes = _Steps(rate), _Steps(relevance_rate)
    for _ in range(epochs):
        distances = stack.distances(prototypes, relevances)
        nearest = distances.min(axis=2)
        others = nearest + barred
        near, rival = (nearest * own).sum(axis=1, keepdims=True), others.min(axis=1, keepdims=True)
        total = np.abs(near + rival) + NEAR if relative else 1
        margin = (rival - near) / total
        slope = weights * (1 - np.tanh(steepness / 2 * margin)) / total
        bend = margin if relative else 0
        pull = own * (slope * (1 + bend)) - (others == rival) * (slope * (1 - bend))
        winners = np.equal(distances, nearest[:, :, None], out=distances)
        winners *= pull[:, :, None]
        squares, values, ones = stack.sums(winners)

        away = prototypes * ones - values
        growth = squares + prototypes * (away - values)
        if shared:
            growth = np.einsum("mckj->mj", growth)[:, None, None]
        growth -= np.einsum("...j,...j->...", growth, relevances)[..., None]
        prototypes = prototypes - moves(away, relevances)
        relevances = relevances * np.exp(-changes(growth, relevances).clip(-2, 2))
        # The floor keeps a relevance able to return, and out of the slow subnormal numbers.
        relevances = relevances / np.einsum("...j->...", relevances)[..., None] + 1e-9
    return prototypes, relevances


class _Steps:
    """Momentum, over the root mean square of each member's gradients so far."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._taken = 0
        self._velocity: Floats | float = 0.0
        self._energy: Floats | float = 0.0

    def __call__(self, gradient: Floats, relevances: Floats) -> Floats:
        self._taken += 1
        self._velocity = MOMENTUM * self._velocity + (1 - MOMENTUM) * gradient
        energy = np.einsum("mckj,mckj->m", gradient * relevances, gradient)
        self._energy = self._energy + energy / (gradient.shape[1] * gradient.shape[2])
        return (
            self._velocity * (self._rate / np.sqrt(self._energy / self._taken + 1e-12))[:, None, None, None]
        )

"""Trains a committee of LVQ networks. Each learning rule moves the prototypes of all its members at once.

`rows` are indexed by member, row and column, and `prototypes` by member, class, prototype and column.
All members share one `own`, which says by class and row whether the row is of that class.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from eyedesk.models.lvq.scaling import Floats
from eyedesk.models.lvq.vote import NEAR, Committee, distance_terms, expand

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=1)]

Mask = NDArray[np.bool_]

K_MEANS_ROUNDS = 2
MOMENTUM = 0.6
# Up to twice this many rows are shown one at a time. More are shown in about this many batches an epoch.
BATCHES = 64


class Design(BaseModel, title="LVQClassifier"):
    """Holds the checked parameters of `LVQClassifier`, which describes them."""

    rule: Literal["generalized", "lvq1", "paired"]
    prototypes_per_class: Count
    relevance: Literal["global", "local"] | None
    whiten: bool
    ridge: Positive
    steepness: Positive
    learning_rate: Positive
    relevance_rate: Positive
    max_epochs: Count


@dataclass(frozen=True)
class Samples:
    """Holds each member's training rows, scaled, and indexed by member, row and column.

    `columns` says which of the table's columns each member reads. `low` and `high` bound all the table's
    columns.
    """

    rows: Floats
    labels: NDArray[np.intp]
    weights: Floats
    columns: NDArray[np.intp]
    low: Floats
    high: Floats


def train(design: Design, samples: Samples, random: np.random.Generator) -> tuple[Committee, int]:
    """Train one network on each member's sample. Return their committee, and how many epochs it took."""
    generalized = design.rule == "generalized"
    local = generalized and design.relevance == "local"
    if design.whiten and local:
        raise ValueError("whiten=True needs one metric for all prototypes, so relevance cannot be 'local'")
    rows = samples.rows
    own = samples.labels == np.arange(samples.labels.max() + 1)[:, None]
    if design.whiten:
        whitening, colouring = _whitening(rows, own, design.ridge)
        rows = rows @ whitening
    stack = Stack(rows, own)
    prototypes = k_means(stack, design.prototypes_per_class, random)
    shape = prototypes.shape if local else (len(rows), 1, 1, stack.columns)
    relevances: Floats = np.full(shape, 1 / stack.columns, dtype=rows.dtype)
    epochs = design.max_epochs
    if generalized:
        prototypes, relevances = train_generalized(
            stack,
            prototypes,
            relevances,
            samples.weights,
            relative=not design.whiten,
            steepness=design.steepness,
            rate=design.learning_rate,
            relevance_rate=design.relevance_rate if design.relevance else 0.0,
            epochs=epochs,
        )
    else:
        paired = design.rule == "paired"
        prototypes, epochs = train_kohonen(
            stack, prototypes, paired=paired, rate=design.learning_rate, epochs=epochs, random=random
        )
    if design.whiten:
        prototypes = prototypes @ colouring[:, None]
    # A prototype is shown as a case, so it must be one that could occur.
    columns = samples.columns[:, None, None]
    prototypes = np.clip(prototypes, samples.low[columns], samples.high[columns])
    if design.whiten:
        terms = _whitened_terms(prototypes, relevances, whitening[:, None])
    else:
        terms = distance_terms(prototypes, relevances)

    width = len(samples.low)
    term_columns = np.concatenate(
        [columns, columns + width, np.full_like(columns[..., :1], 2 * width)], axis=-1
    )
    committee = Committee(
        prototypes=_placed(prototypes, columns, width, np.nan),
        relevances=_placed(relevances, columns, width, 0.0),
        terms=_placed(terms, term_columns, 2 * width + 1, 0.0),
        relative=not design.whiten,
        steepness=design.steepness,
    )
    return committee, epochs


def _whitening(rows: Floats, own: NDArray[np.bool_], ridge: float) -> tuple[Floats, Floats]:
    """Each member's matrix that undoes the correlations within classes, and its inverse.

    Symmetric roots keep each new column as like its old one as can be, so its relevance keeps a meaning.
    """
    _, size, columns = rows.shape
    centred = rows - own.T @ ((own / own.sum(axis=1, keepdims=True)) @ rows)
    variances, axes = np.linalg.eigh(centred.transpose(0, 2, 1) @ centred / size)
    roots = np.sqrt(np.maximum(variances, 0) + ridge * columns / size)[:, None]
    back = axes.transpose(0, 2, 1)
    return ((axes / roots) @ back).astype(rows.dtype), ((axes * roots) @ back).astype(rows.dtype)


def _whitened_terms(prototypes: Floats, relevances: Floats, whitening: Floats) -> Floats:
    """A row's own squared length is the same for every prototype, and drops out of the margin."""
    columns = prototypes.shape[-1]
    terms = distance_terms(prototypes @ whitening, relevances)
    terms[..., :columns] = 0
    terms[..., columns:-1] = terms[..., columns:-1] @ whitening
    return terms


def _placed(values: Floats, columns: NDArray[np.intp], width: int, elsewhere: float) -> Floats:
    """Each member's values, set out among all the table's columns."""
    if values.shape[-1] == width:
        return values
    placed = np.full((*values.shape[:-1], width), elsewhere, dtype=values.dtype)
    np.put_along_axis(placed, columns, values, axis=-1)
    return placed


class Stack:
    """Holds the members' training rows, laid out for the two matrix products that every rule is made of."""

    def __init__(self, rows: Floats, own: Mask) -> None:
        self.rows, self.own = rows, own
        self.columns = rows.shape[-1]
        self._expanded = expand(rows)
        self._transposed = np.ascontiguousarray(self._expanded.transpose(0, 2, 1))

    def distances(self, prototypes: Floats, relevances: Floats) -> Floats:
        """Give the weighted squared distances, indexed by member, class, prototype and row."""
        terms = distance_terms(prototypes, relevances)
        flat = terms.reshape(len(terms), -1, terms.shape[-1]) @ self._transposed
        return flat.reshape(*prototypes.shape[:-1], -1)

    def sums(self, pull: Floats) -> tuple[Floats, Floats, Floats]:
        """Sum for each prototype the rows' squares, the rows and ones, weighted by `pull`."""
        flat = pull.reshape(len(pull), -1, pull.shape[-1]) @ self._expanded
        sums = flat.reshape(*pull.shape[:-1], -1)
        return sums[..., : self.columns], sums[..., self.columns : -1], sums[..., -1:]


def k_means(stack: Stack, count: int, random: np.random.Generator) -> Floats:
    """Find `count` centres in each class. Any beyond its rows start at the mean of a random half of them."""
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


def train_kohonen(
    stack: Stack, start: Floats, *, paired: bool, rate: float, epochs: int, random: np.random.Generator
) -> tuple[Floats, int]:
    """Train by Kohonen's rules, at a rate that falls to nothing.

    Return the prototypes and the epochs run.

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
                nearest_right = (
                    np.where(right[batch], distances, np.inf).argmin(axis=-1)[..., None] == numbers
                )
                pull = nearest_right.astype(rows.dtype) - winner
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


def train_generalized(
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
    """Train by generalised LVQ, moving prototypes and relevances to lower the logistic loss of the margin.

    Relevances are shared by a member's prototypes if they come with axes of length one. They change by a
    factor, so they stay positive, and they sum to one. Each member's steps are divided by the size of its
    gradients so far, so one rate suits every table.
    """
    shared = relevances.shape[1] == 1
    barred = np.where(stack.own, np.inf, 0).astype(prototypes.dtype)
    own = stack.own.astype(prototypes.dtype)
    moves, changes = _Optimizer(rate), _Optimizer(relevance_rate)
    for _ in range(epochs):
        distances = stack.distances(prototypes, relevances)
        nearest = distances.min(axis=2)
        others = nearest + barred
        near, other = (nearest * own).sum(axis=1, keepdims=True), others.min(axis=1, keepdims=True)
        total = np.abs(near + other) + NEAR if relative else 1
        margin = (other - near) / total
        slope = weights * (1 - np.tanh(steepness / 2 * margin)) / total
        bend = margin if relative else 0
        pull = own * (slope * (1 + bend)) - (others == other) * (slope * (1 - bend))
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


class _Optimizer:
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

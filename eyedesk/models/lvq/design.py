"""One design of network, and the training of a committee to it."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from eyedesk.models.lvq.committee import Committee, distance_terms
from eyedesk.models.lvq.rules import Stack, compete, descend, k_means
from eyedesk.models.lvq.scaling import Floats

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=1)]


class Design(BaseModel, title="LVQClassifier"):
    """The checked parameters of `LVQClassifier`, which describes them."""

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
class Lessons:
    """What each member learns from: scaled rows, by member, row and column, of the columns that it reads."""

    rows: Floats
    labels: NDArray[np.intp]
    weights: Floats
    columns: NDArray[np.intp]
    low: Floats
    high: Floats


def train(design: Design, lessons: Lessons, random: np.random.Generator) -> tuple[Committee, int]:
    """The trained committee, and how many epochs it took."""
    generalized = design.rule == "generalized"
    local = generalized and design.relevance == "local"
    if design.whiten and local:
        raise ValueError("whiten=True needs one metric for all prototypes, so relevance cannot be 'local'")
    rows = lessons.rows
    own = lessons.labels == np.arange(lessons.labels.max() + 1)[:, None]
    if design.whiten:
        whitening, colouring = _whitening(rows, own, design.ridge)
        rows = rows @ whitening
    stack = Stack(rows, own)
    prototypes = k_means(stack, design.prototypes_per_class, random)
    shape = prototypes.shape if local else (len(rows), 1, 1, stack.columns)
    relevances: Floats = np.full(shape, 1 / stack.columns, dtype=rows.dtype)
    epochs = design.max_epochs
    if generalized:
        prototypes, relevances = descend(
            stack,
            prototypes,
            relevances,
            lessons.weights,
            relative=not design.whiten,
            steepness=design.steepness,
            rate=design.learning_rate,
            relevance_rate=design.relevance_rate if design.relevance else 0.0,
            epochs=epochs,
        )
    else:
        paired = design.rule == "paired"
        prototypes, epochs = compete(
            stack, prototypes, paired=paired, rate=design.learning_rate, epochs=epochs, random=random
        )
    if design.whiten:
        prototypes = prototypes @ colouring[:, None]
    # A prototype is shown as a case, so it must be one that could occur.
    columns = lessons.columns[:, None, None]
    prototypes = np.clip(prototypes, lessons.low[columns], lessons.high[columns])
    if design.whiten:
        terms = _whitened_terms(prototypes, relevances, whitening[:, None])
    else:
        terms = distance_terms(prototypes, relevances)

    width = len(lessons.low)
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

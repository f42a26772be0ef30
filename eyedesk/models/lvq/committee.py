"""Networks of one design, stacked so that one matrix product measures a row against all their prototypes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.lvq.scaling import Floats

# Keeps a relative margin finite for a row that sits on prototypes of two classes.
NEAR = 1e-3
# Copying out one value for a member takes about as long as multiplying it by this many prototypes.
COPYING = 6


def expand(rows: Floats, axis: int = -1) -> Floats:
    """Squares, values and a one, along the columns' axis: a weighted squared distance is linear in these."""
    return np.concatenate([rows * rows, rows, np.ones_like(rows.take([0], axis))], axis)


def distance_terms(prototypes: Floats, relevances: Floats) -> Floats:
    """What `expand(rows)` is multiplied by to give each prototype's weighted squared distance."""
    columns = prototypes.shape[-1]
    terms = np.empty((*prototypes.shape[:-1], 2 * columns + 1), dtype=prototypes.dtype)
    weighted = relevances * prototypes
    terms[..., :columns] = relevances
    terms[..., columns:-1] = -2 * weighted
    terms[..., -1] = np.einsum("...j,...j->...", weighted, prototypes)
    return terms


def rivals(nearest: Floats) -> Floats:
    """For each class (axis 1), the distance to the nearest prototype of any other."""
    if nearest.shape[1] == 2:
        return nearest[:, ::-1]
    least = nearest.min(axis=1, keepdims=True)
    wins = nearest == least
    second = np.where(wins, np.inf, nearest).min(axis=1, keepdims=True)
    return np.where(wins & (wins.sum(axis=1, keepdims=True) == 1), second, least)


@dataclass(frozen=True)
class Committee:
    """Arrays are indexed by member, class, prototype and column, in the scaled space."""

    prototypes: Floats  # NaN in the columns that a member does not read
    relevances: Floats
    terms: Floats
    relative: bool
    steepness: float

    def margins(self, expanded: Floats) -> Floats:
        """By member, class and row: how much nearer the class is than its rival. Positive for the winner.

        `expanded` is indexed by term and row.
        """
        own, read, shared = self._products
        squares, rest = expanded[: shared.shape[1]], expanded[shared.shape[1] :]
        distances = own.reshape(-1, len(rest)) @ rest if read is None else own @ rest[read]
        nearest = distances.reshape(*self.terms.shape[:-1], -1).min(axis=2)
        rival = rivals(nearest)
        margins = rival - nearest
        margins *= self.steepness
        if self.relative:
            total = rival + nearest
            if len(squares):
                total += (shared @ squares)[:, None]
            margins /= np.abs(total) + NEAR
        return margins

    @cached_property
    def _products(self) -> tuple[Floats, NDArray[np.intp] | None, Floats]:
        """The terms by member and prototype, which those are if not all, and twice any that a member shares.

        With shared relevances the squares cannot change which prototype is nearest, which halves the work.
        In a wide table, most of a member's terms are the zeros of columns that it does not read.
        """
        squares = self.prototypes.shape[-1] if self.relevances.shape[1] == 1 else 0
        shared = 2 * self.terms[:, 0, 0, :squares]
        own = self.terms.reshape(len(shared), -1, self.terms.shape[-1])[..., squares:].copy()
        used = own.any(axis=1)
        most = used.sum(axis=1).max()
        if most * (own.shape[1] + COPYING) >= own[0].size:
            return own, None, shared
        read = np.argsort(~used, axis=1, kind="stable")[:, :most]
        return np.take_along_axis(own, read[:, None], axis=2), read, shared

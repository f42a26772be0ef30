"""Networks of one design, stacked so that one matrix product measures a row against all their prototypes."""

from dataclasses import dataclass

import numpy as np

from eyedesk.models.lvq.scaling import Floats

# Keeps a relative margin finite for a row that sits on prototypes of two classes.
NEAR = 1e-3


def expand(rows: Floats) -> Floats:
    """Squares, values and a one: a weighted squared distance is linear in these."""
    return np.concatenate([rows * rows, rows, np.ones_like(rows[..., :1])], axis=-1)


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
    ordered = np.partition(nearest, 1, axis=1)
    return np.where(nearest == ordered[:, :1], ordered[:, 1:2], ordered[:, :1])


@dataclass(frozen=True)
class Committee:
    """Arrays are indexed by member, class, prototype and column, in the scaled space."""

    prototypes: Floats  # NaN in the columns that a member does not read
    relevances: Floats
    terms: Floats
    relative: bool
    steepness: float

    def distances(self, expanded: Floats) -> Floats:
        """Indexed by member, class, prototype and row. Whitened members leave out a term that all share."""
        flat = self.terms.reshape(-1, self.terms.shape[-1]) @ expanded.T
        return flat.reshape(*self.terms.shape[:-1], len(expanded))

    def margins(self, expanded: Floats) -> Floats:
        """By member, class and row: how much nearer the class is than its rival. Positive for the winner."""
        nearest = self.distances(expanded).min(axis=2)
        rival = rivals(nearest)
        margins = rival - nearest
        margins *= self.steepness
        if self.relative:
            margins /= np.abs(rival + nearest) + NEAR
        return margins

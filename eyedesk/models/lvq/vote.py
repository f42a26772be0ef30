"""Holds a fitted vote as plain arrays, and predicts with it without scikit-learn."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.logistic import softmax
from eyedesk.models.lvq.scaling import Floats, Scaling

# Keeps a relative margin finite for a row that sits on prototypes of two classes.
NEAR = 1e-3
# Copying out one value for a member takes about as long as multiplying it by this many prototypes.
COPYING = 6

# Rows are taken in blocks whose distances stay in the processor's cache.
BLOCK = 1024


def expand(rows: Floats, axis: int = -1) -> Floats:
    """Expand rows into their squares, their values and a one, in which a weighted distance is linear."""
    return np.concatenate([rows * rows, rows, np.ones_like(rows.take([0], axis))], axis)


def distance_terms(prototypes: Floats, relevances: Floats) -> Floats:
    """Give what `expand(rows)` is multiplied by to give each prototype's weighted squared distance."""
    columns = prototypes.shape[-1]
    terms = np.empty((*prototypes.shape[:-1], 2 * columns + 1), dtype=prototypes.dtype)
    weighted = relevances * prototypes
    terms[..., :columns] = relevances
    terms[..., columns:-1] = -2 * weighted
    terms[..., -1] = np.einsum("...j,...j->...", weighted, prototypes)
    return terms


def nearest_of_other_classes(nearest: Floats) -> Floats:
    """Give for each class (axis 1) the distance to the nearest prototype of any other."""
    if nearest.shape[1] == 2:
        return nearest[:, ::-1]
    least = nearest.min(axis=1, keepdims=True)
    wins = nearest == least
    second = np.where(wins, np.inf, nearest).min(axis=1, keepdims=True)
    return np.where(wins & (wins.sum(axis=1, keepdims=True) == 1), second, least)


@dataclass(frozen=True)
class Committee:
    """Stacks networks of one design, so that one matrix product measures a row against all of them.

    Arrays are indexed by member, class, prototype and column, in the scaled space.
    """

    prototypes: Floats  # NaN in the columns that a member does not read
    relevances: Floats
    terms: Floats
    relative: bool
    steepness: float

    def margins(self, expanded: Floats) -> Floats:
        """Give by member, class and row how much nearer the class is than any other: positive for the winner.

        `expanded` is indexed by term and row.
        """
        own, read, shared = self._products
        squares, rest = expanded[: shared.shape[1]], expanded[shared.shape[1] :]
        distances = own.reshape(-1, len(rest)) @ rest if read is None else own @ rest[read]
        nearest = distances.reshape(*self.terms.shape[:-1], -1).min(axis=2)
        other = nearest_of_other_classes(nearest)
        margins = other - nearest
        margins *= self.steepness
        if self.relative:
            total = other + nearest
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


@dataclass(frozen=True)
class Tally:
    """Holds a vote's results, each indexed by row and class."""

    probabilities: Floats
    votes: NDArray[np.intp]  # how many members' nearest prototype is of the class
    winners: NDArray[np.intp]  # by row alone


@dataclass(frozen=True)
class Vote:
    """Combines the members of several committees. `slope` and `shifts` calibrate their weighted mean."""

    scaling: Scaling | None
    committees: tuple[Committee, ...]
    weights: Floats  # of each member; they sum to one
    hard: bool
    slope: float
    shifts: Floats
    rates: Floats  # of the classes in training

    @cached_property
    def active(self) -> "Vote":
        """Give the same vote, without the committees that have no weight."""
        weights = np.split(self.weights, np.cumsum([len(each.prototypes) for each in self.committees])[:-1])
        committees = tuple(each for each, own in zip(self.committees, weights, strict=True) if own.any())
        return replace(self, committees=committees, weights=self.weights[self.weights > 0])

    def scaled(self, rows: Floats) -> Floats:
        """Put rows into the space in which the prototypes lie."""
        return self.scaling(rows) if self.scaling else rows.astype(float)

    def margins(self, rows: Floats) -> Floats:
        """Give every member's margins, indexed by member, class and row."""
        return np.concatenate(list(self._blocks(rows)), axis=-1)

    def _blocks(self, rows: Floats) -> Iterator[Floats]:
        for first in range(0, len(rows), BLOCK):
            expanded = expand(self.scaled(rows[first : first + BLOCK]).T.copy(), axis=0)
            yield np.concatenate([committee.margins(expanded) for committee in self.committees])

    def ballots(self, margins: Floats) -> Floats:
        """Give what each member puts in: its margin, or in a hard vote a one for its choice."""
        return (margins > 0).astype(float) if self.hard else margins

    def probabilities(self, rows: Floats) -> Floats:
        """Give each row's calibrated probability of each class."""
        return np.concatenate([self._probabilities(margins) for margins in self._blocks(rows)])

    def _probabilities(self, margins: Floats) -> Floats:
        ballots = self.ballots(margins)
        scores = np.einsum("m,mcr->cr", self.weights.astype(ballots.dtype), ballots).astype(float)
        return softmax(self.slope * scores + self.shifts[:, None]).T

    def tally(self, rows: Floats) -> Tally:
        """Give each row's probabilities, its count of votes for each class, and its winner."""
        blocks = [
            (self._probabilities(margins), (margins > 0).sum(axis=0).T) for margins in self._blocks(rows)
        ]
        probabilities, votes = map(np.concatenate, zip(*blocks, strict=True))
        support = votes if self.hard else probabilities / self.rates
        # A tie goes to the rarer class, and between classes as rare to the later one.
        order = len(self.rates) - 1 - np.argsort(self.rates[::-1], kind="stable")
        return Tally(probabilities, votes, order[support[:, order].argmax(axis=1)])

    def prototypes(self) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
        """Give every prototype in the table's own units, with its class and its member."""
        scaled, classes, members, first = [], [], [], 0
        for committee in self.committees:
            member, label, _ = np.indices(committee.prototypes.shape[:-1]).reshape(3, -1)
            scaled.append(committee.prototypes.reshape(len(member), -1))
            classes.append(label)
            members.append(member + first)
            first += len(committee.prototypes)
        rows = np.concatenate(scaled)
        return (
            self.scaling.inverse(rows) if self.scaling else rows,
            np.concatenate(classes),
            np.concatenate(members),
        )

    def relevances(self) -> Floats:
        """Give each column's share in the members' distances."""
        by_member = np.concatenate([committee.relevances.mean(axis=(1, 2)) for committee in self.committees])
        relevances = self.weights @ by_member
        return relevances / relevances.sum()

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Give the whole vote as named arrays of numbers, for `numpy.savez`."""
        parts: dict[str, Any] = {"vote": self, "scaling": self.scaling} | {
            f"committee{n}": c for n, c in enumerate(self.committees)
        }
        return {
            f"{prefix}.{field.name}": np.asarray(getattr(part, field.name))
            for prefix, part in parts.items()
            if part is not None
            for field in fields(part)
            if field.name not in ("scaling", "committees")
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Rebuild a vote from what `arrays` gave."""
        parts: dict[str, dict[str, Any]] = {}
        for key, array in arrays.items():
            prefix, name = key.split(".")
            parts.setdefault(prefix, {})[name] = array if array.ndim else array.item()
        own, scaling = parts.pop("vote"), parts.pop("scaling", None)
        committees = tuple(Committee(**parts[f"committee{n}"]) for n in range(len(parts)))
        return cls(Scaling(**scaling) if scaling else None, committees, **own)

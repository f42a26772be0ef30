"""Which rows and columns each member of a vote learns from."""

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.lvq.scaling import Floats

Indices = NDArray[np.intp]

# Out-of-bag scores are taken on at most this many rows of a class.
JUDGED = 1500


def subset_size(counts: Indices, most: int | None, bootstrap: bool) -> int:
    """Rows a class. One tiny class among many must not starve the rest, so the middle class sets it."""
    rare = int(np.sort(counts)[(len(counts) - 1) // 2])
    # Without replacement, a fifth is held back so that there are rows to calibrate on.
    return max(1, min(rare if bootstrap else rare * 4 // 5, most or int(16 * np.sqrt(rare))))


def balanced_subsets(
    classes: list[Indices],
    members: int,
    size: int,
    bootstrap: bool,
    random: np.random.Generator,
    groups: Indices | None = None,
) -> Indices:
    """Row numbers by member: `size` of the first class, then `size` of the next."""
    if bootstrap:
        return np.hstack([_deck(rows, members * size, groups, random).reshape(-1, size) for rows in classes])
    return np.array(
        [
            np.concatenate([random.choice(rows, size, replace=len(rows) < size) for rows in classes])
            for _ in range(members)
        ]
    )


def _deck(rows: Indices, cards: int, groups: Indices | None, random: np.random.Generator) -> Indices:
    """Shuffled copies of the rows: drawing each equally often takes the luck out of the members' mean.

    A group's rows stay together. Drawn singly, a large group would be in every subset, and never out of bag.
    """
    if groups is None:
        return random.permutation(np.resize(random.permutation(rows), cards))
    places = random.random((-(-cards // len(rows)), groups.max() + 1))[:, groups[rows]]
    return rows[places.argsort(axis=None, kind="stable")[:cards] % len(rows)]


def out_of_bag(subsets: Indices, groups: Indices, rows: Indices) -> NDArray[np.bool_]:
    """By member and row: whether the member saw nothing of the row's group."""
    unseen = np.ones((len(subsets), groups.max() + 1), dtype=bool)
    unseen[np.arange(len(subsets))[:, None], groups[subsets]] = False
    return unseen[:, groups[rows]]


def telling_columns(rows: Floats, classes: int, most: int | None) -> Indices:
    """For each member, the columns in which its subset's classes differ most in mean or in spread."""
    members, _, width = rows.shape
    if most is None or width <= most:
        return np.broadcast_to(np.arange(width), (members, width))
    by_class = rows.reshape(members, classes, -1, width)
    means = np.einsum("mcrj->mcj", by_class) / by_class.shape[2]
    variances = np.maximum(np.einsum("mcrj,mcrj->mcj", by_class, by_class) / by_class.shape[2] - means**2, 0)
    between, within = means.var(axis=1), variances.mean(axis=1)
    contrast = (between + np.sqrt(variances).var(axis=1) / 2) / (within + between + 0.02)
    return np.sort(np.argsort(-contrast, axis=1, kind="stable")[:, :most], axis=1)

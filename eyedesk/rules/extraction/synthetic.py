"""Makes synthetic rows for the teacher to label, by mixing neighbouring rows.

A small table shows only a corner of what its teacher does. The idea is MUNGE's (Bucila, Caruana and
Niculescu-Mizil, "Model compression", 2006). Here a new row is only a list of donors, the rows to copy each
cell from, so the teacher never meets a value or a type that the table did not hold.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.neighbors import NearestNeighbors

from eyedesk.rules.schema import Matrix, Schema

# A small table needs bold mixtures to fill its gaps; a large one is better served by faithful ones.
SMALL_TABLE_ROWS, NEIGHBOURS_IF_SMALL, NEIGHBOURS_IF_LARGE = 1000, 30, 15
SWAP_RATES = (0.2, 0.8)
BLENDED_SHARE = 0.5
BLEND_SPREAD = 0.65
# In the distance between rows, a number spans 0 to 2, and two different categories are about 1 apart.
NUMBER_SPAN, CATEGORY_WEIGHT, CATEGORIES_COMPARED = 2.0, 0.7, 30


def draw_donors(
    schema: Schema, matrix: Matrix, positions: list[int], width: int, rows: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """Returns, for each cell of `rows` synthetic rows, the real row to copy it from.

    The table is `width` columns wide, with its variables at `positions`.
    """
    starts = random.permutation(len(matrix))[:rows]
    points = coordinates(schema, matrix)
    neighbours = NEIGHBOURS_IF_SMALL if len(matrix) <= SMALL_TABLE_ROWS else NEIGHBOURS_IF_LARGE
    finder = NearestNeighbors(n_neighbors=min(len(matrix), neighbours + 1), algorithm="brute").fit(points)
    near = finder.kneighbors(points[starts], return_distance=False)
    which = np.arange(rows) % len(starts)
    base = starts[which]
    partners = near[which[:, None], random.integers(near.shape[1], size=(rows, 3))]

    swapped = random.random((rows, width), dtype=np.float32) < random.uniform(*SWAP_RATES, size=(rows, 1))
    offered = np.take_along_axis(partners, random.integers(3, size=(rows, width), dtype=np.int8), axis=1)
    donors = np.where(swapped, offered, base[:, None])

    # Swapping cells one by one loosens the correlations between numbers. So in some rows all the numbers
    # move together instead: towards one neighbour, and along the line between two others.
    blended = np.flatnonzero(random.random(rows) < BLENDED_SHARE)
    pull, drift = random.random(len(blended)), random.normal(0, BLEND_SPREAD, len(blended))
    parents = np.column_stack([base, partners])[blended]
    shares = np.column_stack([1 - pull, pull, drift, -drift])
    for variable, cells, position in zip(schema, matrix.T, positions, strict=True):
        if variable.kind == "number":
            ranks = ((rankdata(cells, nan_policy="omit") - 1)[parents] * shares).sum(axis=1)
            known = ~np.isnan(ranks)
            donors[blended[known], position] = _rows_at_ranks(cells, ranks[known])
    return donors


def _rows_at_ranks(cells: Matrix, ranks: Matrix) -> NDArray[np.intp]:
    top = np.count_nonzero(~np.isnan(cells)) - 1
    # Ranks beyond either end are reflected, since clipping would pile rows up on the extreme values.
    reflected = top - np.abs(top - np.abs(ranks))
    return np.argsort(cells, kind="stable")[np.rint(reflected).clip(0).astype(np.intp)]


def coordinates(schema: Schema, matrix: Matrix) -> NDArray[np.float32]:
    """Returns the rows as points with no unknowns: numbers by rank, and common categories one-hot."""
    parts = [np.zeros(len(matrix))]
    for variable, cells in zip(schema, matrix.T, strict=True):
        unknown = np.isnan(cells)
        if variable.kind == "number":
            quantiles = rankdata(cells, nan_policy="omit") / max(1, np.count_nonzero(~unknown))
            parts.append(NUMBER_SPAN * np.where(unknown, 0.5, quantiles))
        else:
            codes, counts = np.unique(cells[~unknown], return_counts=True)
            commonest = codes[np.argsort(-counts, kind="stable")[:CATEGORIES_COMPARED]]
            parts += [CATEGORY_WEIGHT * (cells == code) for code in commonest]
        if unknown.any():
            parts.append(CATEGORY_WEIGHT * unknown)
    return np.stack(parts, axis=1, dtype=np.float32)

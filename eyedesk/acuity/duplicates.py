"""Recognises one photograph under two names, even if it was saved again at another size or quality."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_GRID = 32
_MOST_DIFFERING_BITS = 260  # of 1,024; in IDRiD, copies differ in under 180 and other eyes in 380
FINGERPRINT_WORDS = _GRID**2 // 64

Fingerprints = NDArray[np.uint64]


def fingerprint(retina: Image.Image) -> Fingerprints:
    """Which cells of a grid are brighter than their neighbours: a pattern that the vessels set."""
    centre = (0.16 * retina.width, 0.16 * retina.height, 0.84 * retina.width, 0.84 * retina.height)
    cells = np.asarray(retina.convert("F").resize((_GRID + 2, _GRID + 2), Image.Resampling.HAMMING, centre))
    around = cells[:-2, 1:-1] + cells[2:, 1:-1] + cells[1:-1, :-2] + cells[1:-1, 2:]
    return np.packbits(4 * cells[1:-1, 1:-1] > around).view(np.uint64)


def copies(one: Fingerprints, among: Fingerprints) -> NDArray[np.intp]:
    """Where the same photograph is. Four words rule out nearly all the others."""
    near = np.flatnonzero(np.einsum("ij->i", np.bitwise_count(among[:, 6:10] ^ one[6:10]), dtype=int) < 90)
    return near[np.bitwise_count(among[near] ^ one).sum(axis=1) <= _MOST_DIFFERING_BITS]

"""Numbers as fixed-point bits between two bounds, and back."""

import numpy as np

from eyedesk.models.lvq.scaling import Floats


def to_bits(rows: Floats, low: Floats, high: Floats, bits: int) -> Floats:
    """Each column's bits, the highest first. A value past a bound is read as the bound."""
    share = (np.clip(rows, low, high) - low) / np.where(high > low, high - low, 1)
    levels = np.rint(share * (2**bits - 1)).astype(np.int64)
    return ((levels[..., None] >> np.arange(bits)[::-1]) & 1).reshape(len(rows), -1).astype(rows.dtype)


def from_bits(encoded: Floats, low: Floats, high: Floats, bits: int) -> Floats:
    """Also reads bits between 0 and 1, as a prototype has them."""
    levels = encoded.reshape(len(encoded), len(low), bits) @ 2.0 ** np.arange(bits)[::-1]
    return low + levels / (2**bits - 1) * (high - low)

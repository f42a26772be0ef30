"""Evens out exposure and white balance, which differ by camera and flash, and would be read as disease."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eyedesk.acuity.photographs import Pixels

_USUAL_COLOUR = np.array([174, 88, 22])  # the median centre in IDRiD's training split
_FAINTEST = 8  # some cameras record next to no blue, and its noise must not be amplified


@cache
def disc(side: int, radius: float = 0.75) -> NDArray[np.bool_]:
    """By default the centre of a squared retina, which is clear of any border."""
    across = np.linspace(-1, 1, side)
    return np.hypot.outer(across, across) < radius


def balanced(pixels: Pixels) -> Pixels:
    """Each channel scaled so that the centre has the usual colour."""
    colour = pixels[::2, ::2][disc(len(pixels))[::2, ::2]].mean(axis=0)
    tables = np.outer(_USUAL_COLOUR / np.maximum(colour, _FAINTEST), np.arange(256)).round().clip(0, 255)
    return np.asarray(Image.fromarray(pixels).point(tables.astype(int).ravel().tolist()))

"""Computes Grad-CAM (Selvaraju and others, 2017) from the served network, and draws it.

The layer explained is the stack of maps that the heads read, less their mean in training, which would
otherwise light up every photograph's rim. Only pooling and a head follow it, so its gradient needs no
backward pass through the backbone.
"""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageOps

from eyedesk.acuity.grader import EncodedPhotograph, Grader
from eyedesk.acuity.photographs import retina_mask
from eyedesk.acuity.schemes import Floats, family_of

SHOWN_SIDE = 448


def is_upwards(grader: Grader, encoded: EncodedPhotograph) -> bool:
    """Say whether the estimate is above the mean label. A map shows what moved it in that direction."""
    return (grader.grade_of(encoded).estimate or 0) >= grader.middle


def heat_map(grader: Grader, encoded: EncodedPhotograph) -> Floats:
    """Compute Grad-CAM for the grader's estimate, as a coarse grid from 0 to 1."""
    upwards, signed = is_upwards(grader, encoded), {}
    for scheme in grader.blend.weights:
        family = family_of(scheme)
        layers = list(map(np.subtract, encoded.maps[family], grader.mean_maps[family]))
        slopes = grader.heads[scheme].gradient(encoded.features[family], upwards)
        shares = np.split(slopes, np.cumsum([len(layer) for layer in layers])[:-1])
        sums = (np.einsum("c,cyx->yx", share, layer) for share, layer in zip(shares, layers, strict=True))
        side = layers[0].shape[-1]
        signed[scheme] = np.sum([resized(each, (side, side)) for each in sums], axis=0)
    return combine(signed, grader.blend.weights)


def combine(signed: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """Combine the schemes' maps, each on its own scale, into one from 0 to 1."""
    side = max(map(len, signed.values()))
    total = sum(
        weights[scheme] * resized(each, (side, side)) / (np.sqrt(np.mean(each**2)) or 1)
        for scheme, each in signed.items()
    )
    positive: Floats = np.maximum(total, 0)
    return positive / (positive.max() or 1)


def resized(values: Floats, size: tuple[int, int]) -> Floats:
    """Resize a map by bilinear interpolation."""
    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, Image.Resampling.BILINEAR))


def shown(retina: Image.Image) -> Image.Image:
    """Resize a retina for display, keeping its shape."""
    return ImageOps.contain(retina, (SHOWN_SIDE, SHOWN_SIDE))


def overlay(retina: Image.Image, heat: Floats) -> Image.Image:
    """Draw a heat map over its retina, brighter where it has more weight.

    The retina is dimmed to grey, since it is itself red and yellow.
    """
    picture = shown(retina)
    strength = Image.fromarray(
        (255 * resized(heat, picture.size) ** 1.5 * retina_mask(np.asarray(picture))).astype(np.uint8)
    )
    grey = picture.convert("L").point(lambda value: value * 0.8).convert("RGB")
    colours = ImageOps.colorize(strength, black="#3b0f70", mid="#f1605d", white="#fcfdbf")
    return Image.composite(colours, grey, strength.point(lambda value: value * 0.55))

"""Turns the 13 factors into a model's columns, and its prototypes back into clinical units."""

import numpy as np

from eyedesk.models.lvq.scaling import Floats
from eyedesk.retreatment.columns import AXIS, BOUNDS, FACTORS, Eyes

_MEASURES = [each for each in FACTORS if each.range and each is not AXIS]
_CATEGORIES = [each for each in FACTORS if each.choices]
# The factor behind each of `features`' columns.
_SOURCES = [each.name for each in (*_MEASURES, AXIS, AXIS)] + [c.name for c in _CATEGORIES for _ in c.choices]


def features(eyes: Eyes) -> Floats:
    """Encode eyes as numbers: the axis as a point on a circle, and each category as one-hot columns.

    A laser's maximum goes in as its excess over the minimum, since the two are all but one column.
    """
    eyes = {**eyes, **{most: eyes[most] - eyes[least] for least, most in BOUNDS}}
    angle = np.radians(2 * (eyes["axis"] % 180))
    flags = [eyes[each.name] == choice for each in _CATEGORIES for choice in each.choices]
    return np.column_stack([*(eyes[each.name] for each in _MEASURES), np.cos(angle), np.sin(angle), *flags])


def from_features(row: Floats) -> dict[str, float | str]:
    """Decode one row of `features` into the 13 factors."""
    parts = {each.name: row[np.equal(_SOURCES, each.name)] for each in FACTORS}
    parts |= {most: parts[most] + parts[least] for least, most in BOUNDS}
    cosine, sine = parts["axis"]
    return (
        {each.name: float(parts[each.name][0]) for each in _MEASURES}
        | {"axis": float(np.degrees(np.arctan2(sine, cosine)) / 2 % 180)}
        | {each.name: list(each.choices)[parts[each.name].argmax()] for each in _CATEGORIES}
    )


def numbers(eyes: Eyes) -> Floats:
    """Encode eyes as the paper does, with one number for each factor: a category is its index."""
    columns = {each.name: eyes[each.name] for each in FACTORS} | {"axis": eyes["axis"] % 180}
    for each in _CATEGORIES:
        columns[each.name] = np.argmax([eyes[each.name] == choice for choice in each.choices], axis=0)
    return np.column_stack(list(columns.values())).astype(float)


def from_numbers(row: Floats) -> dict[str, float | str]:
    """Decode one row of `numbers` into the 13 factors."""
    return {
        each.name: list(each.choices)[round(value)] if each.choices else value
        for each, value in zip(FACTORS, row.tolist(), strict=True)
    }

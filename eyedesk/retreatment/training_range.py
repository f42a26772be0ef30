"""Records the values that training saw. Outside them a model gives no risk."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.folder import Input
from eyedesk.retreatment.columns import AXIS, BOUNDS, CHOICE_LABELS, FACTORS, SETTINGS, Eyes

FEWEST_EYES = 10
# A stretch of axes this wide with no eye in it counts as unseen.
WIDEST_GAP = 30
# The values offered in place of a planned setting. The extremes rest on too few eyes.
_USUAL = (0.025, 0.15, 0.5, 0.85, 0.975)
# A laser's minimum and maximum move together, so each is offered at its usual distances from the other.
_OTHER_END = {one: other for pair in BOUNDS for one, other in (pair, pair[::-1])}


def training_range(eyes: Eyes) -> tuple[Input, ...]:
    """Record each measure's range, and the choices that enough eyes had.

    The axis's range runs round the circle, so it may end below its start.
    """
    inputs = []
    for each in FACTORS:
        values = eyes[each.name]
        if each.choices:
            counts = Counter(values.tolist())
            inputs += [Input(name=each.name, value=c) for c in each.choices if counts[c] >= FEWEST_EYES]
            continue
        span = values.min(), values.max()
        if each is AXIS:
            axes = np.unique(values % 180)
            gaps = np.diff(axes, append=axes[0] + 180)
            span = (
                (np.roll(axes, -1)[gaps.argmax()], axes[gaps.argmax()])
                if gaps.max() > WIDEST_GAP
                else (0, 180)
            )
        inputs.append(Input(name=each.name, range=span, unit=each.unit or None))
    return tuple(inputs)


def usual_values(eyes: Eyes) -> dict[str, list[float]]:
    """Give quantiles of each measured setting. A laser's limit is taken relative to its other limit."""
    return {
        each.name: np.quantile(eyes[each.name] - _origin(each.name, eyes), _USUAL, method="nearest").tolist()
        for each in SETTINGS
        if each.range
    }


def candidate_values(name: str, usual: Mapping[str, list[float]], eye: Eyes) -> list[float]:
    """List values to try for one eye's setting, with the planned one among them."""
    values = np.round(np.add(usual[name], _origin(name, eye)), 6)
    return sorted({*values.tolist(), float(eye[name][0])})


def _origin(name: str, eyes: Eyes) -> NDArray[np.float64] | float:
    return eyes[_OTHER_END[name]] if name in _OTHER_END else 0.0


def out_of_range(inputs: Sequence[Input], eyes: Eyes) -> list[tuple[int, str, str]]:
    """List the row, the field and the problem for every value outside the training range."""
    found = []
    for each in FACTORS:
        values, own = eyes[each.name], [seen for seen in inputs if seen.name == each.name]
        if each.choices:
            for choice in sorted(each.choices.keys() - {seen.value for seen in own}):
                problem = f"the model learnt from fewer than {FEWEST_EYES} eyes with {CHOICE_LABELS[choice]}"
                found += [(at, each.name, problem) for at in np.flatnonzero(values == choice).tolist()]
            continue
        low, high = own[0].range or (0, 0)
        outside = (values < low) | (values > high)
        if each is AXIS and (low, high) != (0, 180):
            outside = (values - low) % 180 > (high - low) % 180
        span = f"{low:g} to {high:g} {each.unit}".strip()
        found += [
            (at, each.name, f"{values[at]:g} is outside the range seen in training, {span}")
            for at in np.flatnonzero(outside).tolist()
        ]
    return found

"""The ranges and the methods that a model has seen, beyond which it gives no risk."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from eyedesk.models.folder import Input
from eyedesk.retreatment.columns import AXIS, CHOICE_LABELS, FACTORS, Eyes

FEWEST_EYES = 10
# A stretch of axes this wide with no eye in it counts as unseen.
WIDEST_GAP = 30


def experience_of(eyes: Eyes) -> tuple[Input, ...]:
    """The axis's range runs round the circle, so it may end below its start."""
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


def beyond(inputs: Sequence[Input], eyes: Eyes) -> list[tuple[int, str, str]]:
    """The row, the field and the problem, for every value that the model has not seen."""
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

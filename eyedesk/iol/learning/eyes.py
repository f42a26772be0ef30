"""Works on eyes held as columns, and finds the range of those that a model was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from eyedesk.iol.columns import ACD, AGE, AL, IMPLANTED, LT, PREOP_REFRACTION, K
from eyedesk.iol.formulas import Columns

Eyes = dict[str, NDArray[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

THESIS_INPUTS = ("k", "acd", "al", "age", "preop_refraction")
MEASURES = {each.name: each for each in (K, ACD, AL, AGE, PREOP_REFRACTION, LT, IMPLANTED)}


def take(eyes: Eyes, which: Mask) -> Eyes:
    """Keep the eyes that `which` marks."""
    return {name: values[which] for name, values in eyes.items()}


def rows_lost(before: Eyes, after: Eyes) -> list[int]:
    """List the file's row numbers of the eyes that are in `before` and not in `after`."""
    return before["row"][~np.isin(before["place"], after["place"])].tolist()


def matrix(eyes: Columns, names: Sequence[str]) -> Floats:
    """Stack the named measures as columns, on the last axis."""
    return np.stack(np.broadcast_arrays(*(np.asarray(eyes[name], float) for name in names)), axis=-1)


def patients(eyes: Eyes) -> int:
    """Count the different patients."""
    return len(np.unique(eyes["patient"]))


def length_groups(eyes: Eyes) -> dict[str, Mask]:
    """Mark all eyes, and the thesis's short, medium and long ones."""
    al = eyes["al"]
    return {"all": al > 0, "short": al <= 22, "medium": (al > 22) & (al < 24), "long": al >= 24}


def clinical_result(eyes: Eyes) -> Floats:
    """Give how far from its target each eye ended. The thesis's eyes all aimed at zero."""
    return eyes["postop_refraction"] - np.nan_to_num(eyes["target"])


def fingerprints(eyes: Eyes) -> NDArray[np.uint32]:
    """Give short checksums by which an operation is known again, whatever its patient is then called."""
    # A mean K often ends in half a hundredth, and the added quarter keeps it from rounding either way.
    hundredths = np.round(100 * matrix(eyes, ("al", "k", "implanted", "postop_refraction")) + 0.25)
    return np.array([crc32(row.tobytes()) for row in hundredths.astype("<i4")], np.uint32)


@dataclass(frozen=True)
class TrainingRange:
    """Bounds the training eyes by each measure's range, and by an ellipsoid, since a box has empty corners.

    `names` are the inputs and then the implanted power, which the ellipsoid leaves free.
    """

    names: tuple[str, ...]
    low: Floats
    high: Floats
    centre: Floats
    shape: Floats  # the inverse covariance, scaled so that the farthest training eye is at one

    @classmethod
    def of(cls, eyes: Eyes, inputs: Sequence[str]) -> "TrainingRange":
        """Find the range of some eyes in the `inputs` and the implanted power."""
        values = matrix(eyes, names := (*inputs, "implanted"))
        centre, inverse = values[:, :-1].mean(axis=0), np.linalg.pinv(np.cov(values[:, :-1].T))
        farthest = _distances(values[:, :-1] - centre, inverse).max()
        return cls(names, values.min(axis=0), values.max(axis=0), centre, inverse / (farthest + 1e-9))

    @property
    def limits(self) -> dict[str, str]:
        """Give each measure's range in words, by its label."""
        return {
            MEASURES[name].label: f"{round(low, 2):g} to {round(high, 2):g} {MEASURES[name].unit}"
            for name, low, high in zip(self.names, self.low, self.high, strict=True)
        }

    def refusals(self, eyes: Columns) -> NDArray[np.object_]:
        """Say for each eye why it is unlike the training eyes, or ""."""
        values = matrix(eyes, self.names)
        reasons = np.full(values.shape[:-1], "", object)
        unusual = _distances(values[..., :-1] - self.centre, self.shape) > 1
        reasons[unusual] = "the model learnt from no eye with such a combination of measurements"
        for place, name in reversed(list(enumerate(self.names))):
            column, low, high = values[..., place], self.low[place], self.high[place]
            field = MEASURES[name]
            label = "lens power" if field is IMPLANTED else field.label[0].lower() + field.label[1:]
            limits = self.limits[field.label]
            reasons[(column < low) | (column > high)] = f"the {label} is outside the training range, {limits}"
            reasons[np.isnan(column)] = f"the model needs the {label}"
        return reasons

    def within(self, eyes: Eyes) -> Eyes:
        """Keep the eyes that are like the training eyes."""
        return take(eyes, self.refusals(eyes) == "")


def _distances(offsets: Floats, shape: Floats) -> Floats:
    return np.sum(offsets @ shape * offsets, axis=-1)

"""Runs the trained schemes, each a backbone with one kind of head, and blends them into an ensemble."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.photographs import Pixels
from eyedesk.models.logistic import sigmoid
from eyedesk.models.served import ServedNetwork

Floats = NDArray[np.float32]

BACKBONES = ("timm/efficientnet_b0.ra_in1k", "timm/resnet18.a1_in1k")
KINDS = {"cla": "classification", "reg": "regression", "ord": "ordinal", "lin": "ridge regression"}
PAPERS_KINDS = ("cla", "reg")
ENSEMBLE = "ensemble"
# A scheme's two predictions differ only in classification: its likeliest level, and its mean over the levels.
ANSWER, EXPECTED = 0, 1

_ROUNDS = 10
_WORTH_ANOTHER_BACKBONE = 0.95  # of the squared error; ResNet-18 nearly doubles a prediction's time
_MOST_STRETCH = 1.5

Predictions = Mapping[str, NDArray[np.float64]]


class Encoder:
    """Runs an exported backbone with ONNX Runtime.

    `taps` has the side and the channels of each layer that the heads read, in the network's order.
    """

    def __init__(self, onnx: bytes, taps: Sequence[Sequence[int]]) -> None:
        self._network, self._taps = ServedNetwork(onnx), taps
        self._ends = np.cumsum([side * side * channels for side, channels in taps])[:-1]

    def maps(self, pixels: Pixels) -> list[Floats]:
        """Give each tapped layer's feature maps, shaped (channels, side, side)."""
        parts = np.split(self._network(pixels[None])[0], self._ends)  # type: ignore[arg-type]
        return [part.reshape(-1, side, side) for part, (side, _) in zip(parts, self._taps, strict=True)]


def average_pool(maps: Sequence[Floats]) -> Floats:
    """Turn feature maps into one vector of features, by taking each channel's mean."""
    return np.concatenate([np.einsum("cyx->c", layer) / layer[0].size for layer in maps])


def family_of(scheme: str) -> str:
    """Give a scheme's backbone, such as `eff` for `eff-ord`."""
    return scheme.partition("-")[0]


def kind_of(scheme: str) -> str:
    """Give a scheme's kind of head, such as `ord` for `eff-ord`."""
    return scheme.partition("-")[2]


@dataclass(frozen=True)
class Head:
    """Turns a backbone's features into an estimate.

    It reads the last `width` features. Scaling and batch normalisation are folded into its weights.

    A dense head has a hidden layer, and an ordinal one the `cuts` between levels.
    """

    kind: str
    kernel: Floats
    bias: Floats
    hidden_kernel: Floats | None = None
    hidden_bias: Floats | None = None
    cuts: Floats | None = None

    @property
    def width(self) -> int:
        """Count the features that the head reads."""
        return len(self.kernel if self.hidden_kernel is None else self.hidden_kernel)

    def last_layer(self, features: Any) -> Any:
        """Give the inputs of the output layer, from NumPy's arrays or TensorFlow's."""
        features = features[:, -self.width :]
        if self.hidden_kernel is None:
            return features
        hidden = features @ self.hidden_kernel + self.hidden_bias
        return (hidden + abs(hidden)) / 2

    def logits(self, features: Any) -> Any:
        """Give the outputs before softmax or sigmoid, from NumPy's arrays or TensorFlow's."""
        return self.last_layer(features) @ self.kernel + self.bias

    def predict(self, features: Floats, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give a row for each photograph, with its ANSWER and its EXPECTED value on the scale of `values`."""
        logits = self.logits(features).astype(float)
        if self.kind == "cla":
            odds = np.exp(logits - logits.max(axis=1, keepdims=True))
            return np.column_stack([values[logits.argmax(axis=1)], odds @ values / odds.sum(axis=1)])
        if self.kind == "ord":
            estimates = values[0] + sigmoid(logits - self.cuts) @ np.diff(values)
        else:
            shares = sigmoid(logits[:, 0]) if self.kind == "reg" else logits[:, 0].clip(0, 1)
            estimates = values[0] + shares * np.ptp(values)
        return np.column_stack([estimates, estimates])

    def logit_weights(self, features: Floats, upwards: bool) -> Floats:
        """Give the weights on the logits whose sum a heat map explains.

        They set the likeliest level against the others or, with one logit, point it up or down.
        """
        if self.kind != "cla":
            return np.array([1 if upwards else -1], np.float32)
        levels = len(self.bias)
        return np.eye(levels, dtype=np.float32)[self.logits(features[None]).argmax()] - 1 / levels

    def gradient(self, features: Floats, upwards: bool) -> Floats:
        """Give the gradient of the weighted logits with respect to one photograph's features."""
        slopes = self.kernel @ self.logit_weights(features, upwards)
        if self.hidden_kernel is not None:
            slopes = self.hidden_kernel @ (slopes * (self.last_layer(features[None])[0] > 0))
        return np.pad(slopes, (len(features) - self.width, 0))

    def arrays(self, prefix: str) -> dict[str, Floats]:
        """Give the weights as named arrays, for a model's folder."""
        held = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return {
            f"{prefix}.{name}": values.astype(np.float32)
            for name, values in held.items()
            if values is not None
        }

    @classmethod
    def from_arrays(cls, kind: str, prefix: str, arrays: Mapping[str, Floats]) -> "Head":
        """Rebuild a head from what `arrays` gave."""
        return cls(kind, *(arrays.get(f"{prefix}.{each.name}") for each in fields(cls)[1:]))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Blend:
    """Gives one scheme's own answer, or a weighted mean of several that is then stretched and shifted."""

    weights: dict[str, float]
    reading: int = ANSWER
    stretch: float = 1.0
    shift: float = 0.0

    def estimate(self, predictions: Predictions, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Combine the schemes' predictions into one estimate a row, within the range of `values`."""
        mean = sum(weight * predictions[scheme][:, self.reading] for scheme, weight in self.weights.items())
        return np.clip(self.stretch * mean + self.shift, values[0], values[-1])


def fit_blend(predictions: Predictions, truth: NDArray[np.float64], values: NDArray[np.float64]) -> Blend:
    """Fit the ensemble's weights to out-of-fold predictions.

    The first scheme's backbone is used alone, unless the other lowers the error enough to be worth its time.
    """
    first = family_of(next(iter(predictions)))
    alone, error_alone = _select({s: r for s, r in predictions.items() if family_of(s) == first}, truth)
    together, error_together = _select(predictions, truth)
    weights = together if error_together < _WORTH_ANOTHER_BACKBONE * error_alone else alone
    # A mean shrinks to the middle and would seldom call an end level, so the labels' spread is restored.
    mean = Blend(weights, EXPECTED).estimate(predictions, values)
    stretch = float(np.clip(truth.std() / max(mean.std(), 1e-9), 1, _MOST_STRETCH))
    return Blend(weights, EXPECTED, stretch, float(truth.mean() - stretch * mean.mean()))


def _select(predictions: Predictions, truth: NDArray[np.float64]) -> tuple[dict[str, float], float]:
    """Choose weights by greedy selection (Caruana and others, 2004), and give their mean squared error."""
    errors = np.array([reading[:, EXPECTED] - truth for reading in predictions.values()])
    counts: NDArray[Any] = np.zeros(len(errors))
    for _ in range(_ROUNDS):
        counts[np.argmin(np.mean((counts @ errors + errors) ** 2, axis=1))] += 1
    weights = {
        scheme: float(count) / _ROUNDS for scheme, count in zip(predictions, counts, strict=True) if count
    }
    return weights, float(np.mean((counts @ errors / _ROUNDS) ** 2))

"""The small networks that turn a backbone's features into an estimate, once they are trained."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.encoder import Floats
from eyedesk.models.sigmoid import sigmoid

BACKBONES = ("timm/efficientnet_b0.ra_in1k", "timm/resnet18.a1_in1k")
KINDS = {"cla": "classification", "reg": "regression", "ord": "ordinal", "lin": "ridge regression"}
PAPERS_KINDS = ("cla", "reg")
ENSEMBLE = "ensemble"
# A scheme's two readings differ only in classification: its likeliest level, and its mean over the levels.
ANSWER, EXPECTED = 0, 1


def family_of(scheme: str) -> str:
    return scheme.partition("-")[0]


def kind_of(scheme: str) -> str:
    return scheme.partition("-")[2]


@dataclass(frozen=True)
class Head:
    """Reads the last features, as many as it has rows for. Scaling and batch normalisation are folded in.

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
        return len(self.kernel if self.hidden_kernel is None else self.hidden_kernel)

    def last_layer(self, features: Any) -> Any:
        """This and `logits` take NumPy's arrays or TensorFlow's."""
        features = features[:, -self.width :]
        if self.hidden_kernel is None:
            return features
        hidden = features @ self.hidden_kernel + self.hidden_bias
        return (hidden + abs(hidden)) / 2

    def logits(self, features: Any) -> Any:
        return self.last_layer(features) @ self.kernel + self.bias

    def read(self, features: Floats, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """A row for each photograph, with its ANSWER and its EXPECTED value on the scale of `values`."""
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

    def explained(self, features: Floats, upwards: bool) -> Floats:
        """Weights on the logits: the likeliest level's against the others, or the one logit up or down."""
        if self.kind != "cla":
            return np.array([1 if upwards else -1], np.float32)
        levels = len(self.bias)
        return np.eye(levels, dtype=np.float32)[self.logits(features[None]).argmax()] - 1 / levels

    def slopes(self, features: Floats, upwards: bool) -> Floats:
        """The gradient of what is `explained` with respect to one photograph's features."""
        slopes = self.kernel @ self.explained(features, upwards)
        if self.hidden_kernel is not None:
            slopes = self.hidden_kernel @ (slopes * (self.last_layer(features[None])[0] > 0))
        return np.pad(slopes, (len(features) - self.width, 0))

    def arrays(self, prefix: str) -> dict[str, Floats]:
        held = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return {
            f"{prefix}.{name}": values.astype(np.float32)
            for name, values in held.items()
            if values is not None
        }

    @classmethod
    def from_arrays(cls, kind: str, prefix: str, arrays: Mapping[str, Floats]) -> "Head":
        return cls(kind, *(arrays.get(f"{prefix}.{each.name}") for each in fields(cls)[1:]))  # type: ignore[arg-type]

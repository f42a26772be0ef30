"""Runs an exported backbone with ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.photographs import Pixels
from eyedesk.models.served import ServedNetwork

Floats = NDArray[np.float32]


class Encoder:
    """`taps` has the side and the channels of each layer that the heads read; the backbone's last is last."""

    def __init__(self, onnx: bytes, taps: Sequence[Sequence[int]]) -> None:
        self._network, self._taps = ServedNetwork(onnx), taps
        self._ends = np.cumsum([side * side * channels for side, channels in taps])[:-1]

    def maps(self, pixels: Pixels) -> list[Floats]:
        """Each layer, as (channels, side, side)."""
        parts = np.split(self._network(pixels[None])[0], self._ends)  # type: ignore[arg-type]
        return [part.reshape(-1, side, side) for part, (side, _) in zip(parts, self._taps, strict=True)]


def pooled(maps: Sequence[Floats]) -> Floats:
    """The features: each channel's mean."""
    return np.concatenate([np.einsum("cyx->c", layer) / layer[0].size for layer in maps])

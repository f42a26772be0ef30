"""Runs an exported network with ONNX Runtime."""

import os

# By default ONNX Runtime reports to its maker from a thread, which also hangs a forked worker as it exits.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray

_ROWS_AT_ONCE = 512  # keeps each layer's output in the processor's cache


class ServedNetwork:
    """Turns rows of features into probabilities. Thread-safe."""

    def __init__(self, onnx: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # These networks are too small to gain from a thread pool, and a server has threads of its own.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name
        self._outputs = [self._session.get_outputs()[0].name]

    def __call__(self, features: NDArray[np.bool_]) -> NDArray[np.float32]:
        if len(features) > _ROWS_AT_ONCE:
            starts = range(0, len(features), _ROWS_AT_ONCE)
            return np.concatenate([self(features[start : start + _ROWS_AT_ONCE]) for start in starts])
        return self._session.run(self._outputs, {self._input: features.astype(np.float32)})[0]

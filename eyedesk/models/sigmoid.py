"""The logistic function, for serving code that must not wait for SciPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return (1 + np.tanh(logits / 2)) / 2

"""The sigmoid and softmax functions, for serving code that must not wait for SciPy to import."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    """Turn log odds into probabilities, without overflow."""
    return (1 + np.tanh(logits / 2)) / 2


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    """Turn logits into probabilities that sum to one over the first axis."""
    odds = np.exp(logits - logits.max(axis=0))
    return odds / odds.sum(axis=0)

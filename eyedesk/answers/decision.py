"""From probabilities to a level, when under-triage costs more than over-triage."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eyedesk.knowledge.levels import LEVELS


class Decision:
    """Picks the level of least expected cost.

    Each step below the right level costs `under_triage_cost` times as much as each step above it. The
    best level is then the highest one that the patient reaches with probability 1 / (1 + that cost).
    """

    def __init__(self, class_ranks: Sequence[int], under_triage_cost: float) -> None:
        self.reaches = (np.array(class_ranks)[:, None] >= np.arange(1, len(LEVELS))).astype(np.float32)
        self.threshold = 1 / (1 + under_triage_cost)

    def __call__(self, probabilities: NDArray[np.float32]) -> NDArray[np.int8]:
        return np.add.reduce(probabilities @ self.reaches >= self.threshold, axis=1, dtype=np.int8)

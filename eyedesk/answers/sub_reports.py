"""Makes any network's level monotone, for one that was not built to be."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.rules.schema import Matrix

MOST_FINDINGS = 3
_ROWS_AT_ONCE = 4096

Ranks = NDArray[np.int8]


class SubReports:
    """Gives a patient the highest level of any three of their findings, with the others taken as absent.

    A further finding, or a worse grade, only adds to the choices of three, so it cannot lower the level.
    Every choice of any size would do the same, but would double the work with each finding.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        questions = [question for question in knowledge.questions.values() if question.only_raises]
        cells = np.array([cell for q in questions for cell in _findings(q, knowledge.schema.column(q.id))])
        self._columns = cells[:, 0].astype(np.intp)
        self._absent, self._value, self._lowest, self._highest = cells[:, 1:].T
        self._is_number = np.isin(
            self._columns, [knowledge.schema.column(q.id) for q in questions if q.range]
        )

    def highest(self, level_of: Callable[[Matrix], Ranks], matrix: Matrix) -> Ranks:
        """Return each row's highest level over every choice of up to three of its findings."""
        levels = [max(level_of(block).max() for block in self._of(row)) for row in matrix]
        return np.array(levels, dtype=np.int8)

    def _of(self, row: Matrix) -> Iterator[Matrix]:
        given = row[self._columns]
        bare = row.copy()
        bare[self._columns] = np.where(np.isnan(given) & self._is_number, np.nan, self._absent)
        reported = np.flatnonzero((given >= self._lowest) & (given <= self._highest))
        # The last entry stands for no finding, and writes to a spare column.
        columns, values = np.append(self._columns[reported], len(row)), np.append(self._value[reported], 0)
        choices = _choices(len(reported))
        for start in range(0, len(choices), _ROWS_AT_ONCE):
            chosen = choices[start : start + _ROWS_AT_ONCE]
            block = np.tile(np.append(bare, 0), (len(chosen), 1))
            for finding in chosen.T:
                block[np.arange(len(chosen)), columns[finding]] = values[finding]
            yield block[:, :-1]


@lru_cache(maxsize=32)
def _choices(findings: int) -> NDArray[np.intp]:
    sizes = range(MOST_FINDINGS + 1)
    padded = [
        c + (findings,) * (MOST_FINDINGS - size)
        for size in sizes
        for c in combinations(range(findings), size)
    ]
    return np.array(padded)


def _findings(question: Question, column: int) -> Iterator[tuple[float, ...]]:
    """Yield each finding's column, its cell when absent and present, and the span of cells that have it."""
    if question.range:
        lowest, highest = question.range
        for step in question.steps:
            if question.worse == "higher":
                yield column, lowest, step, step, highest
            else:  # a network reads a number that is exactly on a step as above it
                yield column, highest, step * 0.99, lowest, step
    elif question.several:
        yield from ((column + member, 0, 1, 1, 1) for member in range(question.variable.width))
    else:
        code = question.variable.values.index
        for value in question.variable.values:
            if value != question.absent:
                yield (
                    column,
                    code(question.absent or ""),
                    code(value),
                    code(value),
                    code(question.or_worse(value)[-1]),
                )

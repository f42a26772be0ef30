"""The triage paper's two labellings of an outcome."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.levels import RANK
from eyedesk.rules import TRUE, Evaluator, Expression
from eyedesk.rules.schema import Matrix

Ranks = NDArray[np.int_]


def ecode_1(knowledge: Knowledge, matrix: Matrix, conditions: NDArray[np.str_]) -> Ranks:
    """Return the rank of each diagnosis's own colour, and -1 where the condition is not a known one."""
    ranks = np.full(len(matrix), -1)
    for condition in knowledge.conditions.values():
        rows = conditions == condition.id
        ranks[rows] = RANK[condition.urgency]
        if condition.more_urgent:
            raised = _highest(
                knowledge, matrix[rows], [(condition.more_urgent.when, condition.more_urgent.level)]
            )
            ranks[rows] = np.maximum(ranks[rows], raised)
    return ranks


def ecode_2(knowledge: Knowledge, matrix: Matrix, by_diagnosis: Ranks) -> Ranks:
    """Return the higher of ECode I and the event and symptom rows of the paper's Table 1."""
    table_1 = [(flag.when, flag.level) for flag in knowledge.flags.values() if flag.source == "table_1"]
    return np.maximum(by_diagnosis, _highest(knowledge, matrix, table_1)) if table_1 else by_diagnosis


def _highest(knowledge: Knowledge, matrix: Matrix, rules: Sequence[tuple[Expression, str]]) -> Ranks:
    fired = Evaluator([when for when, _ in rules], knowledge.schema)(matrix) == TRUE
    return (fired * np.array([[RANK[level]] for _, level in rules])).max(axis=0)

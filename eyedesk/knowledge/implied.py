"""Answers that follow from others: someone with no pain at all has no pain on moving the eye."""

import numpy as np

from eyedesk.knowledge.base import Knowledge
from eyedesk.rules import FALSE, Evaluator
from eyedesk.rules.schema import Matrix


class ImpliedAnswers:
    """Fills in the symptoms that the form would not ask about, so that every interface agrees."""

    def __init__(self, knowledge: Knowledge) -> None:
        asked = [(q, q.ask_if) for q in knowledge.questions.values() if q.ask_if and q.is_denied_if_closed]
        self._branches = Evaluator([rule for _, rule in asked], knowledge.schema)
        self._columns = np.array([knowledge.schema.column(q.id) for q, _ in asked], dtype=np.intp)
        self._absent = np.array([q.variable.values.index(q.absent or "") for q, _ in asked])

    def fill(self, matrix: Matrix) -> Matrix:
        """Answer no, in place, to each unanswered symptom whose branch is closed. Returns the matrix."""
        given = matrix.take(self._columns, axis=1)
        unanswered = np.isnan(given)
        if np.count_nonzero(unanswered):
            matrix[:, self._columns] = np.where(
                unanswered & (self._branches(matrix).T == FALSE), self._absent, given
            )
        return matrix

"""Imagines the answers that a patient might still give, so that the assessor can be tried on them."""

from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from eyedesk.diagnosis.model import DiagnosisModel
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.rules.schema import Matrix

DRAWS = 256
_UNRATED = 0.02  # the chance of a finding that the diagnosis model has no rates for
_NOT_SURE_OF_A_DETAIL = 0.25


class Trials:
    """Holds every answer to every question: whose it is in `ids`, and its `rates` in each condition."""

    def __init__(self, knowledge: Knowledge, model: DiagnosisModel) -> None:
        self._knowledge = knowledge
        self.ids: list[str] = []
        self._places: dict[str, slice] = {}
        cells, rates = [], []
        for id, question in knowledge.questions.items():
            answers = dict(_answers(question))
            self._places[id] = slice(len(self.ids), len(self.ids) + len(answers))
            for name, values in answers.items():
                cells.append(knowledge.schema.unknown(1)[0])
                cells[-1][knowledge.schema.columns[id]] = values
                guess = (
                    1 / len(answers) if not question.absent else 1 if name == question.absent else _UNRATED
                )
                rates.append(
                    model.rates.get(question.dates or id, {}).get(name, [guess] * len(model.conditions))
                )
                self.ids.append(id)
        self._cells, self.rates = np.array(cells), np.array(rates, dtype=np.float32).clip(1e-3)
        # Drawn once, so that the same answers always bring the same questions.
        self._luck = np.random.default_rng(0).random((2, DRAWS, len(self.ids)))

    def each(self, row: Matrix, ids: Collection[str]) -> tuple[NDArray[np.intp], Matrix]:
        """Give the places of these questions' answers, and the row with each of them in turn."""
        places = np.flatnonzero([id in ids for id in self.ids])
        return places, np.where(np.isnan(self._cells[places]), row, self._cells[places])

    def together(
        self, row: Matrix, ids: Collection[str], conditions: NDArray[np.float32], power: float
    ) -> Matrix:
        """Draw patients who are like this one, and have answered all of these questions too.

        Each has one of the `conditions`, by its probability. A `power` below 1 makes rare answers commoner.
        """
        drawn = np.searchsorted(conditions.cumsum() / conditions.sum(), (np.arange(DRAWS) + 0.5) / DRAWS)
        rates, rows = self.rates.T[drawn] ** power, np.repeat(row, DRAWS, axis=0)
        for id in ids:
            question, places = self._knowledge.questions[id], self._places[id]
            columns, (luck, doubt) = self._knowledge.schema.columns[id], self._luck[:, :, places]
            if question.several:
                rows[:, columns] = luck < rates[:, places]
                continue
            totals = rates[:, places].cumsum(axis=1)
            rows[:, columns] = self._cells[places, columns][
                (totals >= luck[:, :1] * totals[:, -1:]).argmax(axis=1)
            ]
            if question.absent is None:
                rows[doubt[:, 0] < _NOT_SURE_OF_A_DETAIL, columns] = np.nan
        return rows


def _answers(question: Question) -> Iterator[tuple[str, list[float]]]:
    """Yield each answer by its name in the model's rates, and as its cells."""
    values = question.variable.values
    if question.range:
        for low, high in pairwise((question.range[0], *question.steps, question.range[1])):
            yield f"from {low:g}", [(low + high) / 2]
    for place, value in enumerate(values):
        yield value, [float(other == value) for other in values] if question.several else [place]

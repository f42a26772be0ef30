"""The triage network in use."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.decision import Decision
from eyedesk.answers.network import AnswerModel, FeatureRows, Probabilities
from eyedesk.knowledge import GREEN, LEVELS, ORANGE, RANK, Knowledge
from eyedesk.models.folder import Card, Model
from eyedesk.rules.schema import Matrix, true_places

BUNDLED = Path(__file__).parent / "bundled"
MOST_WEIGHTS = 3
_LEAST_WEIGHT = 0.1  # in log-odds
LEAST_SENSITIVITY = 0.5
LEAST_YOUDEN = 0.2  # sensitivity + specificity - 1, which is 0 for guessing and for one level for everyone


def held_out_objection(card: Card) -> str:
    """Say why a triage model fails its held-out test, or nothing if it passes.

    The card's figures decide, so a model that was saved with no verdict is tested too.
    """
    if card.objection:
        return card.objection
    if len({RANK[level] >= ORANGE for level in card.classes}) < 2:
        return "It must learn from patients who are red or orange, and from patients who are not."
    found = {name: card.held_out_value(name) for name in ("sensitivity", "specificity")}
    # A side with no held-out patient cannot count against the model.
    sensitivity, specificity = (1.0 if value is None else value for value in found.values())
    if sensitivity >= LEAST_SENSITIVITY and round(sensitivity + specificity - 1, 9) >= LEAST_YOUDEN:
        return ""
    had = " and ".join(f"{value:.0%} {name}" for name, value in found.items() if value is not None)
    return (
        f"For red or orange, it had {had} on held-out patients. Sensitivity must be at least "
        f"{LEAST_SENSITIVITY:.0%}, and the two must add up to {1 + LEAST_YOUDEN:.0%}."
    )


class TriageModel(AnswerModel):
    """The network that estimates a patient's level from their answers."""

    def __init__(self, knowledge: Knowledge, model: Model) -> None:
        super().__init__(knowledge, model)
        ranks = [RANK[level] for level in self.card.classes]
        self.decide = Decision(ranks, self.card.settings["under_triage_cost"])
        self._to_levels = np.eye(len(LEVELS), dtype=np.float32)[ranks]
        # For each level, the classes at least as urgent.
        reaches = np.array([[rank >= level for rank in ranks] for level in range(len(LEVELS))])
        self._sides = np.concatenate([reaches, ~reaches]).T.astype(np.float32)
        self._only_raises = np.zeros(knowledge.schema.width, dtype=bool)
        self._absent = np.full(knowledge.schema.width, np.nan)  # NaN for what is not a symptom or event
        for id, question in knowledge.questions.items():
            if question.is_complaint:
                self._absent[knowledge.schema.column(id)] = question.variable.values.index(
                    question.absent or ""
                )
            self._only_raises[knowledge.schema.columns[id]] = question.only_raises

    @property
    def objection(self) -> str:
        return held_out_objection(self.card)

    def _levels_as_reported(self, features: FeatureRows) -> NDArray[np.int8]:
        return self.decide(self.predict(features))

    def by_level(self, probabilities: Probabilities) -> Probabilities:
        """Return the probabilities with a column for every level, even one that training never saw."""
        return probabilities @ self._to_levels

    def weightiest(
        self, matrix: Matrix, features: FeatureRows, ranks: NDArray[np.int8]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the rows and columns of the findings behind each row's level, the weightiest first.

        A weight is how far the log-odds of that level fall when the finding is taken back. Details such as
        dates are left out, since they mean nothing apart from their symptom. For green, it is the symptoms.
        """
        complaints = np.abs(matrix - self._absent) > 0
        found = np.array(true_places(complaints & (ranks == GREEN)[:, None]))
        found = found[:, np.arange(found.shape[1]) - found[0].searchsorted(found[0]) < MOST_WEIGHTS]
        if len(urgent := ranks.nonzero()[0]):
            rows, columns = self._by_weight(features[urgent], ranks[urgent], complaints[urgent])
            found = np.concatenate([found, (urgent[rows], columns)], axis=1)
        return found[0], found[1]

    def _by_weight(
        self, features: FeatureRows, ranks: NDArray[np.int8], complaints: NDArray[np.bool_]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        weighing = self.weigh(features, self._only_raises)
        rows, columns = weighing.rows, weighing.columns
        sides = np.log(np.concatenate([weighing.probabilities, weighing.without]).dot(self._sides) + 1e-9)
        odds = sides[:, : len(LEVELS)] - sides[:, len(LEVELS) :]
        own, places = ranks.take(rows), np.arange(len(rows))
        weights = odds[rows, own] - odds[len(features) :][places, own]
        is_complaint, counts = complaints[rows, columns], weights > _LEAST_WEIGHT
        order = np.lexsort((-weights, ~(counts | is_complaint), rows))
        places -= rows.searchsorted(rows)
        # Symptoms that each do the others' work have no weight alone, so the first is named in any case.
        named = counts.take(order) | (is_complaint.take(order) & (places == 0))
        kept = order[named & (places < MOST_WEIGHTS)]
        return rows.take(kept), columns.take(kept)

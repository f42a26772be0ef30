"""The diagnosis network in use."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.decision import Decision
from eyedesk.answers.network import AnswerModel, FeatureRows, Probabilities
from eyedesk.errors import InputError
from eyedesk.knowledge import LEVELS, ORANGE, RANK, Knowledge
from eyedesk.models.folder import Card, Model
from eyedesk.models.served import ServedNetwork
from eyedesk.rules import RuleSet
from eyedesk.rules.schema import Matrix

BUNDLED = Path(__file__).parent / "bundled"
RATES = "answer_rates.json"
URGENCY = "urgency.onnx"

CANDIDATES = 3
NOT_RULED_OUT = 0.01  # the probability from which a red or orange condition is named
LEAST_FIT = 0.2  # the leader's probability, below which nothing fits
MOST_UNLISTED = 0.2  # the probability of something else, from which nothing fits
_LIKELY = 0.35  # the probability from which advice is fitted to a condition
_JUST_UNDER = 0.98
_UNUSUAL = 0.04  # the share of a condition's patients with a complaint, below which it does not explain it
LEAST_KAPPA = 0.2  # which is 0 for guessing, and for one diagnosis for everyone


def held_out_objection(card: Card) -> str:
    """Say why a diagnosis model fails its held-out test, or nothing if it passes.

    The card's figures decide, so a model that was saved with no verdict is tested too.
    """
    if card.objection:
        return card.objection
    first, by_chance = card.held_out_value("first"), card.held_out_value("first_by_chance")
    if by_chance is None:
        by_chance = 1 / len(card.classes)
    needed = by_chance + LEAST_KAPPA * (1 - by_chance)
    if first is None or first >= needed:
        return ""
    return (
        f"Its first diagnosis was right for {first:.0%} of held-out patients. "
        f"Chance gives {by_chance:.0%}, and it needed {needed:.0%}."
    )


@dataclass(frozen=True, slots=True)
class Ranking:
    """For each patient, the conditions from likeliest down; `not_ruled_out` follows that order."""

    order: NDArray[np.intp]
    not_ruled_out: NDArray[np.bool_]
    nothing_fits: NDArray[np.bool_]


class DiagnosisModel(AnswerModel):
    """The network that estimates the probability of each condition.

    `conditions` are those that both the model and the knowledge have, in the order of its probabilities.
    What these leave of 1 is the probability of something else.
    """

    def __init__(self, knowledge: Knowledge, model: Model) -> None:
        super().__init__(knowledge, model)
        self._listed = [place for place, id in enumerate(self.card.classes) if id in knowledge.conditions]
        if not self._listed:
            raise InputError(
                f"{knowledge.folder / 'conditions.yaml'}: has none of the conditions of {self.name}"
            )
        self.conditions = [knowledge.conditions[self.card.classes[place]] for place in self._listed]
        self.ids = np.array([condition.id for condition in self.conditions])
        self._ranks = np.array([RANK[condition.urgency] for condition in self.conditions], dtype=np.int8)
        self._mildest = self._ranks.min()
        self._is_graver = self._ranks > np.arange(len(LEVELS))[:, None]
        self._named_from = np.where(self._ranks >= ORANGE, NOT_RULED_OUT, np.inf).astype(np.float32)

        cost = self.card.settings["under_triage_cost"]
        self._together = Decision(self._ranks.tolist(), cost)
        self._urgency: tuple[ServedNetwork, Decision] | None = None
        # That network has learnt each condition's urgency, so it is out of date once a clinic changes one.
        learnt = (self.card.trained_for or {}).get("urgencies", {})
        if URGENCY in model.files and all(learnt.get(c.id) == c.urgency for c in self.conditions):
            levels = [RANK[level] for level in self.card.settings["urgencies"]]
            self._urgency = ServedNetwork(model.files[URGENCY]), Decision(levels, cost)

        # For each answer, the share of each condition's patients who give it.
        self.rates: dict[str, dict[str, list[float]]] = {
            id: {value: [shares[place] for place in self._listed] for value, shares in rates.items()}
            for id, rates in json.loads(model.files[RATES]).items()
        }
        complaints = [q for q in knowledge.questions.values() if q.is_complaint and q.id in self.rates]
        self.complaint_columns = np.array([knowledge.schema.column(q.id) for q in complaints], dtype=np.intp)
        self.absent_codes = np.array(
            [q.variable.values.index(q.absent or "") for q in complaints], dtype=float
        )
        absent = np.array([self.rates[q.id][q.absent or ""] for q in complaints])
        self.complaint_rates = (
            1 - absent.reshape(-1, len(self.conditions)).T.copy()
        )  # in row order, for `take`
        self._explains = np.where(self.complaint_rates >= _UNUSUAL, 1.0, -1.0)

    @cached_property
    def rules(self) -> RuleSet | None:
        """The readable rules, less those for a condition that the knowledge lacks."""
        if (stored := super().rules) is None:
            return None
        *learned, default = stored.rules
        return replace(stored, rules=(*(r for r in learned if r.then in self.knowledge.conditions), default))

    @property
    def objection(self) -> str:
        return held_out_objection(self.card)

    @property
    def is_monotone(self) -> bool:
        return self._urgency is not None and super().is_monotone

    def predict(self, features: FeatureRows) -> Probabilities:
        """Returns the probability of each of `conditions` for rows of features."""
        return self._network(features).take(self._listed, axis=1)

    def _levels_as_reported(self, features: FeatureRows) -> NDArray[np.int8]:
        if self._urgency:
            network, decide = self._urgency
            return np.maximum(decide(network(features)), self._mildest)
        probabilities = self.predict(features)
        return np.maximum(self._together(probabilities), self._ranks.take(probabilities.argmax(axis=1)))

    def likeliest(self, matrix: Matrix) -> NDArray[np.str_]:
        """Return the id of each patient's likeliest condition."""
        return self.ids[self.probabilities(matrix).argmax(axis=1)]

    def within(self, probabilities: Probabilities, ranks: NDArray[np.int8]) -> Probabilities:
        """Adjust the probabilities to agree with each patient's final level.

        Where a graver condition would lead, or the graver ones together would call for a higher level, they
        give up just enough to the others. They stay in view, as the next candidates or as not ruled out.
        """
        is_graver = self._is_graver.take(ranks, axis=0)
        graver = probabilities * is_graver
        limit, gravest, together = self._together.threshold, graver.max(axis=1), graver.sum(axis=1)
        if not np.count_nonzero((together >= limit) | (gravest >= probabilities.max(axis=1))):
            return probabilities
        milder = np.maximum(probabilities, 1e-20) * ~is_graver
        with np.errstate(divide="ignore", over="ignore"):
            to_follow = milder.max(axis=1) / gravest
            to_stay_under = np.where(
                together < limit, np.inf, limit / (1 - limit) * milder.sum(axis=1) / together
            )
        factor = np.minimum(to_follow, to_stay_under)[:, None]
        scaled = milder + graver * np.minimum(factor * _JUST_UNDER, 1)
        scaled *= probabilities.sum(axis=1, keepdims=True) / scaled.sum(axis=1, keepdims=True)
        return np.where(factor <= 1, scaled, probabilities).astype(np.float32)

    def likely_causes(self, probabilities: Probabilities) -> list[str | None]:
        """Return each patient's leading condition if it is likely enough to fit advice to, or else None."""
        leaders, is_likely = probabilities.argmax(axis=1), probabilities.max(axis=1) >= _LIKELY
        each = zip(leaders.tolist(), is_likely.tolist(), strict=True)
        return [self.conditions[leader].id if likely else None for leader, likely in each]

    def rank(self, matrix: Matrix, probabilities: Probabilities) -> Ranking:
        """Order each patient's conditions, and mark the dangerous ones that are not ruled out.

        Nothing fits if something else is likely, none stands out, or the leader explains little.
        """
        order = (-probabilities).argsort(axis=1)
        not_ruled_out = (probabilities >= self._named_from)[np.arange(len(order))[:, None], order]
        not_ruled_out[:, :CANDIDATES] = False
        present = np.abs(matrix.take(self.complaint_columns, axis=1) - self.absent_codes) > 0
        explained = np.vecdot(self._explains.take(order[:, 0], axis=0), present)
        weak = np.maximum.reduce(probabilities, axis=1) < LEAST_FIT
        unlisted = np.add.reduce(probabilities, axis=1) <= 1 - MOST_UNLISTED
        return Ranking(order, not_ruled_out, unlisted | weak | (explained <= 0))

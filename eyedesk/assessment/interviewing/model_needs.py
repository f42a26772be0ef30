"""Weighs each question by what its answer may do to the networks' level and to the differential."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.assessment.assessor import Assessor, Verdict
from eyedesk.assessment.interviewing.trials import DRAWS, Trials
from eyedesk.diagnosis.model import CANDIDATES
from eyedesk.knowledge import RED
from eyedesk.rules.schema import Matrix

_RARE_ANSWERS_POWER = 0.6
_MOST_TRACED = 12  # of the drawn patients whose level has moved one way, those that are asked why


@dataclass(slots=True)
class Stakes:
    """The chance that asking a question brings red, a higher level, a lower one, or a better differential."""

    red: float = 0
    higher: float = 0
    lower: float = 0
    differential: float = 0


class ModelNeeds:
    """Estimates what each answer could do to the level and the differential."""

    def __init__(self, assessor: Assessor, trials: Trials) -> None:
        self._assessor, self._trials = assessor, trials

    def __call__(self, row: Matrix, ids: Sequence[str]) -> dict[str, Stakes]:
        """Try each answer by itself and then all together, since a level can take several to move."""
        stakes: dict[str, Stakes] = defaultdict(Stakes)
        if not ids:
            return stakes
        places, tried = self._trials.each(row, set(ids))
        verdict = self._assessor.judge(np.concatenate([row, tried]))
        conditions, rank = self._assessor.diagnosis.predict(verdict.diagnosis_features), verdict.ranks.item(0)
        chances = self._trials.rates[places] @ (conditions[0] / conditions[0].sum())
        outcomes = _moves(verdict, rank) | {"differential": _gains(conditions)}
        for name, values in outcomes.items():
            for place, chance in zip(places.tolist(), (values[1:] * chances).tolist(), strict=True):
                own = stakes[self._trials.ids[place]]
                setattr(own, name, getattr(own, name) + chance)

        # Red is looked for among patients with rarer answers too, since not one may be missed.
        for power, names in ((1, ("red", "higher", "lower")), (_RARE_ANSWERS_POWER, ("red",))):
            drawn = self._trials.together(row, ids, conditions[0], power)
            moves = _moves(self._assessor.judge(drawn), rank)
            for name in names:
                for id, share in self._trace(drawn[moves[name]], ids, name, rank).items():
                    setattr(stakes[id], name, max(getattr(stakes[id], name), share))
        return stakes

    def _trace(self, moved: Matrix, ids: Sequence[str], move: str, rank: int) -> dict[str, float]:
        """For each question, the share of drawn patients whose level moved, and would not have without it."""
        if not len(moved):
            return {}
        some = moved[:: -(-len(moved) // _MOST_TRACED)]
        without = np.repeat(some[None], len(ids), axis=0)
        for rows, id in zip(without, ids, strict=True):
            rows[:, self._assessor.knowledge.schema.columns[id]] = np.nan
        verdict = self._assessor.judge(without.reshape(-1, moved.shape[1]))
        needed = ~_moves(verdict, rank)[move].reshape(len(ids), -1)
        # Where no one answer was needed, the one that pushed hardest takes the credit.
        urgency = (verdict.probabilities @ np.arange(RED + 1)).reshape(len(ids), -1)
        hardest = urgency.argmax(axis=0) if move == "lower" else urgency.argmin(axis=0)
        needed[hardest, np.arange(len(some))] |= ~needed.any(axis=0)
        return dict(zip(ids, (needed.mean(axis=1) * len(moved) / DRAWS).tolist(), strict=True))


def _moves(verdict: Verdict, rank: int) -> dict[str, NDArray[np.bool_]]:
    """Say who has moved from `rank`. A rise by a flag is left out, for flags are asked about in full."""
    risen = verdict.ranks > np.maximum(verdict.floor.flag_ranks, rank)
    return {"red": risen & (verdict.ranks == RED), "higher": risen, "lower": verdict.ranks < rank}


def _gains(conditions: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each row, how much likelier its own leading conditions are than those of the first row."""
    order = np.argsort(-conditions, axis=1)[:, :CANDIDATES]
    leaders, former = np.take_along_axis(conditions, order, axis=1), conditions[:, order[0]]
    # A better first guess is worth a quarter as much as a better first three.
    return (leaders - former).sum(axis=1) + (leaders - former)[:, 0] / 4

"""One patient's differential, with its reasons."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.network import Finding, Findings, Probabilities, Weighing
from eyedesk.diagnosis.model import CANDIDATES, DiagnosisModel
from eyedesk.knowledge import Knowledge
from eyedesk.rules.schema import Matrix

LEADERS = 5  # the conditions that the next question should separate
_MOST_FINDINGS = 4
_LEAST_RATIO = 1.3  # by which a finding must change a condition's odds to be listed
_TYPICAL = 0.55  # the share of a condition's patients with a finding, for its absence to count against
_USUAL = 0.2  # the share with a finding, from which its presence never counts against
_LEAST_INFORMATION = 1e-3  # nats


@dataclass(frozen=True, slots=True)
class Candidate:
    """A condition that the patient may have, with the findings for and against it."""

    id: str
    name: str
    plain: str
    icd10: str
    urgency: str
    probability: float
    findings_for: tuple[Finding, ...] = ()
    findings_against: tuple[Finding, ...] = ()


@dataclass(frozen=True, slots=True)
class FiredRule:
    """The readable rule that covers this patient. It only imitates the network, so it may disagree."""

    number: int
    when: str
    then: str
    fidelity: float | None


@dataclass(frozen=True, slots=True)
class Differential:
    """A patient's likeliest conditions, the dangerous ones not ruled out, and what to ask next."""

    candidates: tuple[Candidate, ...]
    nothing_fits: bool
    not_ruled_out: tuple[Candidate, ...]
    rule: FiredRule | None
    next_question: str | None


class Explainer:
    """Builds one patient's `Differential` from the diagnosis network's output."""

    def __init__(self, knowledge: Knowledge, model: DiagnosisModel) -> None:
        self._model = model
        self._candidate = [
            partial(Candidate, c.id, c.name, c.plain, c.icd10, c.urgency) for c in model.conditions
        ]
        self._finding = Findings(knowledge)
        absences = list(zip(model.complaint_columns.tolist(), model.absent_codes.tolist(), strict=True))
        self._typical = [
            [(*absences[i], self._finding(*absences[i])) for i in np.argsort(-rates) if rates[i] >= _TYPICAL]
            for rates in model.complaint_rates
        ]
        # A usual feature may favour another condition, but no clinician would count it against this one.
        answers = [
            (id, value, shares) for id, rates in model.rates.items() for value, shares in rates.items()
        ]
        self._usual: list[set[tuple[str, str | float]]] = [
            {(id, value) for id, value, shares in answers if shares[index] >= _USUAL}
            for index in range(len(model.conditions))
        ]
        rules = model.rules.rules if model.rules else ()
        self._rules = [FiredRule(n, str(r.when), str(r.then), r.fidelity) for n, r in enumerate(rules, 1)]

        # Every answer that a patient could give; each member of a set counts as its own yes and no.
        self._question_ids = list(knowledge.questions)
        outcomes: list[tuple[int, list[float]]] = []
        for position, question in enumerate(knowledge.questions.values()):
            for shares in model.rates.get(question.id, {}).values():
                outcomes.append((position, shares))
                if question.several:
                    outcomes.append((position, [1 - share for share in shares]))
        self._asked_by = np.array([position for position, _ in outcomes], dtype=np.intp)
        # In row order, or `take` would copy the whole table for every patient.
        rates = np.array([shares for _, shares in outcomes], dtype=np.float32).clip(1e-6).T.copy()
        self._rates_and_entropies = np.concatenate([rates, -rates * np.log(rates)], axis=1)

    def __call__(
        self, row: Matrix, weighing: Weighing, probabilities: Probabilities, unanswered: NDArray[np.bool_]
    ) -> Differential:
        """Return one patient's differential.

        `probabilities` are those shown, which agree with the level; the weighing has the network's own.
        """
        ranking = self._model.rank(row, probabilities)
        order, shares, values = ranking.order[0], probabilities[0].tolist(), row[0].tolist()
        columns, first = weighing.columns.tolist(), order[:CANDIDATES]
        candidates = []
        for index, without in zip(
            first.tolist(), weighing.without.take(first, axis=1).T.tolist(), strict=True
        ):
            share = weighing.probabilities.item(index)
            odds = share / (1.000001 - share)
            # The probabilities at which taking a finding back has moved the odds by the least ratio.
            below, above = odds / (odds + _LEAST_RATIO), odds / (odds + 1 / _LEAST_RATIO)
            by_effect = sorted(zip(without, columns, strict=True))
            helps = [self._finding(c, values[c]) for rest, c in by_effect[:_MOST_FINDINGS] if rest < below]
            hinders = [
                finding for column, absent, finding in self._typical[index] if values[column] == absent
            ]
            hinders = hinders[: _MOST_FINDINGS // 2]
            against = [self._finding(c, values[c]) for rest, c in reversed(by_effect) if rest > above]
            hinders += [f for f in against if (f.id, f.value) not in self._usual[index]]
            del hinders[_MOST_FINDINGS:]
            candidates.append(self._candidate[index](round(shares[index], 4), tuple(helps), tuple(hinders)))
        dangers = order[ranking.not_ruled_out[0]].tolist()
        return Differential(
            candidates=tuple(candidates),
            nothing_fits=ranking.nothing_fits.item(),
            not_ruled_out=tuple([self._candidate[i](round(shares[i], 4)) for i in dangers]),
            rule=self._rules[self._model.rules.fired(row).item()] if self._model.rules else None,
            next_question=self._next_question(order[:LEADERS], probabilities[0], unanswered),
        )

    def _next_question(
        self, leaders: NDArray[np.intp], probabilities: NDArray[np.float32], unanswered: NDArray[np.bool_]
    ) -> str | None:
        """Return the unanswered question that has the most mutual information with the leading conditions."""
        weights = probabilities.take(leaders)
        weights /= sum(weights.tolist())
        rates, entropies = weights.dot(self._rates_and_entropies.take(leaders, axis=0)).reshape(2, -1)
        losses = np.bincount(self._asked_by, rates * np.log(rates) + entropies, len(unanswered)) * unanswered
        best = losses.argmin()
        return self._question_ids[best] if losses[best] < -_LEAST_INFORMATION else None

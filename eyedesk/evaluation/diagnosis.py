"""Measures the differential."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from eyedesk.answers.cases import Cases
from eyedesk.assessment import Assessor
from eyedesk.diagnosis.model import CANDIDATES
from eyedesk.evaluation.levels import MOST_URGENT_FIRST
from eyedesk.evaluation.readable_rules import RuleScores, score_rules
from eyedesk.evaluation.subgroups import subgroups
from eyedesk.models.metrics import (
    Calibration,
    ClassScores,
    Estimate,
    calibration,
    per_class,
    share,
    share_among,
)

MOST_MISTAKES = 15


@dataclass(frozen=True)
class ConditionScores(ClassScores):
    """Precision, recall and F1 are for the first diagnosis."""

    first_three: Estimate


@dataclass(frozen=True)
class Mistake:
    truth: str
    called: str
    rows: int


@dataclass(frozen=True)
class DiagnosisScores:
    """Shares are keyed `first` and `first_three`. A condition that was never learnt counts as missed."""

    shares: dict[str, Estimate]
    by_urgency: dict[str, dict[str, Estimate]]
    subgroups: dict[str, dict[str, Estimate]]
    per_condition: dict[str, ConditionScores]
    calibration: dict[str, Calibration]
    commonest_mistakes: list[Mistake]
    never_learnt: list[str]
    rules: RuleScores | None


def score_diagnosis(assessor: Assessor, cases: Cases) -> DiagnosisScores:
    knowledge, classes = assessor.knowledge, assessor.diagnosis.ids.tolist()
    truth, patients = cases.labels, cases.patients
    probabilities = assessor.conditions(cases.matrix, assessor.ranks(cases.matrix))
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :CANDIDATES]
    named, sure = np.array(classes)[order], np.take_along_axis(probabilities, order, axis=1)
    first = named[:, 0]
    hits = {"first": first == truth, "first_three": (named == truth[:, None]).any(axis=1)}
    predicted = {"first": sure[:, 0], "first_three": sure.sum(axis=1)}

    def by_group(groups: dict[str, np.ndarray]) -> dict[str, dict[str, Estimate]]:
        return {
            group: {name: share_among(right, rows, patients) for name, right in hits.items()}
            for group, rows in groups.items()
            if rows.any()
        }

    urgency = np.array([knowledge.conditions[id].urgency for id in truth])
    occurring = [id for id in knowledge.conditions if id in truth or id in first]
    wrong = Counter(zip(truth[~hits["first"]].tolist(), first[~hits["first"]].tolist(), strict=True))
    return DiagnosisScores(
        shares={name: share(right, patients) for name, right in hits.items()},
        by_urgency=by_group({level: urgency == level for level in MOST_URGENT_FIRST}),
        subgroups=by_group(subgroups(knowledge.schema, cases.matrix)),
        per_condition={
            id: ConditionScores(
                **vars(scores), first_three=share_among(hits["first_three"], truth == id, patients)
            )
            for id, scores in per_class(truth, first, occurring, patients).items()
        },
        calibration={name: calibration(right, predicted[name], patients) for name, right in hits.items()},
        commonest_mistakes=[Mistake(*pair, rows) for pair, rows in wrong.most_common(MOST_MISTAKES)],
        never_learnt=sorted(set(truth.tolist()) - set(classes)),
        rules=score_rules(assessor, "diagnosis", cases, first),
    )

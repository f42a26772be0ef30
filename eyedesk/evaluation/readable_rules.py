"""How closely a model's readable rules follow what they were extracted from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.cases import Cases, Job
from eyedesk.assessment import Assessor
from eyedesk.assessment.rule_sets import rule_set
from eyedesk.models.metrics import Estimate, share
from eyedesk.models.report import Section, Table, decimal, percent
from eyedesk.rules import RuleSet, comparisons
from eyedesk.rules.extraction.metrics import outcomes
from eyedesk.rules.schema import Matrix


@dataclass(frozen=True)
class RuleScores:
    """`rules` counts the default, and `mean_conditions` does not. Triage rules include the flags."""

    rules: int
    mean_conditions: float
    agreement: Estimate
    accuracy: Estimate


def decided_by(rules: RuleSet, matrix: Matrix) -> NDArray[np.str_]:
    return outcomes(rules).astype(str)[rules.fired(matrix)]


def mean_conditions(rules: RuleSet) -> float:
    return sum(len(list(comparisons(rule.when))) for rule in rules.rules) / max(len(rules.rules) - 1, 1)


def score_rules(assessor: Assessor, job: Job, cases: Cases, taught: NDArray[np.str_]) -> RuleScores | None:
    """None for a model that has no rules."""
    if (assessor.triage if job == "triage" else assessor.diagnosis).rules is None:
        return None
    rules = rule_set(assessor, job)
    given = decided_by(rules, cases.matrix)
    return RuleScores(
        len(rules.rules),
        mean_conditions(rules),
        share(given == taught, cases.patients),
        share(given == cases.labels, cases.patients),
    )


def rules_sections(scores: RuleScores | None, teacher: str) -> list[Section]:
    if scores is None:
        return []
    header = ["Rules", "Conditions a rule", f"Agree with {teacher}", "Agree with the label"]
    row = [
        f"{scores.rules:,}",
        decimal(scores.mean_conditions, 1),
        *map(percent, (scores.agreement, scores.accuracy)),
    ]
    return [
        Section("Readable rules", [Table("The rules that can be exported, run on these rows", header, [row])])
    ]

"""Joins triage and diagnosis while one of them is being trained or scored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, cast

from eyedesk.answers.cases import Cases, JobName
from eyedesk.answers.network import RULES
from eyedesk.assessment.assessor import Assessor
from eyedesk.assessment.rule_sets import diagnosis_rules, rule_set, triage_rules
from eyedesk.knowledge import Knowledge
from eyedesk.models.folder import Model
from eyedesk.rules import RuleSet


@dataclass(frozen=True)
class Harness:
    """The knowledge and the models beside which another model is tried. None means the bundled one.

    A model is loaded only if it is needed, so one that no longer fits the knowledge can still be replaced.
    """

    knowledge: Knowledge
    triage_model: Model | Path | None = None
    diagnosis_model: Model | Path | None = None

    @classmethod
    def of(cls, assessor: Assessor) -> Self:
        """Make a harness of an assessor's knowledge and models."""
        return cls(assessor.knowledge, assessor.triage.model, assessor.diagnosis.model)

    def assessor(self, model: Model) -> Assessor:
        """Make an assessor with `model` in its job's place, even if that failed its held-out test."""
        parts: dict[str, Any] = vars(self) | {f"{model.card.job}_model": model}
        return Assessor(**parts, allow_unfit=True)

    def rule_set(self, model: Model) -> RuleSet | None:
        """Return the rules that a model would export, if it has any."""
        return rule_set(self.assessor(model), cast(JobName, model.card.job)) if RULES in model.files else None

    def extract_rules(self, model: Model, cases: Cases, seed: int) -> RuleSet:
        """Find rules that imitate the final level, or the first diagnosis."""
        if model.card.job == "triage":
            return triage_rules(self.assessor(model), cases, seed)
        return diagnosis_rules(self.knowledge, model, cases, seed)

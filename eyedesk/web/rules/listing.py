"""A model's rules, worded for reading. They change only with the models, so the work is done once."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from eyedesk.answers.cases import JobName
from eyedesk.assessment import Assessor
from eyedesk.assessment.rule_sets import readable_names, rule_set
from eyedesk.knowledge import RANK
from eyedesk.rules import Rule, export, symbols
from eyedesk.rules.ruleset import ALWAYS
from eyedesk.rules.schema import Matrix
from eyedesk.rules.wording import figures, phrase


@dataclass(frozen=True)
class WordedRule:
    """One rule in the words of the page.

    `when` is empty for the default rule. `level` is the outcome's colour.
    """

    number: int
    when: str
    outcome: str
    outcome_name: str
    level: str
    symbols: str
    figures: str
    note: str


class Listing:
    """One model's rules, ready to show and download. Raises `InputError` if the model has none."""

    def __init__(self, assessor: Assessor, job: JobName) -> None:
        self._rule_set = rule_set(assessor, job)
        self._names = readable_names(assessor.knowledge)
        self._conditions = assessor.knowledge.conditions
        self._files: dict[str, str] = {}
        self.description = self._rule_set.description
        self.rules = [self._worded(number, rule) for number, rule in enumerate(self._rule_set.rules, 1)]

    def outcomes(self) -> list[tuple[str, str]]:
        """List each outcome and a label for it: levels most urgent first, and conditions by name."""
        counts = Counter((rule.outcome, rule.outcome_name) for rule in self.rules)
        ordered = sorted(counts, key=lambda outcome: (-RANK.get(outcome[0], 0), outcome[1].casefold()))
        return [(id, f"{name} ({counts[id, name]})") for id, name in ordered]

    def fired(self, row: Matrix) -> WordedRule:
        """Return the first rule that holds for one patient."""
        return self.rules[self._rule_set.fired(row)[0]]

    def file(self, format: str) -> str:
        """Return the rules in an export format."""
        if format not in self._files:
            self._files[format] = export(self._rule_set, format, self._names)
        return self._files[format]

    def _worded(self, number: int, rule: Rule) -> WordedRule:
        outcome = str(rule.then)
        return WordedRule(
            number=number,
            when="" if rule.when == ALWAYS else phrase(rule.when, self._names),
            outcome=outcome,
            outcome_name=self._names.outcome(rule.then),
            level=outcome if outcome in RANK else self._conditions[outcome].urgency,
            symbols=symbols(rule, self._rule_set.target),
            figures=figures(rule),
            note=rule.note,
        )


listing_of = lru_cache(maxsize=4)(Listing)

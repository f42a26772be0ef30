"""Finds the ways in which rules could still come true, once more questions have been answered."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from eyedesk.rules import FALSE, TRUE, Evaluator, Expression, Schema, alternatives
from eyedesk.rules.schema import Matrix


@dataclass(frozen=True, slots=True)
class Prospect:
    """One alternative of the rule at position `rule`.

    It `needs` the right answer to each of some open questions, and `assumes` something of others that only
    holds while they are unknown. It is `in_doubt` if it also hangs on an answer that will stay unknown.
    """

    rule: int
    needs: tuple[str, ...]
    assumes: tuple[str, ...]
    in_doubt: bool


class Prospects:
    def __init__(self, rules: Sequence[Expression], schema: Schema) -> None:
        terms = [(place, term) for place, rule in enumerate(rules) for term in alternatives(rule)]
        places = {test: None for _, term in terms for test in term}
        tests = {test: place for place, test in enumerate(places)}
        self._evaluator = Evaluator(list(tests), schema) if tests else None
        self._variables = [test.variable for test in tests]
        self._terms = [(rule, [tests[test] for test in term]) for rule, term in terms]
        self._members = np.zeros((len(terms), len(tests)), dtype=np.float32)
        for term, (_, members) in enumerate(self._terms):
            self._members[term, members] = 1

    def __call__(self, row: Matrix, open_questions: Collection[str]) -> Iterator[Prospect]:
        """Yield each alternative that no settled answer has made false."""
        truth = self._evaluator(row)[:, 0] if self._evaluator else np.zeros(0)
        is_open = np.array([name in open_questions for name in self._variables], dtype=bool)
        ruled_out = self._members @ ((truth == FALSE) & ~is_open).astype(np.float32)
        true, unsettled, names = (truth == TRUE).tolist(), is_open.tolist(), self._variables
        for term in np.flatnonzero(ruled_out == 0).tolist():
            rule, tests = self._terms[term]
            yield Prospect(
                rule,
                needs=tuple([names[test] for test in tests if unsettled[test] and not true[test]]),
                assumes=tuple([names[test] for test in tests if unsettled[test] and true[test]]),
                in_doubt=not all(unsettled[test] or true[test] for test in tests),
            )

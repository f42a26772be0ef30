"""The least level that the red flags allow."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from eyedesk.knowledge import RANK, RED, YELLOW, Knowledge
from eyedesk.knowledge.answers import said_not_sure
from eyedesk.knowledge.base import UNSURE_ROUTE
from eyedesk.rules import FALSE, TRUE, UNKNOWN, All, AnyOf, Comparison, Evaluator, Expression
from eyedesk.rules.evaluator import Truth, column_of
from eyedesk.rules.schema import Matrix, true_places

Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Floor:
    """What the flags say of a block of patients. Each array has a column for each patient."""

    ranks: NDArray[np.int8]
    flag_ranks: NDArray[np.int8]  # what the flags that fired ask for, before any open question
    fired: Mask  # a row for each flag
    open_questions: Mask  # a row for each question: unanswered, and a flag hangs on it
    unanswered: Mask  # a row for each question: unanswered, and not ruled out by its branch
    in_doubt: Mask  # asked about a flag that has steps for the unsure, and could not say
    immediate: Mask  # has a flag for which minutes matter
    advice_applies: Mask  # a row for each step and then each warning
    alternatives: Truth


def open_only_on_symptoms(knowledge: Knowledge, rule: Expression) -> Expression:
    """Rewrite a rule to be false, not unknown, where it lacks an answer that holds no flag open.

    Were a missing detail enough, saying yes to the last symptom would close a flag without firing it, and so
    lower the level.
    """
    if not isinstance(rule, Comparison):
        return type(rule)(tuple(open_only_on_symptoms(knowledge, part) for part in rule.parts))
    if not rule.is_three_valued or knowledge.questions[rule.variable].holds_flags_open:
        return rule
    return replace(rule, if_unknown=False)


class RedFlags:
    """Evaluates the flags, the branches and the advice's rules together, to give each patient's `Floor`."""

    def __init__(self, knowledge: Knowledge) -> None:
        flags = list(knowledge.flags.values())
        questions = list(knowledge.questions.values())
        always = All(())
        expressions: list[Expression] = [
            *(open_only_on_symptoms(knowledge, flag.when) for flag in flags),
            *(flag.immediate or AnyOf(()) for flag in flags),
            *(question.ask_if or always for question in questions),
            *(step.only_if or always for step in knowledge.steps.values()),
            *(warning.only_if or always for warning in knowledge.warnings.values()),
        ]
        # Many entries share a rule, and each distinct rule is evaluated once.
        distinct = {expression: position for position, expression in enumerate(dict.fromkeys(expressions))}
        self._evaluator = Evaluator(list(distinct), knowledge.schema)
        self._positions = np.array([distinct[expression] for expression in expressions])
        self._flag_rows = slice(0, len(flags))
        self._immediate_rows = slice(len(flags), 2 * len(flags))
        self._branch_rows = slice(2 * len(flags), 2 * len(flags) + len(questions))
        self._advice_rows = slice(self._branch_rows.stop, None)
        self._ranks = np.array([[RANK[flag.level]] for flag in flags], dtype=np.int8)
        self._columns = np.array([knowledge.schema.column(question.id) for question in questions])
        self._holds_open = np.array([[question.holds_flags_open] for question in questions])
        place = {question.id: position for position, question in enumerate(questions)}
        self._gravest = np.array([place[id] for id in knowledge.gravest_questions], dtype=np.intp)
        self._questioned = self._columns[[place[id] for id in knowledge.questioned_if_answered]]
        self._doubt_rank = np.int8(RANK[knowledge.routes[UNSURE_ROUTE].level])
        # The rank of the flag that each alternative belongs to, and 0 for those of other rules.
        owned = self._evaluator.owners == self._positions[self._flag_rows, None]
        self._alternative_ranks = (owned * self._ranks).max(axis=0)[:, None]
        # The columns that each alternative cites, padded with one beyond the last.
        longest = max(map(len, self._evaluator.alternatives))
        self._cites = np.full((owned.shape[1], longest), knowledge.schema.width)
        for alternative, tests in enumerate(self._evaluator.alternatives):
            for position, test in enumerate(tests):
                if test.operator != "lacks" and test.value is not None:
                    self._cites[alternative, position] = column_of(test, knowledge.schema)
        hinges = [
            {t.variable for t in tests if t.if_unknown is None} for tests in self._evaluator.alternatives
        ]
        mentions = np.array([[question.id in names for names in hinges] for question in questions])
        self._hinges_on = (mentions & owned.any(axis=0)).T.astype(np.float32, order="C")

    def __call__(self, matrix: Matrix) -> Floor:
        alternatives = self._evaluator.each_alternative(matrix)
        values = self._evaluator.combine(alternatives)
        each = values.take(self._positions, axis=0)
        true = each == TRUE
        fired = true[self._flag_rows]
        ranks = flag_ranks = np.maximum.reduce(fired * self._ranks)
        unanswered = np.isnan(matrix).T.take(self._columns, axis=0) & (each[self._branch_rows] != FALSE)
        open_questions = unanswered & self._holds_open
        in_doubt = np.zeros(len(matrix), dtype=bool)
        if len(gaps := open_questions.any(axis=0).nonzero()[0]):
            open_questions[:, gaps] &= self._hinged_on(alternatives[:, gaps], values[:, gaps])
            questioned, in_doubt = self._doubts(matrix, open_questions[self._gravest])
            held = np.maximum(open_questions.any(axis=0) * np.int8(YELLOW), questioned * self._doubt_rank)
            ranks = np.maximum(ranks, held)
        return Floor(
            ranks=ranks,
            flag_ranks=flag_ranks,
            fired=fired,
            open_questions=open_questions,
            unanswered=unanswered,
            in_doubt=in_doubt,
            immediate=(fired & true[self._immediate_rows]).any(axis=0),
            advice_applies=true[self._advice_rows],
            alternatives=alternatives,
        )

    def _hinged_on(self, alternatives: Truth, values: Truth) -> Mask:
        """Mark, for each question and patient, whether an undecided flag could fire by way of it."""
        undecided = (alternatives == UNKNOWN) & (values == UNKNOWN).take(self._evaluator.owners, axis=0)
        some = undecided.any(axis=1).nonzero()[0]
        return self._hinges_on[some].T @ undecided[some].astype(np.float32) > 0

    def _doubts(self, matrix: Matrix, gravest_open: Mask) -> tuple[Mask, Mask]:
        """Mark who was questioned and left a gravest question open; then add who said "not sure" to one."""
        answered = ~np.isnan(matrix[:, self._questioned]).any(axis=1)
        questioned = np.logical_and(gravest_open.any(axis=0), answered)
        said_so = gravest_open & said_not_sure(matrix[:, self._columns[self._gravest]]).T
        return questioned, np.logical_or(questioned, said_so.any(axis=0))

    def cited(self, matrix: Matrix, floor: Floor) -> Mask:
        """Mark the cells of the matrix that made each patient's most urgent flags true."""
        alternatives, rows = true_places(floor.alternatives == TRUE)
        deciding = self._alternative_ranks.take(alternatives) == floor.flag_ranks.take(rows)
        cited = np.zeros((len(matrix), matrix.shape[1] + 1), dtype=bool)
        cited[rows[deciding, None], self._cites[alternatives[deciding]]] = True
        return cited[:, :-1] & (matrix >= 0)

    def certain_emergency(self, matrix: Matrix, still_to_ask: set[str]) -> bool:
        """Say whether a red flag has fired for one patient that no answer still to come could undo.

        Strong pain is red unless known to come and go, so it is not certain until that has been asked.
        """
        red = (self._evaluator.each_alternative(matrix) == TRUE) & (self._alternative_ranks == RED)
        return any(
            still_to_ask.isdisjoint(test.variable for test in self._evaluator.alternatives[alternative])
            for alternative in np.flatnonzero(red)
        )

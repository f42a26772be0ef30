"""Grows a decision tree by information gain on a teacher's answers, and gives its leaves as rules."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from eyedesk.rules.expression import All
from eyedesk.rules.extraction.bins import Bins, Condition
from eyedesk.rules.extraction.metrics import Teacher, one_per_row
from eyedesk.rules.ruleset import ALWAYS, Outcome, Rule, RuleSet
from eyedesk.rules.schema import Matrix, Schema


@dataclass(frozen=True)
class Split:
    """Is an inner node of the tree; a leaf is a bare outcome."""

    condition: Condition
    if_true: "Split | Outcome"
    if_false: "Split | Outcome"


class InformationGainTree:
    """Grows a binary tree whose every split most reduces the entropy of the teacher's answers."""

    def __init__(
        self,
        schema: Schema,
        matrix: Matrix,
        teacher: Teacher,
        *,
        max_leaves: int | None = None,
        min_leaf_rows: int = 1,
        seed: int = 0,
    ) -> None:
        outcomes, labels = np.unique(one_per_row(teacher(matrix), len(matrix)), return_inverse=True)
        self._schema, self._outcomes = schema, outcomes.tolist()
        self._bins = Bins(schema, matrix, labels)
        self._conditions = [c for index in range(len(self._bins.columns)) for c in self._candidates(index)]
        met = np.zeros((len(matrix), len(self._conditions) + 1), dtype=np.float32, order="F")
        for position, (column, bins) in enumerate(self._conditions):
            met[:, position] = np.uint64(bins) >> self._bins.codes[column] & 1
        learner = DecisionTreeClassifier(
            criterion="entropy", max_leaf_nodes=max_leaves, min_samples_leaf=min_leaf_rows, random_state=seed
        )
        self._root = self._read(learner.fit(met, labels), 0)

    @cached_property
    def rule_set(self) -> RuleSet:
        """Gives a rule for each leaf. They are disjoint and cover every input, so the default never fires."""
        rules = self._leaves(self._root, ())
        if isinstance(self._root, Split):
            rules.append(Rule(ALWAYS, rules[-1].then))
        return RuleSet(self._schema, tuple(rules))

    def _candidates(self, index: int) -> list[Condition]:
        size = self._bins.columns[index].size
        if index < len(self._bins.numbers):
            known = [(1 << size) - (1 << first) for first in range(1, size)]
        else:
            known = [1 << place for place in range(size)]
        if self._bins.codes[index].all():
            return [Condition(index, bins << 1) for bins in known]
        return [Condition(index, bins << 1 | unknown) for bins in [*known, 0] for unknown in (0, 1)]

    def _read(self, learner: DecisionTreeClassifier, node: int) -> Split | Outcome:
        nodes = learner.tree_
        if nodes.children_left[node] < 0:
            return self._outcomes[nodes.value[node].argmax()]
        if_true = self._read(learner, nodes.children_right[node])
        if_false = self._read(learner, nodes.children_left[node])
        if not isinstance(if_true, Split) and if_true == if_false:
            return if_true
        return Split(self._conditions[nodes.feature[node]], if_true, if_false)

    def _leaves(self, node: Split | Outcome, path: tuple[Condition, ...]) -> list[Rule]:
        if not isinstance(node, Split):
            return [Rule(All(self._bins.comparisons(path)), node)]
        column, bins = node.condition
        opposite = Condition(column, bins ^ ((2 << self._bins.columns[column].size) - 1))
        return self._leaves(node.if_true, (*path, node.condition)) + self._leaves(
            node.if_false, (*path, opposite)
        )

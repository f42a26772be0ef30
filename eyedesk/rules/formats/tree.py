"""Arranges rules as a tree: it branches wherever the rules fall on different sides of one variable.

The leaves of a decision tree come back as that tree, in whatever order they are listed and even with implied
conditions dropped. Rules that overlap stay a list, since there the order matters.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from eyedesk.rules.expression import All, Expression, comparisons
from eyedesk.rules.regions import Axis, Box
from eyedesk.rules.ruleset import RuleSet

MAX_DEPTH = 40
# The last few rules of any list can be split by chance, which would only make the list harder to follow.
_FEWEST_AFTER_A_LIST = 4
# Trying every start would be quadratic in a long list whose rules all test one variable.
_MOST_STARTS_TRIED = 20


@dataclass(frozen=True)
class Node:
    """Is a branch or a leaf of the tree. A leaf has the position of its `rule`.

    A case takes the first child whose tests are all true.

    A case that can take no child is decided by the default rule.
    """

    tests: tuple[Expression, ...]
    children: tuple["Node", ...] = ()
    rule: int | None = None


def grow(rule_set: RuleSet) -> Node:
    """Returns the root of a tree that decides every case as the rules do."""
    return _Grower(rule_set).root()


class _Grower:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rules, self.space = rule_set.rules, rule_set.space
        # Rules after the first `always` can never fire, and are left out.
        self.default = rule_set.default
        everything = self.space.everything
        self.hulls = [reduce(or_, self.space.boxes(rule.when), 0) or everything for rule in self.rules]
        self.tested = [set(self.space.restrictions(hull)) for hull in self.hulls]

    def root(self) -> Node:
        positions = range(len(self.rules))[: self.default]
        return Node((), self.children(positions, self.space.everything, depth=0))

    def children(self, positions: Sequence[int], region: Box, depth: int) -> tuple[Node, ...]:
        """Lists rules in order, up to the first from which all the rest can branch."""
        start, split = self.first_split(positions, region) if depth < MAX_DEPTH else (len(positions), None)
        listed = tuple(self.leaf(position, region) for position in positions[:start])
        if split is None:
            closed = self.default is None or any(not leaf.tests for leaf in listed)
            return listed if closed else (*listed, Node((), rule=self.default))
        branches = self.branches(*split, region, depth)
        return (*listed, Node((), branches)) if listed else branches

    def first_split(
        self, positions: Sequence[int], region: Box
    ) -> tuple[int, tuple[Axis, dict[int, list[int]]] | None]:
        """Finds the earliest rule from which all the rest branch on one axis, and their groups."""
        shared, candidates = set(self.space.axes), []
        for start in reversed(range(len(positions))):
            shared = shared & self.tested[positions[start]]
            if not shared:
                break
            if start == 0 or len(positions) - start >= _FEWEST_AFTER_A_LIST:
                candidates.append((start, shared))
        for start, axes in reversed(candidates[-_MOST_STARTS_TRIED:]):
            # Trees list their tests from the root down, so the first that splits is the original question.
            for axis in dict.fromkeys(map(self.space.axis, comparisons(self.rules[positions[start]].when))):
                groups = self.groups(positions[start:], axis, region) if axis in axes else {}
                whole = len(groups) == 1 and start == 0 and len(positions) > 1
                if len(groups) > 1 or (whole and axis.cells(region) not in groups):
                    return start, (axis, groups)
        return len(positions), None

    def groups(self, positions: Sequence[int], axis: Axis, region: Box) -> dict[int, list[int]]:
        """Groups the rules by cells of the axis that no other group shares."""
        groups: dict[int, list[int]] = {}
        for position in positions:
            cells, members = axis.cells(self.hulls[position] & region), [position]
            for other in [other for other in groups if other & cells]:
                cells, members = cells | other, members + groups.pop(other)
            groups[cells] = members
        return {cells: sorted(members) for cells, members in groups.items()}

    def branches(self, axis: Axis, groups: dict[int, list[int]], region: Box, depth: int) -> tuple[Node, ...]:
        rest = axis.cells(region) & ~reduce(or_, groups)
        # A branch to the default for every missing answer would double the drawing and say nothing new.
        if rest & axis.known and self.default is not None:
            groups = groups | {rest: []}
        nodes = []
        for cells in sorted(groups, key=lambda cells: cells & -cells):
            test, members, inside = axis.expression(cells), groups[cells], axis.narrow(region, cells)
            if len(members) > 1:
                nodes.append(Node((test,), self.children(members, inside, depth + 1)))
            elif not members:
                nodes.append(Node((test,), rule=self.default))
            else:
                nodes.append(Node((test, *self.leaf(members[0], inside).tests), rule=members[0]))
        return tuple(nodes)

    def leaf(self, position: int, region: Box) -> Node:
        """Returns the rule as a leaf, less the tests that the path to it has settled."""
        when, inside = self.rules[position].when, self.space.possible(region)
        parts = when.parts if isinstance(when, All) else (when,)
        unsettled = (part for part in parts if all(inside & ~box for box in self.space.boxes(part)))
        return Node(tuple(unsettled), rule=position)

"""Extracts an ordered rule list from a teacher's answers on the rows of a matrix."""

from collections.abc import Collection, Sequence
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.errors import InputError
from eyedesk.rules.expression import All
from eyedesk.rules.extraction.bins import Bins
from eyedesk.rules.extraction.drafts import Draft, DraftRule, members, pack
from eyedesk.rules.extraction.metrics import Labels, Teacher, measure, one_per_row
from eyedesk.rules.extraction.search import Limits, Search
from eyedesk.rules.ruleset import ALWAYS, Outcome, Rule, RuleSet
from eyedesk.rules.schema import Matrix, Schema

USUAL_ROUNDS, LEAST_ROUNDS = 75, 12
PILOT_RULES, PILOT_ROUNDS = 12, 3


def extract_rules(
    schema: Schema,
    matrix: Matrix,
    teacher: Teacher,
    *,
    max_rules: int = 12,
    max_conditions: int | None = None,
    max_mean_conditions: float | None = None,
    truth: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    leading: Sequence[Rule] = (),
    ranking: Sequence[Outcome] = (),
    ordered: Collection[str] = (),
    held_out: float = 0.2,
    effort: float = 1.0,
    seed: int = 0,
) -> RuleSet:
    """Finds rules that imitate `teacher`, a function from a matrix to one outcome a row.

    The share `held_out` of the rows is kept from the search, to measure the rules on: see `measure` for
    `truth`. `weights` say how much each row counts in the search, but not in the figures.

    The `leading` rules come first, unchanged, and count towards no limit. With a `ranking` of all
    outcomes from least to most urgent they are floors instead: they are sorted most urgent first, and a
    learned rule may stand before those that it outranks.

    A test of one of the `ordered` choices names only neighbouring values.

    `max_rules` includes the default rule; `max_mean_conditions` is a mean over the other learned rules.
    Time grows in proportion to `effort`.
    """
    if max_rules < 1 or min(max_conditions or 0, max_mean_conditions or 0) < 0:
        raise InputError("max_rules must be at least 1, and no limit on conditions may be negative")
    if not 0 <= held_out < 1:
        raise InputError(f"held_out must be at least 0 and below 1, not {held_out}")
    random = np.random.default_rng(seed)
    answers = one_per_row(teacher(matrix), len(matrix))
    test, train = np.split(random.permutation(len(matrix)), [int(held_out * len(matrix))])
    if weights is not None and len(train):
        train = _resample(train, one_per_row(weights, len(matrix), "weights")[train])
    limits = Limits(
        max_rules - 1,
        inf if max_conditions is None else max_conditions,
        inf if max_mean_conditions is None else max_mean_conditions,
    )
    rule_set = search_rules(
        schema, matrix[train], answers[train], limits, random, effort, leading, ranking, ordered
    )
    if not len(test):
        return rule_set
    true_labels = None if truth is None else one_per_row(truth, len(matrix), "truth")[test]
    return measure(rule_set, matrix[test], answers[test], true_labels)


def search_rules(
    schema: Schema,
    matrix: Matrix,
    answers: Labels,
    limits: Limits,
    random: np.random.Generator,
    effort: float = 1.0,
    leading: Sequence[Rule] = (),
    ranking: Sequence[Outcome] = (),
    ordered: Collection[str] = (),
) -> RuleSet:
    """Searches all the rows for rules, and returns them unmeasured."""
    if not len(matrix):
        raise InputError("there are no rows to extract rules from")
    outcomes = list(dict.fromkeys([*ranking, *answers.tolist(), *(rule.then for rule in leading)]))
    if ranking and len(outcomes) > len(set(ranking)):
        raise InputError(f"the ranking leaves out the outcome {outcomes[-1]!r}")
    label_of = {outcome: label for label, outcome in enumerate(outcomes)}
    labels = np.array([label_of[answer] for answer in answers.tolist()])
    if ranking:
        leading = sorted(leading, key=lambda rule: -label_of[rule.then])

    # Fixed rules keep their order, so each needs to cover only the rows that it is the first to decide.
    first = RuleSet(schema, (*leading, Rule(ALWAYS, outcomes[0]))).fired(matrix)
    fixed = [DraftRule((), label_of[r.then], pack(first == at), fixed=True) for at, r in enumerate(leading)]
    classes = np.array([pack(labels == label) for label in range(len(outcomes))])
    draft = Draft(classes, tuple(fixed), default=0).with_best_default()
    bins = Bins(schema, matrix, labels, ordered=ordered)
    if limits.rules and bins.columns:
        if bins.numbers:
            # Where a teacher has a sharp threshold, a quick pilot errs between that and the nearest cut.
            brief = Limits(min(limits.rules, PILOT_RULES))
            pilot = Search(bins, brief, random, floors=bool(ranking)).run(draft, PILOT_ROUNDS)
            pilot_tests = [test for rule in pilot.rules for test in bins.comparisons(rule.conditions)]
            bins = Bins(schema, matrix, labels, members(pilot.wrong), pilot_tests, ordered=ordered)
        draft = Search(bins, limits, random, floors=bool(ranking)).run(draft, _rounds(limits, bins, effort))

    unplaced = iter(leading)
    rules = [
        next(unplaced) if rule.fixed else Rule(All(bins.comparisons(rule.conditions)), outcomes[rule.label])
        for rule in draft.rules
    ]
    return RuleSet(schema, (*rules, Rule(ALWAYS, outcomes[draft.default])))


def _rounds(limits: Limits, bins: Bins, effort: float) -> int:
    """Allows fewer rounds where each costs more. The clock has no say, so a seed fixes the rules."""
    cost = max(1, limits.rules / 11) * max(1, len(bins.columns) / 45)
    return max(1, round(effort * max(LEAST_ROUNDS, USUAL_ROUNDS / cost)))


def _resample(rows: NDArray[np.intp], weights: NDArray[np.float64]) -> NDArray[np.intp]:
    """Repeats rows in proportion to their weights, since the search counts rows as bits."""
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise InputError("weights must be finite, not negative, and not all zero")
    # Up to twice as many rows, so that stressing a few does not crowd out the rest.
    size = int(min(2 * len(rows), weights.sum() / weights[weights > 0].min()))
    return rows[np.searchsorted(np.cumsum(weights) / weights.sum(), (np.arange(size) + 0.5) / size)]

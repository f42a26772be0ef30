"""Measures rules on rows that took no part in finding them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyedesk.errors import InputError
from eyedesk.rules.ruleset import RuleSet
from eyedesk.rules.schema import Matrix

Teacher = Callable[[Matrix], ArrayLike]
Labels = NDArray[Any]


def one_per_row(answers: ArrayLike, rows: int, source: str = "the teacher") -> Labels:
    """Returns the answers as a flat array, and refuses any number of them but one for each row."""
    array = np.asarray(answers)
    if array.shape not in ((rows,), (rows, 1)):
        raise InputError(f"{source} must give one value for each of {rows} rows, not shape {array.shape}")
    return array.ravel()


def outcomes(rule_set: RuleSet) -> Labels:
    """Returns each rule's outcome, as an array to index with `RuleSet.fired`."""
    return np.array([rule.then for rule in rule_set.rules], dtype=object)


def agreement(rule_set: RuleSet, matrix: Matrix, answers: ArrayLike) -> float:
    """Returns the share of rows on which the rules give these answers."""
    return float(np.mean(outcomes(rule_set)[rule_set.fired(matrix)] == np.asarray(answers)))


def measure(rule_set: RuleSet, matrix: Matrix, answers: ArrayLike, truth: ArrayLike | None = None) -> RuleSet:
    """Returns the rules with their support, fidelity to `answers`, and precision against `truth`.

    Without `truth` the teacher's answers stand in for it, so precision equals fidelity. A rule that
    decides no row has neither.
    """
    deciding = rule_set.fired(matrix)
    given = outcomes(rule_set)[deciding]
    faithful = given == np.asarray(answers)
    right = faithful if truth is None else given == np.asarray(truth)
    rules = []
    for position, rule in enumerate(rule_set.rules):
        own = deciding == position
        precision, fidelity = (float(hits[own].mean()) if own.any() else None for hits in (right, faithful))
        rules.append(replace(rule, support=float(own.mean()), precision=precision, fidelity=fidelity))
    description = (
        f"The rules agree with their teacher on {faithful.mean():.1%} of {len(matrix):,} held-out rows. "
        + (
            "No true labels were given, so precision is measured against the teacher and equals fidelity."
            if truth is None
            else f"Precision is measured against the true labels, of which they get {right.mean():.1%} right."
        )
    )
    return replace(rule_set, rules=tuple(rules), description=description)

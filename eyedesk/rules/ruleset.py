"""Defines an ordered list of if-then rules, also known as a decision list."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.rules.evaluator import Evaluator
from eyedesk.rules.expression import All, Expression
from eyedesk.rules.records import Record, cells
from eyedesk.rules.regions import Space
from eyedesk.rules.schema import Matrix, Schema, Variable

Outcome = str | int | float | bool
ALWAYS = All(())
ADD_A_DEFAULT = "end the rules with a default whose condition is 'always'"


@dataclass(frozen=True)
class Rule:
    """Gives the outcome `then` where `when` is true.

    The figures are shares of held-out rows, and None where not measured.

    `support` is the share of rows that this rule decides. Of those rows, `fidelity` is the share on which
    the teacher agrees, and `precision` the share on which the true label does.
    """

    when: Expression
    then: Outcome
    support: float | None = None
    precision: float | None = None
    fidelity: float | None = None
    note: str = ""


@dataclass(frozen=True)
class RuleSet:
    """Decides each case by its first true rule. A rule that is unknown does not fire.

    The last rule should be `always`, the default.
    """

    schema: Schema
    rules: tuple[Rule, ...]
    target: str = "outcome"
    description: str = ""

    @cached_property
    def default(self) -> int | None:
        """Gives the position of the first `always`. A file that someone has edited may lack one."""
        return next((position for position, rule in enumerate(self.rules) if rule.when == ALWAYS), None)

    @cached_property
    def space(self) -> Space:
        """Gives the axes that the rules test, for checks and exports."""
        return Space(self.schema, (rule.when for rule in self.rules))

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator([rule.when for rule in self.rules], self.schema)

    @cached_property
    def _tested(self) -> dict[str, tuple[Variable, slice, dict[str, list[float]]]]:
        """Gives each tested variable with its columns, and what each of its choices puts in them."""
        return {
            v.name: (v, self.schema.columns[v.name], {c: cells(v, c) for c in v.values if v.kind == "choice"})
            for v in dict.fromkeys(axis.variable for axis in self.space.axes)
        }

    def fired(self, matrix: Matrix) -> NDArray[np.intp]:
        """Returns the position of the rule that decides each row. Works in blocks, in bounded memory."""
        if matrix.ndim != 2 or matrix.shape[1] != self.schema.width:
            raise ValueError(f"expected {self.schema.width} columns, but the shape is {matrix.shape}")
        positions = self._evaluator.first_true(matrix)
        if self.default is None and (undecided := positions < 0).any():
            case = "this case" if len(matrix) == 1 else f"case {undecided.argmax() + 1}"
            raise InputError(f"no rule decides {case}; {ADD_A_DEFAULT}")
        return positions

    def fired_by(self, record: Record) -> int:
        """Returns the position of the rule that decides one record. Only tested variables are read."""
        row = [math.nan] * self.schema.width
        for name, (variable, columns, choices) in self._tested.items():
            if (value := record.get(name)) is not None:
                row[columns] = (isinstance(value, str) and choices.get(value)) or cells(variable, value)
        return self.fired(np.array([row], dtype=float)).item()

    def decide(self, record: Record) -> Rule:
        """Returns the rule that decides one record; its `then` is the outcome."""
        return self.rules[self.fired_by(record)]

"""What DMN and JDM share: rules as the rows of a first-hit decision table, with a column for each axis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from eyedesk.errors import InputError
from eyedesk.rules.expression import Comparison
from eyedesk.rules.regions import Axis
from eyedesk.rules.ruleset import Rule, RuleSet

# Engines calculate in decimals: ZEN to 28 places, FEEL to 34 digits.
MAX_DIGITS = 28


@dataclass(frozen=True)
class Row:
    """A table has no `or`, so a rule takes one row for each alternative. `number` counts rules from 1."""

    id: str
    number: int
    rule: Rule
    cells: dict[Axis, int]


def rows(rule_set: RuleSet) -> Iterator[Row]:
    """Yield a row of the decision table for each alternative of each rule."""
    space = rule_set.space
    for number, rule in enumerate(rule_set.rules, 1):
        for part, box in enumerate(space.boxes(rule.when), 1):
            yield Row(f"rule_{number}_{part}", number, rule, space.restrictions(box))


def decimal(number: object) -> str:
    """The number without an exponent, which FEEL in DMN 1.3 does not have."""
    text = format(Decimal(str(number)), "f").removesuffix(".0")
    if sum(map(str.isdigit, text)) > MAX_DIGITS:
        raise InputError(f"{number} needs more than the {MAX_DIGITS} digits that a decision table can hold")
    return text


def number_test(bounds: Sequence[Comparison]) -> str:
    """Such as `< 5` or `[1..5)`, which FEEL and ZEN write alike."""
    if len(bounds) == 1:
        return f"{bounds[0].operator} {decimal(bounds[0].value)}"
    lower, upper = bounds
    opening, closing = "[" if lower.operator == ">=" else "(", "]" if upper.operator == "<=" else ")"
    return f"{opening}{decimal(lower.value)}..{decimal(upper.value)}{closing}"

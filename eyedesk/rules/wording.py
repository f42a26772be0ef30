"""Writes rules for people, in symbols and in plain sentences."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eyedesk.rules.expression import All, Comparison, Expression, quote
from eyedesk.rules.ruleset import ALWAYS, Outcome, Rule

FIGURES = ("support", "precision", "fidelity")
HOW_TO_READ = "The first rule that is true decides. A test of a missing answer is not true unless it says so."

_VERBS = {
    "in": "is",
    "not in": "is not",
    "has": "includes",
    "lacks": "does not include",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
}
# Line breaks, terminal controls, overrides of writing direction, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """Makes users' text unable to start a line of its own or to disguise its neighbours."""
    return _UNPRINTABLE.sub(" ", text).strip()


def literal(value: Outcome) -> str:
    """Writes an outcome or number as plain text, such as `true` or `50`."""
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else str(value).removesuffix(".0")


@dataclass(frozen=True)
class Names:
    """Holds readable names. Whatever has none is shown as it is, with spaces for underscores.

    `variables` also names the target. `values` is keyed by variable and then by value. `clauses` is keyed
    likewise, and replaces the whole of "variable is value" or "variable includes value": "the eye itches".
    """

    variables: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    outcomes: Mapping[Outcome, str] = field(default_factory=dict)
    clauses: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def variable(self, name: str) -> str:
        """Returns the readable name of a variable or of the target."""
        return _readable(self.variables.get(name), name)

    def value(self, variable: str, value: str) -> str:
        """Returns the readable name of one of a variable's values."""
        return _readable(self.values.get(variable, {}).get(value), value)

    def outcome(self, outcome: Outcome) -> str:
        """Returns the readable name of an outcome."""
        return _readable(self.outcomes.get(outcome), literal(outcome))


def _readable(given: str | None, raw: str) -> str:
    return one_line(given or raw.replace("_", " ")) or one_line(quote(raw))


def symbols(rule: Rule, target: str = "outcome") -> str:
    """Writes a rule such as `IF age > 50 THEN level = red`."""
    outcome = quote(rule.then) if isinstance(rule.then, str) else literal(rule.then)
    start = "ELSE" if rule.when == ALWAYS else f"IF {rule.when} THEN"
    return one_line(f"{start} {quote(target)} = {outcome}")


def sentence(rule: Rule, target: str = "outcome", names: Names | None = None) -> str:
    """Writes a rule such as `If age is over 50, then level is red.`"""
    names = names or Names()
    start = "Otherwise" if rule.when == ALWAYS else f"If {phrase(rule.when, names)}, then"
    return f"{start} {names.variable(target)} is {names.outcome(rule.then)}."


def figures(rule: Rule) -> str:
    """Writes figures such as "support 12.5%, fidelity 98.0%"; nothing if none was measured."""
    shares = ((name, getattr(rule, name)) for name in FIGURES)
    return ", ".join(f"{name} {percent(share)}" for name, share in shares if share is not None)


def percent(share: float | None) -> str:
    """Writes a share as a percentage, or nothing for None."""
    return "" if share is None else f"{share:.1%}"


def phrase(expression: Expression, names: Names, *, nested: bool = False) -> str:
    """Writes an expression in words. `nested` brackets it if it could be misread beside "and" or "or"."""
    if isinstance(expression, Comparison):
        return _comparison(expression, names)
    parts = expression.parts
    if len(parts) == 1:
        return phrase(parts[0], names, nested=nested)
    if not parts:
        return "always" if isinstance(expression, All) else "never"
    joiner = " and " if isinstance(expression, All) else " or "
    text = joiner.join(phrase(part, names, nested=True) for part in parts)
    return f"({text})" if nested else text


def _comparison(test: Comparison, names: Names) -> str:
    subject = names.variable(test.variable)
    if test.value is None:
        return f"{subject} {test.operator}"
    if isinstance(test.value, tuple | str):
        values = test.value if isinstance(test.value, tuple) else (test.value,)
        text = _membership(test, values, names)
    else:
        text = f"{subject} {_VERBS[test.operator]} {literal(float(test.value))}"
    # `and known` needs no words: a rule fires only when it is true, and unknown is no more true than false.
    return f"{text} (or unknown)" if test.if_unknown else text


def _membership(test: Comparison, values: Sequence[str], names: Names) -> str:
    clause = names.clauses.get(test.variable, {}).get(values[0])
    if clause and len(values) == 1 and test.operator in ("in", "has"):
        return one_line(clause)
    subject = names.variable(test.variable)
    *most, last = (names.value(test.variable, value) for value in values)
    if not most:
        return f"{subject} {_VERBS[test.operator]} {last}"
    first, second = ("either", "or") if test.operator == "in" else ("neither", "nor")
    return f"{subject} is {first} {', '.join(most)} {second} {last}"

"""Writes JsonLogic: one `if` chain that gives the outcome.

JsonLogic has two truth values and reads null as 0. Expressions hold no `not`, so it is enough for each
comparison to say whether it is *true*, with an explicit test for null.
"""

import json
from typing import Any

from eyedesk.errors import InputError
from eyedesk.rules.expression import All, Comparison, Expression
from eyedesk.rules.ruleset import ALWAYS, RuleSet
from eyedesk.rules.wording import Names

# JavaScript finds these on every object, so an answer of this name would never be missing.
_INHERITED = {"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "valueOf"}
_INHERITED |= {"toString", "toLocaleString", "__proto__"}


def write(rule_set: RuleSet, names: Names) -> str:
    """Returns the rules up to the first default as JsonLogic."""
    lines = []
    for rule in rule_set.rules:
        entries = [rule.then] if rule.when == ALWAYS else [_logic(rule.when, rule_set), rule.then]
        lines.append(", ".join(json.dumps(entry, ensure_ascii=False) for entry in entries))
        if rule.when == ALWAYS:
            break
    return '{"if": [\n  ' + ",\n  ".join(lines) + "\n]}\n"


def _logic(expression: Expression, rule_set: RuleSet) -> Any:
    if isinstance(expression, Comparison):
        return _comparison(expression, rule_set)
    parts = [_logic(part, rule_set) for part in expression.parts]
    every = isinstance(expression, All)
    return {"and" if every else "or": parts} if parts else every


def _comparison(test: Comparison, rule_set: RuleSet) -> Any:
    answer = _variable(test.variable)
    unknown, known = {"===": [answer, None]}, {"!==": [answer, None]}
    if test.value is None:
        return unknown if test.operator == "is unknown" else known
    holds: dict[str, Any]
    if isinstance(test.value, tuple):
        axis = rule_set.space.axis(test)
        allowed = [*axis.values(axis.true_on(test)), *([None] if test.if_unknown else [])]
        return {"===": [answer, allowed[0]]} if len(allowed) == 1 else {"in": [answer, allowed]}
    if isinstance(test.value, str):
        holds = {"in": [test.value, answer]}
        holds = holds if test.operator == "has" else {"!": [holds]}
    else:
        holds = {test.operator: [answer, float(test.value)]}
    return {"or": [unknown, holds]} if test.if_unknown else {"and": [known, holds]}


def _variable(name: str) -> dict[str, str]:
    if not name or "." in name or name in _INHERITED:
        raise InputError(
            f"JsonLogic cannot look up a variable named {name!r}: a dot means a nested key, and JavaScript "
            "reserves a few names. Rename the variable, or export as jdm, which takes any name"
        )
    return {"var": name}

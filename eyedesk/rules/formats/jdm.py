"""Writes GoRules' JSON Decision Model: an input node, one first-hit decision table and an output node."""

import json
import re
from itertools import pairwise

from eyedesk.rules.formats.table import Row, decimal, number_test, rows
from eyedesk.rules.regions import HAS, Axis
from eyedesk.rules.ruleset import Outcome, RuleSet
from eyedesk.rules.wording import Names, literal, one_line, sentence

_KEYWORDS = frozenset({"and", "or", "not", "in", "true", "false", "null"})


def write(rule_set: RuleSet, names: Names) -> str:
    """Returns the rules as a JSON Decision Model."""
    axes = rule_set.space.axes
    table = {
        "hitPolicy": "first",
        "inputs": [
            {"id": _id(a), "name": _heading(a, names), "field": _field(a.variable.name)} for a in axes
        ],
        # A dot in a field would nest the result, so the keys are fixed rather than named after the target.
        "outputs": [
            {"id": "outcome", "name": names.variable(rule_set.target), "field": "outcome"},
            {"id": "rule", "name": "rule", "field": "rule"},
        ],
        "rules": [_row(row, rule_set, names) for row in rows(rule_set)],
    }
    nodes: list[dict[str, object]] = [
        {"id": "case", "type": "inputNode", "name": "Case"},
        {"id": "rules", "type": "decisionTableNode", "name": one_line(rule_set.target), "content": table},
        {"id": "result", "type": "outputNode", "name": "Result"},
    ]
    model = {
        "contentType": "application/vnd.gorules.decision",
        "nodes": [node | {"position": {"x": 100 + 300 * step, "y": 100}} for step, node in enumerate(nodes)],
        "edges": [
            {"id": f"to_{after['id']}", "type": "edge", "sourceId": before["id"], "targetId": after["id"]}
            for before, after in pairwise(nodes)
        ],
    }
    return json.dumps(model, ensure_ascii=False, indent=1) + "\n"


def _id(axis: Axis) -> str:
    return f"c{axis.column}"


def _heading(axis: Axis, names: Names) -> str:
    name = axis.variable.name
    return names.variable(name) + ("" if axis.member is None else f": {names.value(name, axis.member)}")


def _row(row: Row, rule_set: RuleSet, names: Names) -> dict[str, str]:
    tests = {_id(a): _test(a, row.cells[a]) if a in row.cells else "" for a in rule_set.space.axes}
    about = {"_id": row.id, "_description": sentence(row.rule, rule_set.target, names)}
    return about | tests | {"outcome": _outcome(row.rule.then), "rule": str(row.number)}


def _test(axis: Axis, cells: int) -> str:
    known, or_unknown = cells & axis.known, bool(cells & axis.unknown)
    if known in (0, axis.known):
        return "!= null" if known else "null"
    if axis.variable.kind == "choice":
        allowed = ", ".join([*map(_string, axis.values(known)), *["null"] * or_unknown])
        # The short form of a test takes literals only, not sums of them.
        return f"$ in [{allowed}]" if " + " in allowed else allowed
    if axis.member is not None:
        holds = f"contains($, {_string(axis.member)})"
        holds = holds if known >> HAS else f"not {holds}"
    else:
        bounds = axis.bounds(known)
        holds = f"$ {'in ' if len(bounds) > 1 else ''}{number_test(bounds)}"
    # Comparing with null is an error in ZEN, so null is dealt with first.
    return f"$ == null or {holds}" if or_unknown else f"$ != null and {holds}"


def _field(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name not in _KEYWORDS
    return name if plain else f"$root[{_string(name)}]"


def _outcome(outcome: Outcome) -> str:
    if isinstance(outcome, str):
        return _string(outcome)
    return literal(outcome) if isinstance(outcome, bool) else decimal(outcome)


def _string(text: str) -> str:
    """Writes a ZEN string. Those have no escapes, so text with both kinds of quote is joined from pieces."""
    pieces = re.findall(r'"[^\']*|[^"]+', text) or [""]
    if "'" not in text:
        pieces = [text]
    quoted = [f"'{piece}'" if '"' in piece else f'"{piece}"' for piece in pieces]
    return quoted[0] if len(quoted) == 1 else f"({' + '.join(quoted)})"

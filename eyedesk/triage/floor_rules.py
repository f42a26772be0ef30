"""The floor as if-then rules, so that exported rules never go below it."""

from dataclasses import replace

from eyedesk.knowledge import RANK, Knowledge
from eyedesk.knowledge.base import UNSURE_ROUTE
from eyedesk.rules import All, AnyOf, Comparison, Expression, Rule, RuleSet, alternatives, check
from eyedesk.triage.floor import open_only_on_symptoms

_MOST_COMPARISONS = 12


def floor_rules(knowledge: Knowledge) -> list[Rule]:
    """Return the flags, and a rule for each question that can leave one open; most urgent first."""
    flags = list(knowledge.flags.values())
    rules = [Rule(flag.when, flag.level, note=f"Red flag {flag.id}: {flag.reason}") for flag in flags]
    questioned = [Comparison(id, "is known") for id in knowledge.questioned_if_answered]
    for id in knowledge.gravest_questions:
        doubt = _joined(All, [Comparison(id, "is unknown"), *questioned])
        note = f"A patient who was asked, and is not sure about {id}, should phone now."
        rules.append(Rule(doubt, knowledge.routes[UNSURE_ROUTE].level, note=note))
    rules.sort(key=lambda rule: -RANK[str(rule.then)])
    always_kept = len(rules)
    terms = [term for flag in flags for term in alternatives(open_only_on_symptoms(knowledge, flag.when))]
    for id, question in knowledge.questions.items():
        hinging = [term for term in terms if any(t.variable == id and t.if_unknown is None for t in term)]
        if not (question.holds_flags_open and hinging):
            continue
        parts: list[Expression] = [Comparison(id, "is unknown")]
        if question.ask_if:
            parts.append(_possibly(question.ask_if))
        others = [tuple(test for test in term if test.variable != id) for term in hinging]
        needed = [t for t in dict.fromkeys(others) if not any(set(other) < set(t) for other in others)]
        # Where the exact condition would be too long to read, the unanswered question alone is enough.
        if 0 < sum(map(len, needed)) <= _MOST_COMPARISONS:
            parts.append(_possibly(AnyOf(tuple(map(All, needed)))))
        rules.append(Rule(_joined(All, parts), "yellow", note=f"Unanswered, {id} can leave a red flag open."))
    # Earlier rules may already cover every case of a later one.
    whole = RuleSet(knowledge.schema, (*rules, Rule(All(()), "green")))
    shadowed = {finding.rule for finding in check(whole) if finding.kind == "shadowed"}
    return [rule for position, rule in enumerate(rules) if position < always_kept or position not in shadowed]


def _possibly(expression: Expression) -> Expression:
    """Return an expression that is true wherever this one is not false."""
    if isinstance(expression, Comparison):
        return replace(expression, if_unknown=True) if expression.is_three_valued else expression
    return _joined(type(expression), [_possibly(part) for part in expression.parts])


def _joined(join: type[All | AnyOf], parts: list[Expression]) -> Expression:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, join) else (part,))]
    return flat[0] if len(flat) == 1 else join(tuple(flat))

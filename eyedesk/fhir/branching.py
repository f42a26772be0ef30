"""A question's `ask_if` rule as FHIR's `enableWhen`."""

from eyedesk.fhir import names
from eyedesk.fhir.names import Resource
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.rules.expression import Comparison, Expression, alternatives, negate


def enable_when(knowledge: Knowledge, rule: Expression) -> list[list[Resource]]:
    """Lists of conditions. The question is asked when each list has one that holds.

    As on our own form, a question closes only when its rule is false, and not when it is unknown. A way of
    being false that FHIR cannot state is left out, so a question may be asked needlessly but is never lost.
    """
    lists = []
    for closing in alternatives(negate(rule)):
        escapes = [_unless(knowledge.questions[test.variable], test) for test in closing]
        if None not in escapes and (conditions := [c for escape in escapes for c in escape or []]):
            lists.append(conditions)
    return lists


def _unless(question: Question, test: Comparison) -> list[Resource] | None:
    """Conditions of which one holds just when the test is not true.

    `!=` is never used, because programs disagree on what it means for an unanswered or repeating item.
    """

    def condition(operator: str, **answer: object) -> Resource:
        return {"question": question.id, "operator": operator, **answer}

    def one_of(*codes: object) -> list[Resource]:
        return [condition("=", answerCoding={"system": names.ANSWERS, "code": code}) for code in codes]

    if test.operator in ("is known", "is unknown"):
        return [condition("exists", answerBoolean=test.operator == "is unknown")]
    if isinstance(test.value, tuple):
        listed = test.operator == "not in"
        found = one_of(*(code for code in question.options if (code in test.value) == listed))
    elif test.operator == "lacks":
        found = one_of(test.value)
    elif test.operator == "has" or question.unit == "decimal_acuity":
        return None
    else:
        opposite = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}[test.operator]
        found = [condition(opposite, answerDecimal=test.value)]
    return found if test.if_unknown else [*found, condition("exists", answerBoolean=False)]

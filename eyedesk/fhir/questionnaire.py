"""The knowledge's questions as a FHIR Questionnaire."""

from collections.abc import Iterator

from eyedesk.assessment import DISCLAIMER
from eyedesk.fhir import names
from eyedesk.fhir.names import Resource
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Question, Screen
from eyedesk.rules.expression import Comparison, Expression, alternatives, negate


def questionnaire(knowledge: Knowledge) -> Resource:
    """Return the Questionnaire for a knowledge folder.

    A question's `linkId` is its answer id. Those of groups and hints have a dot, so none can clash.
    """
    return {
        "resourceType": "Questionnaire",
        "id": names.QUESTIONNAIRE_ID,
        "url": names.QUESTIONNAIRE,
        "version": knowledge.version,
        "name": "EyedeskTriage",
        "title": "Eye problem triage",
        "status": "active",
        "experimental": True,
        "subjectType": ["Patient"],
        "description": f"Leave out any question that the patient is not sure of. {DISCLAIMER}",
        "item": [
            {**_group(f"screen.{screen.id}", list(_parts(knowledge, screen))), "text": screen.title}
            for screen in knowledge.screens.values()
        ],
    }


def _group(link_id: str, items: list[Resource]) -> Resource:
    return {"linkId": link_id, "type": "group", "item": items}


def _parts(knowledge: Knowledge, screen: Screen) -> Iterator[Resource]:
    for number, part in enumerate(screen.parts, 1):
        if isinstance(part, str):
            yield _branched(knowledge, part)
        else:
            items = [_branched(knowledge, id) for id in part.checklist]
            yield {**_group(f"screen.{screen.id}.{number}", items), "text": part.text}


def _branched(knowledge: Knowledge, id: str) -> Resource:
    question = knowledge.questions[id]
    item = _item(question)
    # An item has one `any` or one `all`, so each further list of conditions needs a group around it.
    for number, conditions in enumerate(_enable_when(knowledge, question.ask_if) if question.ask_if else []):
        if number:
            item = _group(f"{id}.if.{number}", [item])
        item |= {"enableWhen": conditions, "enableBehavior": "any"}
    return item


def _item(question: Question) -> Resource:
    item: Resource = {"linkId": question.id, "text": question.text}
    if question.unit == "decimal_acuity":
        item["type"] = "string"  # so that 6/12 can be written
    elif question.range:
        item["type"] = "decimal"
        item["extension"] = [
            {"url": names.EXTENSIONS + name, "valueDecimal": limit}
            for name, limit in zip(("minValue", "maxValue"), question.range, strict=True)
        ]
    else:
        # Yes or no is a choice too: a boolean is often drawn as a tick box, which reads unknown as no.
        item |= {"type": "choice", "repeats": question.several}
        item["answerOption"] = [
            {"valueCoding": {"system": names.ANSWERS, "code": code, "display": wording}}
            for code, wording in question.options.items()
        ]
    if question.unit == "years":  # its hint offers ways of writing an age that a decimal cannot hold
        years = {"system": names.UCUM, "code": "a", "display": "years"}
        item["extension"].append({"url": names.EXTENSIONS + "questionnaire-unit", "valueCoding": years})
    elif question.hint:
        item["item"] = [{"linkId": f"{question.id}.hint", "type": "display", "text": question.hint}]
    return item


def _enable_when(knowledge: Knowledge, rule: Expression) -> list[list[Resource]]:
    """Turn an `ask_if` rule into `enableWhen` lists. The question is asked if one of each list holds.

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
    """Return conditions of which one holds just when the test is not true.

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

"""Chooses each question's answer from the findings that speak of it."""

from collections import defaultdict
from collections.abc import Iterator

from eyedesk.answers.complaint.details import Details
from eyedesk.answers.complaint.findings import Answer, Finding
from eyedesk.answers.complaint.matching import Chart
from eyedesk.answers.complaint.numbers import number

NOT_SURE = "not_sure"
_DENIED, _DOUBTED, _PRESENT = range(3)

Weight = tuple[float, ...]


def settle(chart: Chart, findings: list[Finding], details: Details) -> Iterator[Answer]:
    """Yield the answers that the findings give. What is reported outweighs a doubt, and a doubt a denial."""
    candidates: dict[str, list[tuple[Weight, Answer]]] = defaultdict(list)
    for finding in findings:
        if (weighed := _weigh(chart, finding)) is not None:
            weight, value = weighed
            for id in details.ids_of(finding) if finding.question.detail else finding.meaning.ids:
                candidates[id].append((weight, Answer(id, value, finding.shown)))
    several = {finding.question.id for finding in findings if finding.question.several}
    # Were one of these read wrongly, the text would both report and deny it.
    unsettled = {each.question.id for each in findings if each.status in ("unclear", "other_person", "past")}
    for id, found in candidates.items():
        most, best = max(found, key=lambda each: each[0])
        if most[0] != _DENIED or id not in unsettled:
            for weight, answer in found:
                if answer.value == best.value or (id in several and weight[0] == most[0]):
                    yield answer


def _weigh(chart: Chart, finding: Finding) -> tuple[Weight, str | float] | None:
    question, meaning = finding.question, finding.meaning
    if finding.is_present and question.range:
        value = number(chart, finding.span, question) if meaning.value is None else float(meaning.value)
        if value is None:
            return None
        # A number outweighs an adjective. Then comes the worse eye, or else the first that is given.
        order = {"higher": value, "lower": -value, None: -finding.span.start}[question.worse]
        is_stated = meaning.value is None and question.unit != "decimal_acuity"
        return (_PRESENT, is_stated, order), int(value) if value == int(value) else value
    if finding.is_present and meaning.value is not None:
        return (_PRESENT, meaning.rank), meaning.value
    if (
        finding.status == "doubted"
        and question.is_complaint
        and not (finding.says_absent or question.several)
    ):
        return (_DOUBTED,), NOT_SURE
    absent = question.absent or ("no" if question.is_yes_or_no and not question.range else None)
    if absent and (finding.status == "stated" or (finding.status == "denied" and not question.several)):
        return (_DENIED,), absent
    return None

"""One assessment in the clinic: what was typed, with what the examination and the patient's record add."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from math import isclose
from typing import Any

from eyedesk.assessment import Assessment, Assessor
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.examination import ALSO_ANSWERS, Examination
from eyedesk.clinic.patients import facts
from eyedesk.clinic.patients.details import age_on
from eyedesk.clinic.patients.identity import Identity
from eyedesk.clinic.storage.tables import Fact, StoredAssessment
from eyedesk.errors import FieldError
from eyedesk.knowledge.answers import PINHOLE, AnswerError, Answers, said_not_sure

# Answers and examination fields together, by name, each in its standard form.
Findings = dict[str, Any]


class Intake(Identity):
    """What staff enter for one assessment: who the patient is, their answers and the examination."""

    answers: dict[str, Any]
    examination: Examination = Examination()


@dataclass(frozen=True, slots=True)
class Evaluation:
    """An assessment that has not been saved, with what went into it.

    `entered` is what was typed. `answers` and `examination` are what was assessed.
    """

    entered: Findings
    answers: dict[str, Any]
    examination: Examination
    result: Assessment
    assessor: Assessor


def as_findings(assessor: Assessor, answers: Answers, examination: Examination) -> Findings:
    """Check what was typed, and put it in standard form."""
    # Not what they imply, which is worked out each time. But an acuity may have its pinhole written in it.
    typed = {id: a for id, a in _standard(assessor, answers).items() if id in answers or id == PINHOLE}
    written, given = examination.answers.get(PINHOLE), typed.get(PINHOLE)
    if isinstance(written, float) and isinstance(given, float) and not isclose(written, given, abs_tol=0.005):
        raise FieldError(**{PINHOLE: "differs from the pinhole value that is written with the acuity"})
    return typed | examination.model_dump(exclude_defaults=True)


def evaluate(
    clinic: Clinic, entered: Findings, born: date | None = None, on_record: Iterable[Fact] = ()
) -> Evaluation:
    """Assess without storing anything. A date of birth and the examination replace those answers."""
    assessor, now = clinic.assessor(), clinic.now()
    findings = facts.completed(entered, on_record, now, assessor.knowledge)
    examination = examination_in(findings)
    findings |= examination.answers | ({"age": age_on(now.date(), born)} if born else {})
    answers = _standard(assessor, {id: a for id, a in findings.items() if id in assessor.knowledge.questions})
    if not answers:
        raise FieldError(age="give the age or date of birth, or at least one answer")
    return Evaluation(entered, answers, examination, assessor.assess(answers), assessor)


def examination_in(findings: Mapping[str, Any]) -> Examination:
    """Gather the examination's fields, which staff see in one place whichever way they came."""
    found = {name: findings[name] for name in Examination.model_fields if name in findings}
    doubted = {name for name in ALSO_ANSWERS if found.get(name) == "not_sure"}
    return Examination.model_construct(**{name: found[name] for name in found if name not in doubted})


def entered_in(assessment: StoredAssessment, born: date | None) -> Findings:
    """Return what was typed for a stored assessment. For one from the first release, work it out."""
    if assessment.entered is not None:
        return dict(assessment.entered)
    worked_out = {*examination_in(assessment.examination).answers, *(["age"] if born else [])}
    return {id: a for id, a in assessment.answers.items() if id not in worked_out} | assessment.examination


def _standard(assessor: Assessor, answers: Answers) -> dict[str, Any]:
    try:
        row = assessor.reader.row(answers)[0]
    except AnswerError as error:
        raise FieldError(**error.problems) from None
    schema, doubts = assessor.knowledge.schema, said_not_sure(row)
    # A doubt can raise the level, so it must not be stored as a question that was never put.
    doubted = {id: "not_sure" for id in answers if doubts[schema.columns[id]].any()}
    return doubted | {id: "none" if value == [] else value for id, value in schema.record(row).items()}

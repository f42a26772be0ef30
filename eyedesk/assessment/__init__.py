"""Answers in; level, reasons, differential and next question out."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from eyedesk.assessment.assessor import Assessor
from eyedesk.assessment.result import DISCLAIMER, Assessment
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import Answers

if TYPE_CHECKING:
    import pandas

    from eyedesk.answers.complaint import Complaint
    from eyedesk.assessment.interviewing import Turn

__all__ = ["DISCLAIMER", "Assessment", "Assessor", "assess", "assess_table", "interview", "read_complaint"]


@cache
def _default_assessor() -> Assessor:
    return Assessor.from_environment()


def assess(answers: Answers) -> Assessment:
    """Assess one patient: numbers as numbers, several values as a list, unknowns left out.

    A pandas Series will do, with NaN or `pd.NA` as unknown.

    Uses the bundled knowledge and models, unless EYEDESK_KNOWLEDGE, EYEDESK_TRIAGE_MODEL or
    EYEDESK_DIAGNOSIS_MODEL names a folder. Raises `InputError` for answers that cannot be used.
    """
    return _default_assessor().assess(answers)


def read_complaint(text: str, language: str | None = None) -> "Complaint":
    """Read a patient's or a nurse's words into answers, for a person to confirm before they are assessed.

    Uses the same knowledge as `assess`. Raises `InputError` for text of over 10,000 characters.
    """
    return _default_assessor().complaints.read(text, language)


def interview(answers: Answers, *, assessor: Assessor | None = None) -> "Turn":
    """Give the questions to ask next or, once there are none, the result. Start with `{}`.

    Add each reply to `answers` under its id, with `not_sure` where the patient cannot say, and call again.
    """
    from eyedesk.assessment.interviewing import interviewer_for

    return interviewer_for(assessor or _default_assessor()).turn(answers)


def assess_table(
    table: Any,
    *,
    job: Literal["triage", "diagnosis"] = "triage",
    assessor: Assessor | None = None,
    mapping: Path | str | None = None,
) -> "pandas.DataFrame":
    """Assess each row of a pandas data frame, or of the file at a path.

    The result has the frame's index, and the columns of `eyedesk triage`, or of `eyedesk diagnose` if the
    `job` is diagnosis. A row that cannot be read has only its `id` and its `error`. `mapping` is a
    file from `eyedesk mapping`, for a table with a clinic's own headings and words.
    """
    from eyedesk.assessment.batch import assess_frame

    if job not in ("triage", "diagnosis"):
        raise InputError("the job must be triage or diagnosis")
    return assess_frame(assessor or _default_assessor(), job, table, mapping)

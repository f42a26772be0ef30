"""A de-identified table of visits, in the form that `eyedesk train` and `eyedesk evaluate` read."""

import hmac
import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any

from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.examination import assessed_answers
from eyedesk.clinic.storage.files import private_file
from eyedesk.clinic.storage.tables import StoredAssessment, Visit
from eyedesk.clinic.visits import waits
from eyedesk.clinic.visits.outcomes import with_latest_assessment
from eyedesk.tabular.writing import write_table

OLDEST_AGE = 90  # people older than this are few enough to be recognised
# Named one by one, so that a field added to the records stays out until somebody decides that it is safe.
_EXAMINED = ("eye",)
_VISIT = (
    *("year", "state", "minutes_waited", "recommended_level", "final_level", "basis", "triage_model"),
    *("knowledge_version", "condition", "treatment", "urgency_by_diagnosis", "urgency"),
)


def export_visits(clinic: Clinic, actor: Actor, path: Path, *, closed_only: bool = False) -> int:
    """Write one row a visit, with no names, numbers, dates or free text. Returns how many.

    Visits and patients get pseudonyms that differ in every export.
    """
    actor.require(Permission.ADMINISTER)
    questions = list(clinic.assessor().knowledge.questions)
    key = secrets.token_bytes(32)

    def pseudonym(kind: str, id: int) -> str:
        return kind + hmac.new(key, f"{kind}{id}".encode(), "sha256").hexdigest()[:16]

    with clinic.database.writing() as session:
        audit.record(clinic, session, actor, "exported de-identified visits")
    count = 0
    with (
        clinic.database.reading(snapshot=True) as session,
        private_file(path) as draft,
        write_table(draft, ["id", "patient", *questions, *_EXAMINED, *_VISIT]) as write,
    ):
        for visit, assessment in with_latest_assessment(session, closed_only=closed_only):
            answers = assessed_answers(assessment.answers, assessment.examination)
            answers |= {"age": _coarse_age(assessment.answers.get("age"))}
            row = [
                pseudonym("v", visit.id),
                pseudonym("p", visit.patient_id),
                *(answers.get(id) for id in questions),
                *(assessment.examination.get(name) for name in _EXAMINED),
                *_course(visit, assessment),
            ]
            write([["|".join(cell) if isinstance(cell, list) else cell for cell in row]])
            count += 1
    return count


def _coarse_age(age: float | None) -> float | None:
    """Round an age down to years, or to months for a baby, whose exact age would give away the birthday."""
    if age is None:
        return None
    return min(int(age), OLDEST_AGE) if age >= 1 else round(int(age * 12) / 12, 3)


def _course(visit: Visit, assessment: StoredAssessment) -> list[Any]:
    waited = waits.course(visit.events).time_to_be_seen
    return [
        *(visit.created_at.year, visit.state, None if waited is None else waited // timedelta(minutes=1)),
        *(assessment.recommended, assessment.level, assessment.basis, assessment.triage_model),
        *(assessment.knowledge_version, visit.condition, visit.treatment, visit.ecode_1, visit.ecode_2),
    ]

"""A self-triage that the patient chose to send: it becomes an expected visit, with a short code."""

import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, settings, visits
from eyedesk.clinic.access import limits
from eyedesk.clinic.access.roles import PATIENT
from eyedesk.clinic.assessments import Submission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import Conflict, NotAllowed
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.intake import Intake
from eyedesk.clinic.patients import register
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.storage.tables import Visit
from eyedesk.clinic.visits.decisions import Decision
from eyedesk.clinic.visits.drafts import draft
from eyedesk.errors import FieldError
from eyedesk.knowledge.answers import Answers

# No vowels, so no words, and no characters that look alike to someone with poor sight.
ALPHABET = "34679CDFHJKMNPRTWX"
CODE_LENGTH = 6


def hand_in(
    clinic: Clinic,
    details: PatientDetails,
    answers: Answers,
    *,
    words: str = "",
    consent: bool,
    address: str,
    key: str | None = None,
) -> str:
    """Save a self-triage as an expected visit and return its code, which only signed-in staff can use.

    `words` are the patient's own, and become the visit's note. The same `key`, answers and words make one
    visit however often they are sent, and sending them again corrects its name and phone number.
    """
    if not consent:
        raise FieldError(consent="nothing is sent without consent")
    if not settings.current(clinic).accept_hand_ins:
        raise NotAllowed("This clinic does not take answers in advance.")
    # Nobody has checked who this is, so the visit must not join or alter a known patient's record.
    intake = Intake(
        patient=details.model_copy(update={"number": ""}),
        answers=dict(answers),
        examination=Examination(note=words and f"In the patient's own words: {words}"),
    )
    submission = Submission(
        clinic, intake, key and f"hand-in {key} {intake.model_dump_json(exclude={'patient'})}"
    )
    limits.spend(clinic, {limits.HAND_INS_FROM_ADDRESS: address})
    with visits.changing(clinic) as session:
        try:
            visit = submission.already_saved(session)
        except Conflict as conflict:
            visit = visits.load(session, conflict.visit_id)
            _correct(clinic, session, visit, details)
        if visit is None:
            drafted = draft(clinic, session, intake, submission.entered)
            decision = Decision(drafted.evaluation.result.level, "self_triage")
            visit = submission.open_visit(session, PATIENT, drafted, decision, "expected")
            code = _new_code()
            while session.scalar(select(Visit.id).filter_by(code=code)):
                code = _new_code()
            visit.code, visit.consented_at, visit.unclaimed_since = code, clinic.now(), clinic.now()
            audit.record(clinic, session, PATIENT, "handed in a self-triage", "with consent", visit)
        return str(visit.code)


def _correct(clinic: Clinic, session: Session, visit: Visit, details: PatientDetails) -> None:
    """Change the sender's name and phone number, unless staff have since taken the record over."""
    patient = visit.patient
    has_other_visits = session.scalar(select(Visit.id).where(Visit.patient == patient, Visit.id != visit.id))
    if visit.unclaimed_since is None or patient.number or patient.born or has_other_visits:
        return
    new = {"name": details.name, "phone": details.phone}
    if corrected := register.change(session, patient, new, clinic.now(), PATIENT.name, visit.id):
        audit.record(clinic, session, PATIENT, "corrected a patient", ", ".join(corrected), visit)


def as_code(text: str) -> str | None:
    """Return the code that this text spells, however it was typed, or None if it is not one."""
    code = "".join(filter(str.isalnum, text)).upper()
    return code if len(code) == CODE_LENGTH and set(code) <= set(ALPHABET) else None


def spaced(code: str) -> str:
    """Write a code with a hyphen in the middle, for reading aloud."""
    return f"{code[:3]}-{code[3:]}"


def _new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))

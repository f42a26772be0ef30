"""A self-triage that the patient chose to send: it becomes an expected visit, with a short code."""

import secrets

from sqlalchemy import select

from eyedesk.clinic import audit, settings, visits
from eyedesk.clinic.access import limits
from eyedesk.clinic.access.roles import PATIENT
from eyedesk.clinic.assessments import Submission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.intake import Intake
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
    consent: bool,
    address: str,
    key: str | None = None,
) -> str:
    """Save a self-triage as an expected visit and return its code, which only signed-in staff can use."""
    if not consent:
        raise FieldError(consent="nothing is sent without consent")
    if not settings.current(clinic).accept_hand_ins:
        raise NotAllowed("This clinic does not take answers in advance.")
    # Nobody has checked who this is, so the visit must not join or alter a known patient's record.
    intake = Intake(patient=details.model_copy(update={"number": ""}), answers=dict(answers))
    submission = Submission(clinic, intake, key and f"hand-in {key}")
    limits.spend(clinic, {limits.HAND_INS_FROM_ADDRESS: address})
    with visits.changing(clinic) as session:
        visit = submission.already_saved(session)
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


def as_code(text: str) -> str | None:
    """Return the code that this text spells, however it was typed, or None if it is not one."""
    code = "".join(filter(str.isalnum, text)).upper()
    return code if len(code) == CODE_LENGTH and set(code) <= set(ALPHABET) else None


def spaced(code: str) -> str:
    """Write a code with a hyphen in the middle, for reading aloud."""
    return f"{code[:3]}-{code[3:]}"


def _new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))

"""Test patients and staff."""

from eyedesk.clinic import Actor, audit_search, settings
from eyedesk.clinic.access import staff
from eyedesk.clinic.access.roles import COMMAND_LINE
from eyedesk.clinic.assessments import create_visit
from eyedesk.clinic.intake import Intake, as_findings, evaluate
from eyedesk.clinic.visits.outcomes import Outcome, close_visit
from eyedesk.knowledge import load_knowledge

NURSE = Actor("nurse", "Test Nurse", ("nurse",), 1)
OTHER_NURSE = Actor("second", "Second Nurse", ("nurse",), 2)
CLINICIAN = Actor("clinician", "Test Clinician", ("clinician",), 3)
ADMINISTRATOR = Actor("administrator", "Test Administrator", ("administrator",), 4)
PASSWORD = "lamp gravel thistle"

WELL = {id: q.absent for id, q in load_knowledge().questions.items() if q.absent} | {"age": 30}
GREEN = WELL | {"itching": "yes", "allergy": "yes", "other_eyes": "both", "other_duration": "over_1_month"}
ORANGE = WELL | {"foreign_body": "yes", "gritty": "yes"}
RED = WELL | {"chemical_splash": "yes"}


def intake(answers=GREEN, name="Test Patient", examination=None, **details):
    identity = {key: details.pop(key) for key in ("patient_id", "new_patient", "record") if key in details}
    patient = {"name": name, **details}
    return Intake.read({"patient": patient, "answers": answers, "examination": examination or {}, **identity})


def arrive(clinic, answers=GREEN, name="Test Patient", **details):
    return create_visit(clinic, NURSE, intake(answers, name, **details))


def evaluated(clinic, answers, examination):
    return evaluate(clinic, as_findings(clinic.assessor(), answers, examination))


def close(clinic, visit, condition="dry_eye", treatment="none"):
    outcome = Outcome(condition=condition, treatment=treatment)
    return close_visit(clinic, CLINICIAN, visit.id, outcome, version=visit.version)


def trail(clinic, **wanted):
    """Entries of the audit trail, newest first."""
    return audit_search.search(
        clinic, ADMINISTRATOR, audit_search.Filter.read({"lists": True} | wanted)
    ).entries


def set_up(clinic, **wanted):
    settings.change(clinic, ADMINISTRATOR, settings.current(clinic).model_copy(update=wanted))


def employ(clinic, role, username=None):
    """An account with PASSWORD, whose username is its role unless given."""
    account = staff.Account(
        username=username or role, name=f"Test {(username or role).title()}", roles=(role,)
    )
    return staff.choose_password(clinic, staff.add(clinic, COMMAND_LINE, account), PASSWORD)

"""Files a visit under another patient, inside the clinic's own transactions. It checks no permission."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, states
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.patients import register
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.roles import Actor
from eyedesk.clinic.tables import Patient, Visit


def refile(
    clinic: Clinic, session: Session, actor: Actor, visit: Visit, right: Patient | PatientDetails
) -> Patient | None:
    """Move a misfiled visit to a known or a new patient, and leave no trace of it on the wrong one.

    Returns the wrong patient, or None if their record stood for this visit alone and has been deleted.
    """
    wrong = visit.patient
    stays = bool(
        register.has_other_visits(session, visit) or wrong.number or register.merges_into(session, wrong)
    )
    if stays:
        register.take_back_changes(session, visit)
        session.flush()  # which may free a hospital number for the right patient
    patient = right if isinstance(right, Patient) else register.add(session, right)
    audit.record(clinic, session, actor, "moved a visit away", f"to patient {patient.id}", visit)
    transfer(clinic, actor, visit, patient, "It was filed under another patient.")
    audit.record(clinic, session, actor, "moved a visit here", f"from patient {wrong.id}", visit)
    if stays:
        return wrong
    for fact in list(wrong.facts):
        fact.patient = patient
    session.flush()
    session.execute(delete(Patient).filter_by(id=wrong.id))
    return None


def transfer(clinic: Clinic, actor: Actor, visit: Visit, patient: Patient, note: str) -> None:
    """Give a visit to a patient, with the facts that were recorded in it."""
    for fact in [fact for fact in visit.patient.facts if fact.visit_id == visit.id]:
        fact.patient = patient
    visit.patient.version += 1
    patient.version += 1
    # Staff have said whose it is, so it is no longer a stranger's message that may be erased unread.
    visit.patient, visit.unclaimed_since = patient, None
    states.add_event(visit, "refiled", clinic.now(), actor.name, note)

"""Files a visit under another patient, inside the clinic's own transactions. It checks no permission."""

from typing import TypeVar

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, settings
from eyedesk.clinic.access.credentials import digest, new_secret
from eyedesk.clinic.access.roles import Actor
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.patients import register
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.patients.identity import may_be_one_person
from eyedesk.clinic.storage.tables import Patient, StoredAssessment, Visit, VisitEvent
from eyedesk.clinic.visits import states
from eyedesk.clinic.visits.history import recalculate

Row = TypeVar("Row", StoredAssessment, VisitEvent)


def refile(
    clinic: Clinic, session: Session, actor: Actor, visit: Visit, right: Patient | PatientDetails
) -> Patient | None:
    """Move a misfiled visit to a known or a new patient, and leave no trace of it on the wrong one.

    Returns the wrong patient, or None if their record stood for this visit alone and has been deleted.
    """
    wrong = visit.patient
    if isinstance(right, Patient) and may_be_one_person(wrong, right) and _is_only_visit(session, visit):
        stays = False  # a second record of the same person, so all that it holds goes along
    elif stays := register.is_shared(session, visit):
        register.take_back_changes(session, visit)
        _leave_earlier_intake(clinic, session, actor, visit)
    if not stays:
        wrong.number = None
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


def _is_only_visit(session: Session, visit: Visit) -> bool:
    theirs = session.scalars(select(Visit.id).filter_by(patient_id=visit.patient_id).limit(2)).all()
    return theirs == [visit.id] and not register.merges_into(session, visit.patient)


def _leave_earlier_intake(clinic: Clinic, session: Session, actor: Actor, visit: Visit) -> None:
    """If a namesake's intake was added to this visit, give the patient back their own, as a new visit."""
    added = register.last_added_intake(visit)
    if added is None:
        return
    assessments = [
        _copy(a, request_key=digest(new_secret())) for a in visit.assessments if a.version < added.version
    ]
    events = [_copy(event) for event in visit.events if event.version < added.version]
    earlier = Visit(
        patient=visit.patient,
        version=added.version,
        created_at=visit.created_at,
        state=next(event.kind for event in reversed(events) if event.kind in states.STATES),
        level=assessments[-1].level,
        immediate=assessments[-1].level == "red" and any(a.result.get("immediate") for a in assessments),
        summary="",
        assessments=assessments,
        events=events,
    )
    session.add(earlier)
    session.flush()
    moving = register.facts_to_move(visit)
    for fact in visit.patient.facts:
        if fact.visit_id == visit.id and fact not in moving:
            fact.visit_id = earlier.id
    states.add_event(earlier, "refiled", clinic.now(), actor.name, f"It was parted from visit {visit.id}.")
    recalculate(clinic, session, actor, earlier, always=True)
    states.sum_up(earlier, clinic.now(), settings.stored(session))
    if earlier.alert_at:
        earlier.alert_at = clinic.now()  # nobody has been chasing them meanwhile
    audit.record(clinic, session, actor, "parted a visit", f"from visit {visit.id}", earlier)


def _copy(row: Row, **changes: object) -> Row:
    columns = {column.key: getattr(row, column.key) for column in row.__table__.columns}
    return type(row)(**columns | {"id": None, "visit_id": None} | changes)

"""Reads a visit and moves it between states. `version` is the one that the user was looking at.

The modules beside this work out its level, waits, alerts and outcome, and find it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload, selectinload

from eyedesk.clinic import audit, settings
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import Conflict, NotFound
from eyedesk.clinic.fields import Fields, Note
from eyedesk.clinic.storage.database import take_lock
from eyedesk.clinic.storage.tables import LARGEST_ID, Patient, Visit
from eyedesk.clinic.visits import alerts, states, waits
from eyedesk.clinic.visits.history import recalculate
from eyedesk.errors import FieldError

_MOST_OTHER_VISITS = 20


class Remark(Fields):
    """A note that staff add to a change."""

    note: Note


def get(clinic: Clinic, actor: Actor, visit_id: int, *, action: str = "saw a visit") -> Visit:
    """Return a visit with its assessments and events, and its patient with their facts."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.reading(snapshot=True) as session:
        visit = load(session, visit_id)
    audit.record_view(clinic, actor, action, visit=visit)
    return visit


def stamp(clinic: Clinic, actor: Actor, visit_id: int) -> str:
    """Return `stamp_of` a visit. It tells nothing of the patient, so it is not audited."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.reading() as session:
        visit = session.get(Visit, min(visit_id, LARGEST_ID))
        return stamp_of(clinic, visit) if visit else ""


def stamp_of(clinic: Clinic, visit: Visit) -> str:
    """Return a text that changes whenever a page that shows this visit goes out of date."""
    return f"{visit.version}.{visit.patient.version}.{alerts.is_raised(visit, clinic.now()):d}"


def others(clinic: Clinic, actor: Actor, visit: Visit) -> Sequence[Visit]:
    """List the same patient's other visits, newest first."""
    actor.require(Permission.SEE_PATIENTS)
    query = select(Visit).where(Visit.patient_id == visit.patient_id, Visit.id != visit.id)
    with clinic.database.reading() as session:
        found = session.scalars(query.order_by(Visit.id.desc()).limit(_MOST_OTHER_VISITS)).all()
    if found:
        audit.record_list(clinic, actor, "saw a patient's other visits", found)
    return found


def move(clinic: Clinic, actor: Actor, visit_id: int, state: str, *, version: int, note: str = "") -> Visit:
    """Change a visit's state. Raises `Conflict` if it has changed since `version`."""
    actor.require(Permission.TRIAGE)
    note = Remark.read({"note": note}).note
    with changing(clinic) as session:
        visit = load(session, visit_id)
        if is_repeat(visit, version, state, actor, note):
            return visit
        bump_version(visit, version)
        if state not in states.MOVES[visit.state]:
            before, after = (name.replace("_", " ") for name in (visit.state, state[:20]))
            raise FieldError(state=f"a visit that is {before} cannot be marked {after}")
        if state == "waiting":
            check_not_waiting(session, visit)
            recalculate(clinic, session, actor, visit)  # the record may have changed while they were away
        now = clinic.now()
        if state in ("booked", "transferred") and alerts.is_raised(visit, now) and not note:
            raise FieldError(note=f"this clears an alert, so say where the patient is {state}, and when")
        audit.record(clinic, session, actor, "moved a visit", f"from {visit.state} to {state}", visit)
        states.enter(visit, state, now, actor.name, settings.stored(session), note)
        return visit


def follow_up(
    clinic: Clinic, actor: Actor, visit_id: int, *, version: int, note: str, final: bool = False
) -> Visit:
    """Clear an alert by saying what was done. Unless that is `final`, it returns if its cause remains."""
    actor.require(Permission.TRIAGE)
    note = Remark.read({"note": note}).note
    kind: states.OtherEvent = "alert_ended" if final else "followed_up"
    with changing(clinic) as session:
        visit, now = load(session, visit_id), clinic.now()
        if is_repeat(visit, version, kind, actor, note):
            return visit
        bump_version(visit, version)
        if not note:
            raise FieldError(action_taken="say what was done, such as who was phoned")
        if not (visit.alert_at if final else alerts.is_raised(visit, now)):
            raise FieldError(action_taken="this visit has no alert")
        if final and not may_end_alert(actor, visit):
            raise FieldError(action_taken="only a named clinician can stop chasing an urgent patient")
        visit.alert_at = None if final else alerts.due_again(visit, now, settings.stored(session))
        states.add_event(visit, kind, now, actor.name, note)
        audit.record(
            clinic, session, actor, "ended an alert" if final else "followed up an alert", visit=visit
        )
        return visit


def may_end_alert(actor: Actor, visit: Visit) -> bool:
    """Say whether the actor may end this visit's alert for good.

    That takes a named clinician, except for a self-triage, which anyone can send.
    """
    return actor.can_sign or visit.unclaimed_since is not None


@contextmanager
def changing(clinic: Clinic) -> Iterator[Session]:
    """Open a transaction that changes patients or visits.

    They take turns, because one change can reach several of each, and finer locks could deadlock.
    """
    with clinic.database.writing() as session:
        take_lock(session, "records")
        yield session


def load(session: Session, visit_id: int) -> Visit:
    """Load a visit inside the clinic's own transactions. It checks no permission and audits nothing."""
    whole = (
        selectinload(Visit.assessments),
        selectinload(Visit.events),
        joinedload(Visit.patient).selectinload(Patient.facts),
    )
    query = select(Visit).filter_by(id=visit_id).options(*whole)
    visit = session.scalar(query) if abs(visit_id) <= LARGEST_ID else None
    if visit is None:
        raise NotFound("There is no such visit.")
    return visit


def is_repeat(visit: Visit, version: int, kind: str, actor: Actor, note: str) -> bool:
    """Say whether this very change was the last one made, as when a button is pressed twice."""
    last = visit.events[-1]
    return visit.version == last.version == version + 1 and (last.kind, last.by, last.note) == (
        kind,
        actor.name,
        note,
    )


def bump_version(visit: Visit, version: int) -> None:
    """Increase a visit's version, or raise `Conflict` if somebody else has changed it since `version`."""
    if visit.version != version:
        raise Conflict(f"{last_changed_by(visit)} changed this visit after you opened it.", visit.id)
    visit.version += 1


def last_changed_by(visit: Visit) -> str:
    """Return the name of whoever made a visit's latest event or assessment."""
    last = visit.events[-1]
    return last.by if waits.order(last) > waits.order(visit.latest) else visit.latest.by


def check_not_waiting(session: Session, visit: Visit) -> None:
    """Raise `FieldError` if the patient is already waiting under another visit."""
    waiting = select(Visit.id).filter_by(patient_id=visit.patient_id, state="waiting")
    if other := session.scalar(waiting.where(Visit.id != visit.id).limit(1)):
        raise FieldError(state=f"this patient is already waiting, as visit {other}")

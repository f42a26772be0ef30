"""Reads a visit and moves it between states. `version` is the one that the user was looking at."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from eyedesk.clinic import audit, settings, states
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import Conflict, NotFound
from eyedesk.clinic.fields import Fields, Note
from eyedesk.clinic.roles import Actor, Permission
from eyedesk.clinic.tables import LARGEST_ID, Visit, VisitEvent
from eyedesk.errors import FieldError

_MOST_OTHER_VISITS = 20


class _Remark(Fields):
    note: Note


def get(clinic: Clinic, actor: Actor, visit_id: int, *, action: str = "saw a visit") -> Visit:
    """A visit with its patient, assessments and events."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.writing() as session:
        visit = load(session, visit_id)
        audit.record_sight(clinic, session, actor, action, visit=visit)
        return visit


def others(clinic: Clinic, actor: Actor, visit: Visit) -> Sequence[Visit]:
    """The same patient's other visits, newest first."""
    actor.require(Permission.SEE_PATIENTS)
    query = select(Visit).where(Visit.patient_id == visit.patient_id, Visit.id != visit.id)
    with clinic.database.reading() as session:
        found = session.scalars(query.order_by(Visit.id.desc()).limit(_MOST_OTHER_VISITS)).all()
    if found:
        audit.record_list(clinic, actor, "saw a patient's other visits", found)
    return found


def move(clinic: Clinic, actor: Actor, visit_id: int, state: str, *, version: int, note: str = "") -> Visit:
    actor.require(Permission.TRIAGE)
    note = _Remark.read({"note": note}).note
    with clinic.database.writing() as session:
        visit = load(session, visit_id, lock=True)
        last = visit.events[-1]
        if visit.version == version + 1 and (last.kind, last.by, last.note) == (state, actor.name, note):
            return visit  # the button was pressed twice
        advance(visit, version)
        if state not in states.MOVES[visit.state]:
            before, after = (name.replace("_", " ") for name in (visit.state, state[:20]))
            raise FieldError(state=f"a visit that is {before} cannot be marked {after}")
        audit.record(clinic, session, actor, "moved a visit", f"from {visit.state} to {state}", visit)
        states.enter(visit, state, clinic.now(), actor.name, settings.stored(session), note)
        return visit


def follow_up(clinic: Clinic, actor: Actor, visit_id: int, *, version: int, note: str) -> Visit:
    """Clear an alert by saying what was done about it."""
    actor.require(Permission.TRIAGE)
    note = _Remark.read({"note": note}).note
    with changing(clinic, visit_id, version) as (session, visit):
        if not note:
            raise FieldError(action_taken="say what was done, such as who was phoned")
        # An alert that is not yet due is all that will notice a patient who never comes.
        if not visit.alert_at or visit.alert_at > clinic.now():
            raise FieldError(action_taken="this visit has no alert")
        visit.alert_at = None
        visit.events.append(VisitEvent(at=clinic.now(), by=actor.name, kind="followed_up", note=note))
        audit.record(clinic, session, actor, "followed up an alert", visit=visit)
        return visit


def load(session: Session, visit_id: int, *, lock: bool = False) -> Visit:
    """For use inside the clinic's own transactions: checks no permission and audits nothing."""
    visit = None
    if abs(visit_id) <= LARGEST_ID:
        if lock:
            # Locked apart from the join with the patient, which an edit that we waited for could have broken.
            session.execute(select(Visit.id).filter_by(id=visit_id).with_for_update())
        visit = session.get(
            Visit, visit_id, options=[selectinload(Visit.assessments), selectinload(Visit.events)]
        )
    if visit is None:
        raise NotFound("There is no such visit.")
    return visit


@contextmanager
def changing(clinic: Clinic, visit_id: int, version: int) -> Iterator[tuple[Session, Visit]]:
    with clinic.database.writing() as session:
        visit = load(session, visit_id, lock=True)
        advance(visit, version)
        yield session, visit


def advance(visit: Visit, version: int) -> None:
    """Count a change to a locked visit, unless somebody else's has come first."""
    if visit.version != version:
        last = visit.events[-1] if visit.events[-1].at > visit.latest.at else visit.latest
        raise Conflict(f"{last.by} changed this visit after you opened it.", visit.id)
    visit.version += 1

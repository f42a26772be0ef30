"""Who is waiting, who is expected, and whom staff must chase."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import case, func, select

from eyedesk.clinic import audit, settings
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.roles import Actor, Permission
from eyedesk.clinic.tables import Visit
from eyedesk.knowledge import RANK

MOST_LISTED = 30  # of those expected and those to be closed; nobody who is waiting is ever left off
EXPECTED_FOR = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Waiting:
    visit: Visit
    minutes: int
    target: int

    @property
    def overdue(self) -> bool:
        return self.minutes >= self.target


@dataclass(frozen=True, slots=True)
class Queue:
    at: datetime
    alerts: Sequence[Visit]
    waiting: Sequence[Waiting]
    expected: Sequence[Visit]
    to_close: Sequence[Visit]


def current(clinic: Clinic, actor: Actor) -> Queue:
    """Return the queue, and note in the audit trail whom it showed."""
    actor.require(Permission.SEE_PATIENTS)
    queue = snapshot(clinic)
    present = (waiting.visit for waiting in queue.waiting)
    audit.record_list(
        clinic, actor, "saw the queue", [*queue.alerts, *present, *queue.expected, *queue.to_close]
    )
    return queue


def snapshot(clinic: Clinic) -> Queue:
    """Read the queue, the gravest first. The caller checks permission, and audits any name that it shows."""
    now = clinic.now()
    gravest = case(RANK, value=Visit.level).desc()
    with clinic.database.reading(snapshot=True) as session:
        targets = settings.stored(session)
        alerts = session.scalars(
            select(Visit).where(Visit.alert_at <= now).order_by(gravest, Visit.alert_at)
        ).all()
        present = session.scalars(
            select(Visit).filter_by(state="waiting").order_by(gravest, Visit.arrived_at)
        ).all()
        # By id and not by date, so that the index of states passes over years of patients who never came.
        since = (
            select(Visit.id).where(Visit.created_at > now - EXPECTED_FOR).order_by(Visit.created_at).limit(1)
        )
        awaited = select(Visit).where(Visit.state == "expected", Visit.id >= since.scalar_subquery())
        expected = session.scalars(awaited.order_by(gravest, Visit.id.desc()).limit(MOST_LISTED)).all()
        seen = select(Visit).filter_by(state="seen").order_by(Visit.id.desc()).limit(MOST_LISTED)
        to_close = session.scalars(seen).all()
    waiting = [
        Waiting(
            visit,
            max((now - (visit.arrived_at or now)) // timedelta(minutes=1), 0),
            targets.wait(visit.level),
        )
        for visit in present
    ]
    return Queue(now, alerts, waiting, expected, to_close)


def count_alerts(clinic: Clinic, actor: Actor) -> int:
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.reading() as session:
        return session.scalar(select(func.count()).where(Visit.alert_at <= clinic.now())) or 0

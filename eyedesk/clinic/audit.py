"""Writes the audit trail: who saw and who changed what."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from eyedesk.clinic.access.roles import Actor
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import StorageError
from eyedesk.clinic.storage.tables import AuditEntry, Patient, Visit

_SAME_VIEW = timedelta(minutes=10)
_VIEWS_COMPARED = 20  # someone may have several pages open, each refreshing itself
_WHAT = ("actor", "action", "detail", "visit_id", "patient_id")

log = logging.getLogger(__name__)


def record(
    clinic: Clinic,
    session: Session,
    actor: Actor,
    action: str,
    detail: str = "",
    visit: Visit | None = None,
    patient: Patient | None = None,
) -> None:
    """Add an entry to the transaction that makes the change, so that neither is kept without the other.

    Entries cannot be erased, so `detail` must hold nothing about a patient.
    """
    session.add(AuditEntry(**_entry(clinic, actor, action, detail, visit, patient)))


def record_view(
    clinic: Clinic,
    actor: Actor,
    action: str,
    detail: str = "",
    visit: Visit | None = None,
    patient: Patient | None = None,
) -> None:
    """Record that somebody viewed something. The same view is recorded only every ten minutes.

    Staff must still see who is waiting when the disk is full or the database is locked. The entry then goes
    to the log, and into the trail with the next one that can be written.
    """
    entry, unwritten = _entry(clinic, actor, action, detail, visit, patient), clinic.unwritten_views
    with clinic.database.reading() as session:
        theirs = select(AuditEntry.__table__).filter_by(actor=actor.handle).order_by(AuditEntry.id.desc())
        recent = [*session.execute(theirs.limit(_VIEWS_COMPARED)).mappings(), *unwritten.copy()]
    is_new = not any(
        entry["at"] - other["at"] < _SAME_VIEW and all(entry[name] == other[name] for name in _WHAT)
        for other in recent
    )
    batch = []
    with suppress(IndexError):  # another thread may be emptying it too
        while True:
            batch.append(unwritten.popleft())
    batch += [entry] if is_new else []
    try:
        if batch:
            with clinic.database.writing_unless_busy() as session:
                session.add_all(AuditEntry(**each) for each in batch)
    except StorageError:
        unwritten.extend(batch)
        if is_new:
            log.error("not yet in the audit trail: %s", [entry[name] for name in _WHAT])


def record_list(clinic: Clinic, actor: Actor, action: str, visits: Iterable[Visit]) -> None:
    """Note the visits that a list showed."""
    record_ids(clinic, actor, action, (visit.id for visit in visits))


def record_ids(clinic: Clinic, actor: Actor, action: str, ids: Iterable[int], kind: str = "visits") -> None:
    """Note the `visits` or the `patients` that a list showed."""
    listed = " ".join(map(str, sorted(set(ids))))
    record_view(clinic, actor, action, f"{kind} {listed}" if listed else f"no {kind}")


def _entry(
    clinic: Clinic, actor: Actor, action: str, detail: str, visit: Visit | None, patient: Patient | None
) -> dict[str, Any]:
    patient = patient or (visit.patient if visit else None)
    about = {"visit_id": visit and visit.id, "patient_id": patient and patient.id}
    return {"at": clinic.now(), "actor": actor.handle, "action": action, "detail": detail, **about}

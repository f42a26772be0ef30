"""Reads the audit trail, by who acted, what they did, when, and to which patient or visit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, settings
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.fields import Date, Fields, Line
from eyedesk.clinic.patients import register
from eyedesk.clinic.patients.details import compact_number
from eyedesk.clinic.storage.tables import LARGEST_ID, ApiToken, AuditEntry, Patient, Staff, Visit
from eyedesk.errors import FieldError

PAGE = 100


class Filter(Fields):
    """The criteria for searching the audit trail.

    `by` is a username, or the name of a person or a token. `action` is any part of one. `record` is a
    hospital number, `visit 33` or `patient 12`. With `lists`, its entries include the queues and searches
    that showed it, which means reading all of the trail since it was made. `before` is the id of an entry.
    """

    by: Line = ""
    action: Line = ""
    record: Line = ""
    lists: bool = False
    since: Date | None = None
    until: Date | None = None
    before: int | None = None


@dataclass(frozen=True)
class Page:
    """One page of entries, newest first.

    `names` has the name behind each actor, and `subject` is what the filter's `record` was taken to mean.
    """

    entries: Sequence[AuditEntry]
    names: dict[str, str]
    subject: str = ""


def search(clinic: Clinic, actor: Actor, wanted: Filter) -> Page:
    """Return the newest page of entries that match the filter."""
    actor.require(Permission.ADMINISTER)
    query, subject = select(AuditEntry).order_by(AuditEntry.id.desc()).limit(PAGE), ""
    with clinic.database.reading(snapshot=True) as session:
        names, zone = _names(session), settings.stored(session).zone
        if wanted.by:
            query = query.where(AuditEntry.actor.in_(_handles(session, wanted.by, names)))
        if wanted.action:
            query = query.where(AuditEntry.action.icontains(wanted.action, autoescape=True))
        if wanted.record:
            subject, concerns = _concerning(session, wanted.record, lists=wanted.lists)
            query = query.where(concerns)
        if wanted.since:
            query = query.where(AuditEntry.at >= datetime.combine(_in_range(wanted.since), time(), zone))
        if wanted.until:
            next_day = _in_range(wanted.until) + timedelta(days=1)
            query = query.where(AuditEntry.at < datetime.combine(next_day, time(), zone))
        if wanted.before is not None:
            query = query.where(AuditEntry.id < min(abs(wanted.before), LARGEST_ID))
        entries = session.scalars(query).all()
    audit.record_view(clinic, actor, "saw the audit trail", subject and f"for {subject}")
    return Page(entries, names, subject)


def _names(session: Session) -> dict[str, str]:
    people = session.execute(select(Staff.username, Staff.name)).all()
    systems = session.execute(select(ApiToken.id, ApiToken.name)).all()
    return {member.username: member.name for member in people} | {
        f"(token {id})": name for id, name in systems
    }


def _handles(session: Session, typed: str, names: dict[str, str]) -> list[str]:
    typed = typed.casefold()
    spellings = [typed, f"({typed})"]
    if (
        session.scalar(select(AuditEntry.id).where(AuditEntry.actor.in_(spellings)).limit(1))
        or typed in names
    ):
        return spellings
    if named := [handle for handle, name in names.items() if typed in name.casefold()]:
        return named
    raise FieldError(by="no member of staff or token has this name")


def _concerning(session: Session, typed: str, *, lists: bool) -> tuple[str, ColumnElement[bool]]:
    """Say which record is meant, and return the test for its entries."""
    numbered = re.fullmatch(r"(visit|patient)? ?#?([0-9]{1,9})", typed.casefold())
    kind, id = (numbered[1], int(numbered[2])) if numbered else (None, 0)
    if not kind and (holder := register.holder_of(session, compact_number(typed))):
        kind, id = "patient", holder.id
    elif not kind and 0 < id <= (session.scalar(select(func.max(AuditEntry.visit_id))) or 0):
        kind = "visit"
    elif not kind:
        raise FieldError(record="no patient has this hospital number, and no visit this number")
    patients, visits = ([id], []) if kind == "patient" else ([], [id])
    if kind == "patient" and session.get(Patient, id):  # an erased one is known only by the entries
        patient = register.load(session, id)
        patients = [record.id for record in register.records_of(session, patient)]
        visits = list(session.scalars(select(Visit.id).filter_by(patient_id=patient.id)))
    direct = or_(AuditEntry.patient_id.in_(patients), AuditEntry.visit_id.in_(visits))
    if not lists:
        return f"{kind} {id}", direct
    listed = [
        (AuditEntry.detail + " ").like(f"{what}% {each} %")
        for what, ids in (("visits", visits), ("patients", patients))
        for each in ids
    ]
    # No list can have shown a record before its first entry, which spares reading most of a long trail.
    first = session.scalar(select(func.min(AuditEntry.id + 0)).where(direct)) or LARGEST_ID
    return f"{kind} {id}", (AuditEntry.id >= first) & or_(direct, *listed)


def _in_range(day: date) -> date:
    """Keep clear of the calendar's ends, where a change of time zone would overflow."""
    return min(max(day, date(1971, 1, 1)), date(2999, 1, 1))

"""Erases patients, on request or when their retention period ends.

The audit trail keeps the record numbers, which then lead to nobody.
"""

import logging
import threading
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, settings, visits
from eyedesk.clinic.access.roles import RETENTION, Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotFound, StorageError
from eyedesk.clinic.patients import register
from eyedesk.clinic.patients.details import compact_number
from eyedesk.clinic.storage.tables import Patient, Visit

_ERASED_AT_ONCE = 200  # so that a flood's worth does not keep the nurses waiting

_CHECK_SECONDS = 60
log = logging.getLogger(__name__)


def find_patient(
    clinic: Clinic, actor: Actor, *, number: str = "", visit_id: int | None = None
) -> tuple[Patient, int]:
    """Return the patient with this hospital number or this visit, and how many visits they have."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.writing() as session:
        patient: Patient | None
        if visit_id is not None:
            patient = visits.load(session, visit_id).patient
        else:
            patient = register.holder_of(session, compact_number(number))
        if patient is None:
            raise NotFound("No patient has this hospital number.")
        audit.record(clinic, session, actor, "looked up a patient", patient=patient)
        return patient, session.scalar(select(func.count()).where(Visit.patient_id == patient.id)) or 0


def erase(clinic: Clinic, actor: Actor, patient_id: int) -> None:
    """Delete the patient with every visit, assessment, fact and note, and every record merged into theirs."""
    actor.require(Permission.ADMINISTER)
    with visits.changing(clinic) as session:
        _erase(clinic, session, actor, register.load(session, patient_id), "erased a patient")
    if not clinic.database.flush_log():
        raise StorageError(
            "The patient is erased, but SQLite's log is in use and may hold a copy until eyedesk next stops."
        )


def erase_unclaimed_hand_ins(clinic: Clinic) -> int:
    """Erase the self-triages whose senders have not come within the clinic's period. Returns how many."""
    with clinic.database.reading() as session:
        days = settings.stored(session).keep_hand_ins_days
        if days is None:
            return 0
        expired = select(Visit).where(Visit.unclaimed_since <= clinic.now() - timedelta(days=days))
        if not session.scalar(expired.limit(1)):
            return 0
    erased, batch = 0, _ERASED_AT_ONCE
    while batch == _ERASED_AT_ONCE:
        with visits.changing(clinic) as session:
            found = session.scalars(expired.limit(_ERASED_AT_ONCE)).all()
            for visit in found:
                # Staff have added to the sender's record since, if only with a later visit.
                if visit.patient.changes or register.is_shared(session, visit):
                    visit.unclaimed_since = None
                else:
                    _erase(clinic, session, RETENTION, visit.patient, "erased an unclaimed self-triage")
                    erased += 1
        batch = len(found)
    clinic.database.flush_log()
    return erased


def _erase(clinic: Clinic, session: Session, actor: Actor, patient: Patient, action: str) -> None:
    theirs: list[Visit | None] = [*session.scalars(select(Visit).filter_by(patient_id=patient.id))]
    for visit in theirs or [None]:
        audit.record(clinic, session, actor, action, visit=visit, patient=patient)
    records = [record.id for record in register.records_of(session, patient)]
    session.execute(delete(Patient).where(Patient.id.in_(records)))


def enforce_retention(clinic: Clinic, stop: threading.Event) -> None:
    """Erase unclaimed self-triages now, and every minute until `stop` is set. Every worker may do so."""

    def run() -> None:
        while True:
            try:
                erase_unclaimed_hand_ins(clinic)
            except StorageError:
                pass  # which the database has logged
            except Exception:  # if this thread ended, nothing would be erased again
                log.exception("cannot erase unclaimed self-triages")
            if stop.wait(_CHECK_SECONDS):
                return

    threading.Thread(target=run, name="retention", daemon=True).start()

"""Loads and changes patients inside the clinic's own transactions. It checks no permission."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from eyedesk.clinic.patients import index
from eyedesk.clinic.patients.details import PatientDetails, details_of
from eyedesk.clinic.storage.database import fetch
from eyedesk.clinic.storage.tables import DetailChange, Fact, Merge, Patient, Visit, VisitEvent


def load(session: Session, patient_id: int) -> Patient:
    """Return this patient or, if they have been merged, the record that was kept."""
    patient = fetch(session, Patient, patient_id, "patient")
    kept_id = session.scalar(select(Merge.kept_id).filter_by(absorbed_id=patient.id, undone_at=None))
    return load(session, kept_id) if kept_id else patient


def holder_of(session: Session, number: str) -> Patient | None:
    """Return the patient to whom a hospital number leads, which it still does after a merge."""
    patient_id = number and session.scalar(select(Patient.id).filter_by(number=number))
    return load(session, patient_id) if patient_id else None


def merges_into(session: Session, patient: Patient) -> Sequence[Merge]:
    """List the merges into this record that have not been undone."""
    query = select(Merge).filter_by(kept_id=patient.id, undone_at=None).order_by(Merge.id)
    return session.scalars(query).all()


def records_of(session: Session, patient: Patient) -> list[Patient]:
    """List a patient's record and all that have been merged into it."""
    absorbed = (merge.absorbed for merge in merges_into(session, patient))
    return [patient, *(each for record in absorbed for each in records_of(session, record))]


def known_as(session: Session, patient: Patient) -> list[PatientDetails]:
    """List the patient's details, those of their merged records, and their former names."""
    records = records_of(session, patient)
    former = (change.old for each in records for change in each.changes if change.field == "name")
    return [*map(details_of, records), *(PatientDetails.model_construct(name=name) for name in former)]


def is_shared(session: Session, visit: Visit) -> bool:
    """Say whether the patient's record holds anything that did not come from this visit's one intake."""
    patient = visit.patient
    another = select(Visit.id).where(Visit.patient_id == patient.id, Visit.id != visit.id).limit(1)
    added = any(fact.visit_id is None for fact in patient.facts) or last_added_intake(visit)
    return bool(added or session.scalar(another) or merges_into(session, patient))


def last_added_intake(visit: Visit) -> VisitEvent | None:
    """Return the event at which a further intake was last added to a visit, under its present patient."""
    last = next((e for e in reversed(visit.events) if e.kind in ("intake_added", "refiled")), None)
    return last if last and last.kind == "intake_added" else None


def facts_to_move(visit: Visit) -> list[Fact]:
    """List the facts that would go with a visit to another patient: those of its latest intake onward."""
    added = last_added_intake(visit)
    own = (fact for fact in visit.patient.facts if fact.visit_id == visit.id)
    return [fact for fact in own if not added or fact.at >= added.at]


def add(session: Session, details: PatientDetails) -> Patient:
    """Create a patient, and index them for search."""
    patient = Patient(version=1)
    set_details(patient, dict(details))
    index.update(patient, [details])
    session.add(patient)
    session.flush()
    return patient


def change(
    session: Session, patient: Patient, new: Mapping[str, Any], now: datetime, by: str, visit_id: int | None
) -> list[str]:
    """Change some of a patient's details, keeping the old ones. Returns the names of those that differed."""
    old = dict(details_of(patient))
    changed = [field for field, value in new.items() if value != old[field]]
    for field in changed:
        before, after = as_text(old[field]), as_text(new[field])
        patient.changes.append(
            DetailChange(visit_id=visit_id, at=now, by=by, field=field, old=before, new=after)
        )
    if changed:
        set_details(patient, new)
        reindex(session, patient)
    return changed


def take_back_changes(session: Session, visit: Visit) -> None:
    """Undo what was changed through a visit that has turned out to be somebody else's."""
    patient = visit.patient
    for made in [each for each in reversed(patient.changes) if each.visit_id == visit.id]:
        put_back(session, patient, made.field, made.new, made.old)
        patient.changes.remove(made)  # it would keep the other person's details past their erasure
    reindex(session, patient)


def put_back(session: Session, patient: Patient, field: str, present: str, former: str) -> None:
    """Restore one detail, unless it has been changed again or its number has gone to someone else."""
    taken = field == "number" and holder_of(session, former)
    if as_text(getattr(patient, field)) == present and not taken:
        set_details(
            patient, {field: (date.fromisoformat(former) if former else None) if field == "born" else former}
        )


def set_details(patient: Patient, details: Mapping[str, Any]) -> None:
    """Write details on a patient. An empty hospital number is stored as NULL, so that it stays unique."""
    for field, value in details.items():
        setattr(patient, field, (value or None) if field == "number" else value)


def reindex(session: Session, patient: Patient) -> None:
    """Update a patient's search keys and version after their details have changed."""
    patient.version += 1
    index.update(patient, known_as(session, patient))


def unindex(patient: Patient) -> None:
    """Stop a record from being found, because another now stands for it."""
    patient.version += 1
    index.update(patient, [])


def as_text(detail: object) -> str:
    """Write a detail as it is kept in the history of changes, where a missing one is empty."""
    return str(detail or "")

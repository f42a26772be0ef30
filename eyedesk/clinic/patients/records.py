"""A patient's own record: reading it, and correcting their details and facts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from eyedesk.clinic import audit, edits, visits
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotAllowed, NotFound
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.intake import as_findings
from eyedesk.clinic.patients import facts, identity, register
from eyedesk.clinic.patients.details import PatientDetails, details_of
from eyedesk.clinic.storage.tables import LARGEST_ID, DetailChange, Fact, Merge, Patient, Visit
from eyedesk.clinic.visits.drafts import audit_offered
from eyedesk.clinic.visits.history import recalculate_open_visits
from eyedesk.errors import FieldError


@dataclass(frozen=True)
class Record:
    """All that a patient's page shows. Visits and changes are listed newest first."""

    patient: Patient
    age: float | None
    facts: list[Fact]
    withdrawn: list[Fact]
    visits: Sequence[Visit]
    changes: list[DetailChange]
    merges: Sequence[Merge]


def get(clinic: Clinic, actor: Actor, patient_id: int) -> Record:
    """Return a patient's record, and audit the view."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.reading(snapshot=True) as session:
        patient, now = register.load(session, patient_id), clinic.now()
        record = Record(
            patient,
            identity.age_of(patient, now),
            facts.of(patient, now),
            [fact for fact in patient.facts if fact.withdrawn_at],
            session.scalars(select(Visit).filter_by(patient_id=patient.id).order_by(Visit.id.desc())).all(),
            patient.changes[::-1],
            register.merges_into(session, patient),
        )
    audit.record_view(clinic, actor, "saw a patient's record", patient=patient)
    return record


def stamp(clinic: Clinic, actor: Actor, patient_id: int) -> str:
    """Return `stamp_of` a patient. It tells nothing of them, so it is not audited."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.reading() as session:
        patient = session.get(Patient, min(patient_id, LARGEST_ID))
        theirs = session.scalars(select(Visit).filter_by(patient_id=patient and patient.id)).all()
        return stamp_of(patient, theirs) if patient else ""


def stamp_of(patient: Patient, their_visits: Sequence[Visit]) -> str:
    """Return a text that changes whenever a page that shows this patient goes out of date."""
    return f"{patient.version}.{sum(visit.version for visit in their_visits)}"


def likely_duplicates(clinic: Clinic, actor: Actor, patient_id: int) -> list[identity.PossibleDuplicate]:
    """List the other records that may be the same person's."""
    actor.require(Permission.SEE_PATIENTS)
    with clinic.database.reading() as session:
        patient, now = register.load(session, patient_id), clinic.now()
        age = identity.age_of(patient, now)
        found = identity.likely_duplicates(session, details_of(patient), age, now, but=patient)
    audit_offered(clinic, actor, found)
    return found


def correct(
    clinic: Clinic,
    actor: Actor,
    patient_id: int,
    details: PatientDetails,
    opened: Mapping[str, Any] | None = None,
) -> None:
    """Change a patient's details, for all their visits. A detail that is left out stays.

    Given the details that the form `opened` with, this keeps what others have changed since.
    """
    actor.require(Permission.TRIAGE)
    with visits.changing(clinic) as session:
        patient = register.load(session, patient_id)
        stored = dict(details_of(patient))
        typed = (opened or stored) | details.model_dump(exclude_unset=True)  # type: ignore[operator]
        merged, clashes = edits.merge(opened or stored, typed, stored)
        if clashes:
            raise FieldError(**{name: edits.clash(stored[name]) for name in clashes})
        if merged["number"] != stored["number"] and (holder := register.holder_of(session, merged["number"])):
            whose = "a record that was merged into this one" if holder is patient else f"patient {holder.id}"
            raise FieldError(
                number=f"this number belongs to {whose}; if they are one person, merge the records"
            )
        if corrected := register.change(session, patient, merged, clinic.now(), actor.name, None):
            audit.record(clinic, session, actor, "corrected a patient", ", ".join(corrected), patient=patient)
            recalculate_open_visits(clinic, session, actor, patient, corrected=corrected)


def add_facts(
    clinic: Clinic, actor: Actor, patient_id: int, answers: Mapping[str, Any], examination: Examination
) -> None:
    """Add to a patient's facts outside any visit, as when a relative phones with an allergy."""
    actor.require(Permission.TRIAGE)
    findings = as_findings(clinic.assessor(), answers, examination)
    if not facts.statements(findings):
        raise FieldError(drug_allergies="enter something to add")
    with visits.changing(clinic) as session:
        patient, now = register.load(session, patient_id), clinic.now()
        # Only those of this page, since a visit's own would leave with it.
        here = facts.current((fact for fact in patient.facts if fact.visit_id is None), now)
        version = patient.version
        facts.record(patient, findings, now, actor.name, None, [(fact.name, fact.value) for fact in here])
        if patient.version != version:
            audit.record(clinic, session, actor, "added to a patient's facts", patient=patient)
            recalculate_open_visits(clinic, session, actor, patient)


def withdraw_fact(clinic: Clinic, actor: Actor, patient_id: int, fact_id: int, reason: str) -> None:
    """Stop counting a fact that is wrong or no longer true. The record keeps it, with who withdrew it."""
    actor.require(Permission.TRIAGE)
    reason = visits.Remark.read({"note": reason}).note
    with visits.changing(clinic) as session:
        patient = register.load(session, patient_id)
        fact = next((fact for fact in patient.facts if fact.id == fact_id), None)
        if fact is None:
            raise NotFound("This patient's record has no such fact.")
        if fact.withdrawn_at:
            return
        if facts.needs_clinician(fact) and not actor.can_sign:
            raise NotAllowed("Only a named clinician can withdraw an allergy or an only eye.")
        if not reason:
            raise FieldError(reason="say why it is wrong, or no longer true")
        repeats = facts.repeats_of(fact)
        facts.withdraw(repeats, clinic.now(), actor.signature, reason)
        audit.record(clinic, session, actor, "withdrew a patient's fact", f"fact {fact.id}", patient=patient)
        recalculate_open_visits(clinic, session, actor, patient, withdrawn=repeats)

"""Patients' records, for systems that hold a token. The clinic's own functions check and audit."""

from flask import Blueprint, Response

from eyedesk.clinic import Permission
from eyedesk.clinic.patients import merges, records
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.web.api import shapes
from eyedesk.web.api.bearer import needs_token
from eyedesk.web.api.messages import json_response, read_body
from eyedesk.web.api.operations import Operation, described
from eyedesk.web.staff import current_actor, current_clinic

blueprint = Blueprint("patients_api", __name__, url_prefix="/api/v1")


@blueprint.get("/patients/<int:patient_id>")
@needs_token(Permission.SEE_PATIENTS)
@described(Operation("readPatient", "Read a patient's facts and visits", None, shapes.PatientRecord))
def show(patient_id: int) -> Response:
    """Return a patient's record."""
    return _record(patient_id)


@blueprint.post("/patients/<int:patient_id>")
@needs_token(Permission.TRIAGE)
@described(Operation("correctPatient", "Correct a patient's details", PatientDetails, shapes.PatientRecord))
def correct(patient_id: int) -> Response:
    """Correct a patient's details, and return their record."""
    records.correct(current_clinic(), current_actor(), patient_id, read_body(PatientDetails))
    return _record(patient_id)


@blueprint.post("/patients/<int:patient_id>/facts/<int:fact_id>/withdrawal")
@needs_token(Permission.TRIAGE)
@described(Operation("withdrawFact", "Stop counting a fact", shapes.Withdrawal, shapes.PatientRecord))
def withdraw(patient_id: int, fact_id: int) -> Response:
    """Withdraw a fact, and return the patient's record."""
    reason = read_body(shapes.Withdrawal).reason
    records.withdraw_fact(current_clinic(), current_actor(), patient_id, fact_id, reason)
    return _record(patient_id)


@blueprint.post("/patients/<int:patient_id>/merges")
@needs_token(Permission.TRIAGE)
@described(Operation("mergePatients", "Merge another record into this", shapes.Merging, shapes.PatientRecord))
def merge(patient_id: int) -> Response:
    """Merge another record into this one, and return the result."""
    merges.merge(current_clinic(), current_actor(), patient_id, read_body(shapes.Merging).patient_id)
    return _record(patient_id)


@blueprint.post("/merges/<int:merge_id>/undo")
@needs_token(Permission.TRIAGE)
@described(Operation("undoMerge", "Undo a merge", None, shapes.PatientRecord))
def undo_merge(merge_id: int) -> Response:
    """Undo a merge, and return the record that had been kept."""
    return _record(merges.undo(current_clinic(), current_actor(), merge_id).kept_id)


def _record(patient_id: int) -> Response:
    clinic, actor = current_clinic(), current_actor()
    record = shapes.PatientRecord.model_validate(records.get(clinic, actor, patient_id))
    similar = records.likely_duplicates(clinic, actor, patient_id)
    record.likely_duplicates = [shapes.Likeness.model_validate(each) for each in similar]
    return json_response(record)

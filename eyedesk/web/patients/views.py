"""A patient's page: their facts and visits, and the forms that correct them."""

from typing import Any

from flask import Blueprint, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission
from eyedesk.clinic.edits import OPENED
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.patients import facts, merges, records
from eyedesk.clinic.patients.details import PatientDetails, details_of
from eyedesk.errors import FieldError
from eyedesk.web.current import current_assessor
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.presentation import FIELD_LABELS, day
from eyedesk.web.staff.records import current_settings
from eyedesk.web.staff.refusals import messages

blueprint = Blueprint("patients", __name__, url_prefix="/staff", template_folder="templates")

DETAIL_LABELS = {name: FIELD_LABELS[name] for name in PatientDetails.model_fields}


@blueprint.get("/patients/<int:patient_id>")
@requires(Permission.SEE_PATIENTS)
def show(patient_id: int) -> ResponseReturnValue:
    return _page(patient_id, {})


@blueprint.get("/patients/<int:patient_id>/stamp")
@requires(Permission.SEE_PATIENTS)
def stamp(patient_id: int) -> ResponseReturnValue:
    return jsonify(stamp=records.stamp(current_clinic(), current_actor(), patient_id))


@blueprint.post("/patients/<int:patient_id>")
@requires(Permission.TRIAGE)
def change(patient_id: int) -> ResponseReturnValue:
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    try:
        if "withdraw" in sent:
            fact_id = sent.get("withdraw", 0, type=int)
            records.withdraw_fact(clinic, actor, patient_id, fact_id, sent.get("reason", ""))
            flash("It is withdrawn, and no longer counts. No level has been lowered.")
        elif "undo" in sent:
            undone = merges.undo(clinic, actor, sent.get("undo", 0, type=int))
            flash(f"The merge is undone, and patient {undone.absorbed_id} has their visits back.")
            flash("Visits made since the merge have stayed here. Move any that are the other patient's.")
        elif sent.get("do") == "add":
            _add_facts(patient_id)
            flash("It is added, and counts in any open visit.")
        else:
            _correct(patient_id)
            flash("The details are saved.")
    except FieldError as error:
        reason = f"reason-{sent.get('withdraw', 0, type=int)}"
        problems = {reason if name == "reason" else name: p for name, p in error.problems.items()}
        return _page(patient_id, messages(FieldError(**problems), FIELD_LABELS | {reason: "Reason"}))
    return redirect(url_for(".show", patient_id=patient_id), 303)


def typed_details(prefix: str = "") -> PatientDetails:
    typed = {name: request.form.get(prefix + name, "").strip() for name in DETAIL_LABELS}
    return PatientDetails.read(typed | {"born": typed["born"] or None}, current_settings().date_order)


def _correct(patient_id: int) -> None:
    opened = dict(typed_details(OPENED)) if OPENED + "name" in request.form else None
    records.correct(current_clinic(), current_actor(), patient_id, typed_details(), opened)


def _add_facts(patient_id: int) -> None:
    examination = Examination.read({name: request.form.get(name, "") for name in facts.FREE_TEXT})
    answers: dict[str, Any] = {}
    if chosen := request.form.get("history"):
        id, _, option = chosen.partition(" ")
        answers[id] = option
    records.add_facts(current_clinic(), current_actor(), patient_id, answers, examination)


def _page(patient_id: int, errors: dict[str, str]) -> ResponseReturnValue:
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    record = records.get(clinic, actor, patient_id)
    if record.patient.id != patient_id and not errors:
        flash(f"Patient {patient_id} has been merged into this record.")
        return redirect(url_for(".show", patient_id=record.patient.id), 303)
    stored = {name: day(v) if name == "born" and v else v or "" for name, v in details_of(record.patient)}
    # What the user did not touch follows the record, so that saving again reverses nobody's change.
    touched = {name: sent[name] for name in stored if name in sent and sent[name] != sent.get(OPENED + name)}
    questions = current_assessor().knowledge.questions
    return render_template(
        "patients/patient.html",
        record=record,
        similar=records.likely_duplicates(clinic, actor, patient_id),
        stamp=records.stamp_of(record.patient, record.visits),
        stored=stored,
        details=stored | touched,
        labels=DETAIL_LABELS,
        history=[questions[id] for id in (*facts.YES_OR_NO, *facts.SEVERAL) if id in questions],
        may_withdraw=lambda fact: actor.can_sign or not facts.needs_clinician(fact),
        errors=errors,
    ), 422 if errors else 200

"""A patient's page, and the forms that correct their record, merge two records and move a visit."""

from typing import Any

from flask import Blueprint, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, visits
from eyedesk.clinic.edits import OPENED
from eyedesk.clinic.errors import Conflict
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.patients import facts, merges, records
from eyedesk.clinic.patients.details import PatientDetails, details_of
from eyedesk.clinic.storage.tables import Patient
from eyedesk.clinic.visits import search
from eyedesk.errors import FieldError
from eyedesk.web.current import current_assessor, current_settings
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.presentation import FIELD_LABELS, day
from eyedesk.web.staff.refusals import messages, status_of

blueprint = Blueprint("patients", __name__, url_prefix="/staff", template_folder="templates")

_DETAIL_LABELS = {name: FIELD_LABELS[name] for name in PatientDetails.model_fields}
Candidate = tuple[Patient, float | None]


@blueprint.get("/patients/<int:patient_id>")
@requires(Permission.SEE_PATIENTS)
def show(patient_id: int) -> ResponseReturnValue:
    """Show a patient's record."""
    return _page(patient_id, {})


@blueprint.get("/patients/<int:patient_id>/stamp")
@requires(Permission.SEE_PATIENTS)
def stamp(patient_id: int) -> ResponseReturnValue:
    """Return the value that an open page polls to learn that it is out of date."""
    return jsonify(stamp=records.stamp(current_clinic(), current_actor(), patient_id))


@blueprint.post("/patients/<int:patient_id>")
@requires(Permission.TRIAGE)
def change(patient_id: int) -> ResponseReturnValue:
    """Correct the details, add or withdraw a fact, or undo a merge, as the posted form asks."""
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


def _typed_details(prefix: str = "") -> PatientDetails:
    typed = {name: request.form.get(prefix + name, "").strip() for name in _DETAIL_LABELS}
    return PatientDetails.read(typed | {"born": typed["born"] or None}, current_settings().date_order)


def _correct(patient_id: int) -> None:
    opened = dict(_typed_details(OPENED)) if OPENED + "name" in request.form else None
    records.correct(current_clinic(), current_actor(), patient_id, _typed_details(), opened)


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
        labels=_DETAIL_LABELS,
        history=[questions[id] for id in (*facts.YES_OR_NO, *facts.SEVERAL) if id in questions],
        may_withdraw=lambda fact: actor.can_sign or not facts.needs_clinician(fact),
        errors=errors,
    ), 422 if errors else 200


@blueprint.route("/patients/<int:patient_id>/merge", methods=["GET", "POST"])
@requires(Permission.TRIAGE)
def find_duplicate(patient_id: int) -> ResponseReturnValue:
    """List the records that could be merged with this one."""
    record = records.get(current_clinic(), current_actor(), patient_id)
    return render_template("patients/duplicate.html", record=record, candidates=_candidates(record.patient))


@blueprint.route("/patients/<int:patient_id>/merge/<int:other_id>", methods=["GET", "POST"])
@requires(Permission.TRIAGE)
def merge(patient_id: int, other_id: int) -> ResponseReturnValue:
    """Compare two records, and merge them once staff have chosen whose details are right."""
    clinic, actor, errors = current_clinic(), current_actor(), {}
    if request.method == "POST":
        kept_id = request.form.get("keep", type=int)
        if kept_id in (patient_id, other_id):
            merges.merge(clinic, actor, kept_id, other_id if kept_id == patient_id else patient_id)
            flash("The records are merged. You can undo that below.")
            return redirect(url_for(".show", patient_id=kept_id), 303)
        errors = {"keep": "Choose whose details are right"}
    pair = [records.get(clinic, actor, id) for id in (patient_id, other_id)]
    if pair[0].patient.id == pair[1].patient.id:
        flash("These are already one record.")
        return redirect(url_for(".show", patient_id=pair[0].patient.id), 303)
    return render_template("patients/merge.html", pair=pair, errors=errors), 422 if errors else 200


@blueprint.route("/visits/<int:visit_id>/patient", methods=["GET", "POST"])
@requires(Permission.TRIAGE)
def move_visit(visit_id: int) -> ResponseReturnValue:
    """Move a misfiled visit to a known or a new patient."""
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    errors, status = {}, 200
    if "to" in sent:
        try:
            right = sent.get("to", type=int) or _typed_details()
            moved = merges.move_visit(
                clinic, actor, visit_id, right, version=sent.get("version", 0, type=int)
            )
        except (Conflict, FieldError) as error:
            errors, status = messages(error, _DETAIL_LABELS), status_of(error)
        else:
            flash(f"The visit has been moved, and is {moved.level}.")
            return redirect(url_for("visits.show", visit_id=visit_id), 303)
    visit = visits.get(clinic, actor, visit_id)
    context = {"visit": visit, "candidates": _candidates(visit.patient), "labels": _DETAIL_LABELS}
    return render_template("patients/move.html", errors=errors, **context), status


def _candidates(but: Patient) -> list[Candidate]:
    """List the other patients who match the search or, until there is one, who resemble this one."""
    clinic, actor = current_clinic(), current_actor()
    if text := request.form.get("text", "").strip():
        found = [(visit.patient, visit.age) for visit in search.find(clinic, actor, text).visits]
    else:
        found = [(each.patient, each.age) for each in records.likely_duplicates(clinic, actor, but.id)]
    newest: dict[int, Candidate] = {}
    for patient, age in found:
        newest.setdefault(patient.id, (patient, age))
    return [candidate for id, candidate in newest.items() if id != but.id]

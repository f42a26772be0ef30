"""The pages that merge two records, and that move a visit to another patient."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, visits
from eyedesk.clinic.errors import Conflict
from eyedesk.clinic.patients import merges, records
from eyedesk.clinic.storage.tables import Patient
from eyedesk.clinic.visits import search
from eyedesk.errors import FieldError
from eyedesk.web.patients.views import DETAIL_LABELS, blueprint, typed_details
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages, status_of

Candidate = tuple[Patient, float | None]


@blueprint.route("/patients/<int:patient_id>/merge", methods=["GET", "POST"])
@requires(Permission.TRIAGE)
def find_duplicate(patient_id: int) -> ResponseReturnValue:
    record = records.get(current_clinic(), current_actor(), patient_id)
    return render_template("patients/duplicate.html", record=record, candidates=_candidates(record.patient))


@blueprint.route("/patients/<int:patient_id>/merge/<int:other_id>", methods=["GET", "POST"])
@requires(Permission.TRIAGE)
def merge(patient_id: int, other_id: int) -> ResponseReturnValue:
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
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    errors, status = {}, 200
    if "to" in sent:
        try:
            right = sent.get("to", type=int) or typed_details()
            moved = merges.move_visit(
                clinic, actor, visit_id, right, version=sent.get("version", 0, type=int)
            )
        except (Conflict, FieldError) as error:
            errors, status = messages(error, DETAIL_LABELS), status_of(error)
        else:
            flash(f"The visit has been moved, and is {moved.level}.")
            return redirect(url_for("visits.show", visit_id=visit_id), 303)
    visit = visits.get(clinic, actor, visit_id)
    context = {"visit": visit, "candidates": _candidates(visit.patient), "labels": DETAIL_LABELS}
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

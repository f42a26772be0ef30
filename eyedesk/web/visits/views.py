"""A visit's page, its handover summary, and the form that closes it."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, states, visits
from eyedesk.clinic.errors import Conflict
from eyedesk.clinic.outcomes import Outcome, close_visit
from eyedesk.errors import FieldError
from eyedesk.web.current import current_assessor
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.presentation import in_words
from eyedesk.web.staff.refusals import messages, status_of
from eyedesk.web.visits.history import timeline

blueprint = Blueprint(
    "visits", __name__, url_prefix="/staff/visits/<int:visit_id>", template_folder="templates"
)

_OUTCOME_LABELS = {
    "condition": "Final diagnosis",
    "diagnosis": "Name of the diagnosis",
    "urgency": "Urgency of the diagnosis",
    "treatment": "Treatment",
    "note": "Note",
}


@blueprint.get("")
@requires(Permission.SEE_PATIENTS)
def show(visit_id: int) -> ResponseReturnValue:
    return _visit_page(visit_id, {})


@blueprint.post("")
@requires(Permission.TRIAGE)
def change(visit_id: int) -> ResponseReturnValue:
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    version = sent.get("version", 0, type=int)
    try:
        if "action_taken" in sent:
            visits.follow_up(clinic, actor, visit_id, version=version, note=sent["action_taken"])
            flash("The alert is cleared.")
        else:
            visit = visits.move(
                clinic, actor, visit_id, sent.get("state", ""), version=version, note=sent.get("note", "")
            )
            flash(f"This visit is now {in_words(visit.state)}.")
    except (Conflict, FieldError) as error:
        labels = {"action_taken": "What was done"} if "action_taken" in sent else {"note": "Note"}
        return _visit_page(visit_id, messages(error, labels)), status_of(error)
    return redirect(url_for(".show", visit_id=visit_id), 303)


@blueprint.get("/handover")
@requires(Permission.SEE_PATIENTS)
def handover(visit_id: int) -> ResponseReturnValue:
    clinic = current_clinic()
    visit = visits.get(clinic, current_actor(), visit_id, action="saw a handover summary")
    return render_template("visits/handover.html", visit=visit, now=clinic.now())


@blueprint.route("/close", methods=["GET", "POST"])
@requires(Permission.CLOSE_VISITS)
def close(visit_id: int) -> ResponseReturnValue:
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    errors, status = {}, 200
    if request.method == "POST":
        try:
            outcome = Outcome.read({name: sent[name] for name in Outcome.model_fields if sent.get(name)})
            visit = close_visit(clinic, actor, visit_id, outcome, version=sent.get("version", 0, type=int))
        except (Conflict, FieldError) as error:
            errors, status = messages(error, _OUTCOME_LABELS), status_of(error)
        else:
            flash(f"Closed. ECode I is {visit.ecode_1}, and ECode II is {visit.ecode_2}.")
            return redirect(url_for(".show", visit_id=visit_id), 303)
    visit, knowledge = visits.get(clinic, actor, visit_id), current_assessor().knowledge
    values = sent or {"condition": visit.condition, "treatment": visit.treatment}
    return render_template(
        "visits/close.html", visit=visit, knowledge=knowledge, values=values, errors=errors
    ), status


def _visit_page(visit_id: int, errors: dict[str, str]) -> str:
    clinic, actor = current_clinic(), current_actor()
    visit = visits.get(clinic, actor, visit_id)
    return render_template(
        "visits/visit.html",
        visit=visit,
        others=visits.others(clinic, actor, visit),
        timeline=timeline(visit),
        moves=states.MOVES[visit.state],
        alerted=visit.alert_at is not None and visit.alert_at <= clinic.now(),
        may_close=actor.may(Permission.CLOSE_VISITS) and visit.state in states.CLOSABLE,
        errors=errors,
    )

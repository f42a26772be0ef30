"""The administrator's page for the clinic's settings."""

from typing import Any

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, settings
from eyedesk.clinic.edits import OPENED
from eyedesk.clinic.settings import Settings
from eyedesk.clinic.storage import erasure
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.current import model_in_use
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages

_LABELS = {
    "name": "Clinic's name",
    "emergency_number": "Emergency number",
    "phone": "Clinic's phone",
    "out_of_hours_phone": "Out-of-hours phone",
    "wait_red": "Red",
    "wait_orange": "Orange",
    "wait_yellow": "Yellow",
    "wait_green": "Green",
    "arrive_red": "Red, not arrived",
    "arrive_orange": "Orange, not arrived",
    "idle_minutes": "Idle sign-out, in minutes",
    "time_zone": "Time zone",
    "date_order": "Dates are typed",
    "keep_hand_ins_days": "Days to keep one whose sender never came",
}


@blueprint.route("/settings", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def clinic_settings() -> ResponseReturnValue:
    clinic, errors = current_clinic(), {}
    if request.method == "POST":
        try:
            _save()
        except FieldError as error:
            errors = messages(error, _LABELS)
        else:
            return redirect(url_for(".clinic_settings"), 303)
    stored = settings.current(clinic).model_dump()
    # What was not touched follows the stored settings, so that saving again reverses nobody's change.
    typed, opened = _sent(), _sent(OPENED)
    touched = {name: value for name, value in typed.items() if errors and value != opened.get(name)}
    installed = model_in_use().installed.knowledge.clinic
    return render(
        "settings", errors, values=stored | touched, stored=stored, labels=_LABELS, installed=installed
    )


def _save() -> None:
    clinic = current_clinic()
    before = settings.current(clinic).model_dump()
    wanted = Settings.read(before | _sent())
    opened = Settings.read(before | _sent(OPENED)).model_dump() if OPENED + "name" in request.form else None
    if wanted.keep_hand_ins_days is None and (opened or before)["keep_hand_ins_days"] is not None:
        raise FieldError(keep_hand_ins_days="this is needed")
    settings.change(clinic, current_actor(), wanted, opened)
    model_in_use().refresh()  # the other workers find out for themselves
    flash("The settings are saved.")
    if erased := erasure.erase_unclaimed_hand_ins(clinic):
        flash(f"Self-triages erased, because their senders never came: {erased}.")


def _sent(prefix: str = "") -> dict[str, Any]:
    form = request.form
    sent: dict[str, Any] = {name: form[prefix + name].strip() for name in _LABELS if prefix + name in form}
    if sent.get("keep_hand_ins_days") == "":
        sent["keep_hand_ins_days"] = None
    return sent | {"accept_hand_ins": bool(form.get(prefix + "accept_hand_ins"))}

"""The administrator's page for the clinic's settings."""

from typing import Any

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, settings
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages

_SETTING_LABELS = {
    "wait_red": "Red",
    "wait_orange": "Orange",
    "wait_yellow": "Yellow",
    "wait_green": "Green",
    "arrive_red": "Red, not arrived",
    "arrive_orange": "Orange, not arrived",
    "idle_minutes": "Idle sign-out, in minutes",
    "time_zone": "Time zone",
}


@blueprint.route("/settings", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def clinic_settings() -> ResponseReturnValue:
    clinic, sent, errors = current_clinic(), request.form, {}
    values: dict[str, Any] = settings.current(clinic).model_dump()
    if request.method == "POST":
        values = {name: sent.get(name, "").strip() for name in _SETTING_LABELS}
        values["accept_hand_ins"] = "accept_hand_ins" in sent
        try:
            settings.change(clinic, current_actor(), settings.Settings.read(values))
        except FieldError as error:
            errors = messages(error, _SETTING_LABELS)
        else:
            flash("The settings are saved.")
            return redirect(url_for(".clinic_settings"), 303)
    return render("settings", errors, values=values, labels=_SETTING_LABELS)

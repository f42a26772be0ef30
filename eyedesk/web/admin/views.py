"""The administrator's pages. None shows a patient."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, audit, settings, staff, tokens
from eyedesk.errors import FieldError
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages

blueprint = Blueprint("admin", __name__, url_prefix="/staff/admin", template_folder="templates")

_ACCOUNT_LABELS = {"name": "Full name", "username": "Username", "roles": "Roles"}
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


@blueprint.route("/people", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def people() -> ResponseReturnValue:
    clinic, actor, errors = current_clinic(), current_actor(), {}
    if request.method == "POST":
        try:
            account = _account(request.form.get("username", ""))
            return _link_page(account.name, staff.add(clinic, actor, account))
        except FieldError as error:
            errors = messages(error, _ACCOUNT_LABELS)
    return _render("people", errors, everyone=staff.everyone(clinic, actor))


@blueprint.route("/people/<int:staff_id>", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def person(staff_id: int) -> ResponseReturnValue:
    clinic, actor, sent, errors = current_clinic(), current_actor(), request.form, {}
    member = staff.get(clinic, actor, staff_id)
    if sent.get("do") == "reset":
        return _link_page(member.name, staff.reset_password(clinic, actor, staff_id))
    if request.method == "POST":
        try:
            staff.change(clinic, actor, staff_id, _account(member.username), active="active" in sent)
        except FieldError as error:
            errors = messages(error, _ACCOUNT_LABELS)
        else:
            flash(f"The account {member.username} is saved.")
            # An administrator may have just given up that role.
            return redirect(url_for("accounts.home" if staff_id == actor.staff_id else ".people"), 303)
    return _render("person", errors, member=member, own=staff_id == actor.staff_id)


@blueprint.route("/tokens", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def api_tokens() -> ResponseReturnValue:
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    errors, secret = {}, None
    if "revoke" in sent:
        tokens.revoke(clinic, actor, sent.get("revoke", 0, type=int))
        flash("The token is revoked.")
        return redirect(url_for(".api_tokens"), 303)
    if request.method == "POST":
        try:
            secret = tokens.issue(
                clinic, actor, tokens.NewToken.read({n: sent.get(n, "") for n in ("name", "role")})
            )
        except FieldError as error:
            errors = messages(error, {"name": "System", "role": "Role"})
    return _render("tokens", errors, issued=tokens.issued(clinic, actor), secret=secret)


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
    return _render("settings", errors, values=values, labels=_SETTING_LABELS)


@blueprint.get("/audit")
@requires(Permission.ADMINISTER)
def audit_trail() -> ResponseReturnValue:
    by, visit_id = request.args.get("by", "").strip().lower(), request.args.get("visit", type=int)
    before = request.args.get("before", type=int)
    entries = audit.trail(current_clinic(), current_actor(), by=by, visit_id=visit_id, before=before)
    return _render("audit", {}, entries=entries, by=by, visit_id=visit_id, more=len(entries) == audit.PAGE)


def _account(username: str) -> staff.Account:
    sent = request.form
    return staff.Account.read(
        {"username": username, "name": sent.get("name", ""), "roles": sent.getlist("roles")}
    )


def _link_page(name: str, secret: str) -> ResponseReturnValue:
    link = url_for("accounts.welcome", secret=secret, _external=True)
    return _render("link", {}, name=name, link=link, hours=staff.LINK_HOURS)


def _render(page: str, errors: dict[str, str], **context: object) -> ResponseReturnValue:
    return render_template(f"admin/{page}.html", errors=errors, **context), 422 if errors else 200

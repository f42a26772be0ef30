"""The pages by which staff get in and out. The password check itself is in `staff.access`."""

import re

from flask import Blueprint, flash, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, queue, sign_ins, staff
from eyedesk.clinic.credentials import SHORTEST_PASSWORD
from eyedesk.errors import FieldError
from eyedesk.web.staff import access, current_actor, current_clinic, requires
from eyedesk.web.staff.navigation import links_for
from eyedesk.web.staff.refusals import messages

blueprint = Blueprint("accounts", __name__, url_prefix="/staff", template_folder="templates")

_LABELS = {
    "name": "Full name",
    "username": "Username",
    "old_password": "Present password",
    "password": "New password",
    "password_again": "New password again",
}


@blueprint.get("/")
@requires("signed in")
def home() -> ResponseReturnValue:
    return redirect(url_for(links_for(current_actor())[0].endpoint), 303)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@requires("public")
def sign_in() -> ResponseReturnValue:
    wanted = request.values.get("next", "")
    if not re.fullmatch(r"/staff(/[\w-]+)+", wanted, re.ASCII):  # never another site
        wanted = url_for(".home")
    if request.method == "POST" and "actor" in g:
        return redirect(wanted, 303)
    not_set_up = staff.needs_setting_up(current_clinic())
    return render_template("staff/sign_in.html", typed=[("next", wanted)], errors={}, not_set_up=not_set_up)


@blueprint.post("/sign-out")
@requires("public")
def sign_out() -> ResponseReturnValue:
    access.sign_out()
    return redirect(url_for(".sign_in"), 303)


@blueprint.route("/status", methods=["GET", "POST"])
@requires("signed in")
def status() -> ResponseReturnValue:
    """Polled by every page. It is posted to with a password to unlock one."""
    actor = current_actor()
    alerts = queue.count_alerts(current_clinic(), actor) if actor.may(Permission.SEE_PATIENTS) else 0
    return jsonify(user=actor.handle, alerts=alerts)


@blueprint.route("/welcome/<secret>", methods=["GET", "POST"])
@requires("public")
def welcome(secret: str) -> ResponseReturnValue:
    """Where a one-time link leads: to choosing a password and, for the first account, a name."""
    clinic, sent, errors = current_clinic(), request.form, {}
    member = staff.invited(clinic, secret)
    if request.method == "POST":
        try:
            if member:
                actor = staff.choose_password(clinic, secret, _new_password())
            else:
                roles = ["administrator", *filter(None, sent.getlist("role"))]
                account = staff.Account.read(
                    {n: sent.get(n, "") for n in ("name", "username")} | {"roles": roles}
                )
                actor = staff.set_up(clinic, secret, account, _new_password())
        except FieldError as error:
            errors = messages(error, _LABELS)
        else:
            access.sign_in(actor)
            flash(f"Welcome. Your username is {actor.handle}.")
            return redirect(url_for(".home"), 303)
    return _render("welcome", errors, member=member)


@blueprint.route("/password", methods=["GET", "POST"])
@requires("signed in")
def password() -> ResponseReturnValue:
    actor, errors = current_actor(), {}
    if request.method == "POST":
        try:
            old = request.form.get("old_password", "")
            sign_ins.change_password(current_clinic(), actor, old, _new_password(), access.address())
        except FieldError as error:
            errors = messages(error, _LABELS)
        else:
            access.sign_in(actor)
            flash("Your password is changed, and you are signed out everywhere else.")
            return redirect(url_for(".home"), 303)
    return _render("password", errors, actor=actor)


def _new_password() -> str:
    if request.form.get("password") != request.form.get("password_again"):
        raise FieldError(password_again="the two passwords differ")
    return request.form.get("password", "")


def _render(page: str, errors: dict[str, str], **context: object) -> ResponseReturnValue:
    html = render_template(f"accounts/{page}.html", errors=errors, shortest=SHORTEST_PASSWORD, **context)
    return html, 422 if errors else 200

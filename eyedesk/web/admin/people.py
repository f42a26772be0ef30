"""The administrator's pages for staff accounts."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, staff
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages

_ACCOUNT_LABELS = {"name": "Full name", "username": "Username", "roles": "Roles"}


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
    return render("people", errors, everyone=staff.everyone(clinic, actor))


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
    return render("person", errors, member=member, own=staff_id == actor.staff_id)


def _account(username: str) -> staff.Account:
    sent = request.form
    return staff.Account.read(
        {"username": username, "name": sent.get("name", ""), "roles": sent.getlist("roles")}
    )


def _link_page(name: str, secret: str) -> ResponseReturnValue:
    link = url_for("accounts.welcome", secret=secret, _external=True)
    return render("link", {}, name=name, link=link, hours=staff.LINK_HOURS)

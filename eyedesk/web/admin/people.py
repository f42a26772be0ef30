"""The administrator's pages for staff accounts."""

from typing import Any

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, edits
from eyedesk.clinic.access import staff
from eyedesk.errors import FieldError, InputError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages

_ACCOUNT_LABELS = {"name": "Full name", "username": "Username", "roles": "Roles"}


@blueprint.route("/people", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def people() -> ResponseReturnValue:
    clinic, actor, sent, errors = current_clinic(), current_actor(), request.form, {}
    if request.method == "POST":
        try:
            account = staff.Account.read(
                {name: sent.get(name, "") for name in ("name", "username")} | {"roles": sent.getlist("roles")}
            )
            return _link_page(account.name, staff.add(clinic, actor, account, key=sent.get("key")))
        except FieldError as error:
            errors = messages(error, _ACCOUNT_LABELS)
    return render("people", errors, everyone=staff.everyone(clinic, actor))


@blueprint.route("/people/<int:staff_id>", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def person(staff_id: int) -> ResponseReturnValue:
    """Show an account's form, which carries what it showed so that only what was changed is saved."""
    clinic, actor, errors = current_clinic(), current_actor(), {}
    opened: dict[str, Any] = {}
    wanted: dict[str, Any] = {}
    if request.method == "POST":
        opened, wanted = _profile("shown_"), _profile()
        try:
            saved = staff.change(clinic, actor, staff_id, _as_shown(opened), staff.Profile.read(wanted))
        except FieldError as error:
            errors = messages(error, _ACCOUNT_LABELS)
        else:
            flash(f"The account {saved.username} is saved.")
            if staff.profile_of(saved) != dict(staff.Profile.read(wanted)):
                state = f"{saved.name}; {', '.join(saved.roles)}; {'enabled' if saved.active else 'disabled'}"
                flash(
                    f"It had been changed since you opened it, and that change is kept. It is now: {state}."
                )
            # An administrator may have just given up that role.
            return redirect(url_for("accounts.home" if staff_id == actor.staff_id else ".people"), 303)
    member = staff.get(clinic, actor, staff_id)
    values, _ = edits.merge(opened, wanted, staff.profile_of(member))
    return render("person", errors, member=member, values=values, own=staff_id == actor.staff_id)


@blueprint.route("/people/<int:staff_id>/reset", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def reset_password(staff_id: int) -> ResponseReturnValue:
    """Ask whether to reset a password, and then do it."""
    clinic, actor = current_clinic(), current_actor()
    member = staff.get(clinic, actor, staff_id)
    if request.method == "POST":
        return _link_page(
            member.name, staff.reset_password(clinic, actor, staff_id, key=request.form.get("key"))
        )
    staff.check_resettable(actor, member)
    return render("reset_password", {}, member=member)


def _profile(prefix: str = "") -> dict[str, Any]:
    sent = request.form
    return {
        "name": sent.get(f"{prefix}name", ""),
        "roles": frozenset(sent.getlist(f"{prefix}roles")),
        "active": f"{prefix}active" in sent,
    }


def _as_shown(opened: dict[str, Any]) -> staff.Profile:
    try:
        return staff.Profile.read(opened)
    except FieldError:
        raise InputError("This form is out of date, so nothing was saved. Open the account again.") from None


def _link_page(name: str, secret: str) -> ResponseReturnValue:
    link = url_for("accounts.welcome", secret=secret, _external=True)
    return render("link", {}, name=name, link=link, hours=staff.LINK_HOURS)

"""The administrator's page for API tokens."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission
from eyedesk.clinic.access import tokens
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages


@blueprint.route("/tokens", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def api_tokens() -> ResponseReturnValue:
    clinic, actor, sent = current_clinic(), current_actor(), request.form
    errors, secret = {}, None
    if request.method == "POST":
        try:
            wanted = tokens.NewToken.read({name: sent.get(name, "") for name in ("name", "role")})
            secret = tokens.issue(clinic, actor, wanted, key=sent.get("key"))
        except FieldError as error:
            errors = messages(error, {"name": "System", "role": "Role"})
    return render("tokens", errors, issued=tokens.issued(clinic, actor), secret=secret)


@blueprint.route("/tokens/<int:token_id>/revoke", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def revoke_token(token_id: int) -> ResponseReturnValue:
    """Ask whether to revoke a token, and then do it."""
    clinic, actor = current_clinic(), current_actor()
    token = tokens.get(clinic, actor, token_id)
    if request.method == "POST":
        tokens.revoke(clinic, actor, token_id)
    elif not token.revoked_at:
        return render("revoke_token", {}, token=token)
    flash(f"The token of {token.name} is revoked.")
    return redirect(url_for(".api_tokens"), 303)

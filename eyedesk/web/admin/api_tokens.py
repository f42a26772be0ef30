"""The administrator's page for API tokens."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, tokens
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages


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
    return render("tokens", errors, issued=tokens.issued(clinic, actor), secret=secret)

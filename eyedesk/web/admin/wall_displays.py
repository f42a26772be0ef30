"""The administrator's pages for wall displays."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission
from eyedesk.clinic.access import displays
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages


@blueprint.route("/displays", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def wall_displays() -> ResponseReturnValue:
    """List the displays, and add one."""
    clinic, actor, errors, link = current_clinic(), current_actor(), {}, None
    if request.method == "POST":
        try:
            wanted = displays.NewDisplay.read({"name": request.form.get("name", "")})
            secret = displays.add(clinic, actor, wanted, key=request.form.get("key"))
            link = url_for("wall.link", secret=secret, _external=True)
        except FieldError as error:
            errors = messages(error, {"name": "Where it hangs"})
    listed = displays.listed(clinic, actor)
    return render("displays", errors, displays=listed, link=link, hours=displays.LINK_HOURS, now=clinic.now())


@blueprint.route("/displays/<int:display_id>/revoke", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def revoke_display(display_id: int) -> ResponseReturnValue:
    """Ask whether to revoke a display, and then do it."""
    clinic, actor = current_clinic(), current_actor()
    display = displays.get(clinic, actor, display_id)
    if request.method == "POST":
        displays.revoke(clinic, actor, display_id)
    elif not display.revoked_at:
        return render("revoke_display", {}, display=display)
    flash(f"The display {display.name} is revoked.")
    return redirect(url_for(".wall_displays"), 303)

"""The administrator's page for the audit trail."""

from flask import request
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, audit
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires


@blueprint.get("/audit")
@requires(Permission.ADMINISTER)
def audit_trail() -> ResponseReturnValue:
    by, visit_id = request.args.get("by", "").strip().lower(), request.args.get("visit", type=int)
    before = request.args.get("before", type=int)
    entries = audit.trail(current_clinic(), current_actor(), by=by, visit_id=visit_id, before=before)
    return render("audit", {}, entries=entries, by=by, visit_id=visit_id, more=len(entries) == audit.PAGE)

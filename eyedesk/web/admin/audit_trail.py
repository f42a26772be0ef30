"""The administrator's page for the audit trail."""

from flask import request
from flask.typing import ResponseReturnValue

from eyedesk.clinic import Permission, audit_search
from eyedesk.errors import FieldError
from eyedesk.web.admin.page import blueprint, render
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.records import current_settings
from eyedesk.web.staff.refusals import messages

_LABELS = {
    "record": "Hospital number or visit",
    "by": "Who",
    "action": "What",
    "since": "From date",
    "until": "To date",
}


@blueprint.route("/audit", methods=["GET", "POST"])
@requires(Permission.ADMINISTER)
def audit_trail() -> ResponseReturnValue:
    """A filter is posted, so that no hospital number lands in a URL. A link may name only `by`."""
    sent = request.form or {"by": request.args.get("by", "")}
    typed = {name: value for name in (*_LABELS, "before") if (value := sent.get(name, "").strip())}
    page, errors, lists = None, {}, "lists" in sent
    try:
        wanted = audit_search.Filter.read(typed | {"lists": lists}, current_settings().date_order)
        page = audit_search.search(current_clinic(), current_actor(), wanted)
    except FieldError as error:
        errors = messages(error, _LABELS)
    return render(
        "audit", errors, found=page, typed=typed, lists=lists, labels=_LABELS, full=audit_search.PAGE
    )

"""Asks for consent, a name and a phone number, and gives a code. Like the form, it sets no cookie."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import settings
from eyedesk.clinic.access.credentials import new_secret
from eyedesk.clinic.errors import Conflict, NotAllowed, StorageError, TooManyAttempts
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.visits import hand_ins
from eyedesk.errors import FieldError, InputError
from eyedesk.web.current import current_assessor
from eyedesk.web.language import gettext as _
from eyedesk.web.language import negotiate_language
from eyedesk.web.patient.journey import Journey
from eyedesk.web.patient.result import care_card
from eyedesk.web.patient.views import PAGE_FIELD, RESULT
from eyedesk.web.staff import access, current_clinic, public
from eyedesk.web.staff.refusals import status_of

blueprint = Blueprint("hand_in", __name__, template_folder="templates")
blueprint.before_request(negotiate_language)


@blueprint.route("/send", methods=["GET", "POST"])
@public
def send() -> ResponseReturnValue:
    assessor, sent = current_assessor(), request.form
    if request.method == "POST" and request.headers.get("Sec-Fetch-Site") == "cross-site":
        abort(403)
    journey = Journey.carried_in(sent, assessor, except_on=None)
    try:
        assessment = journey.assess()
    except InputError:
        return redirect(url_for("patient.start"), 303)
    key, code, errors, status = sent.get("send-key"), None, {}, 200
    try:
        if not settings.current(current_clinic()).accept_hand_ins:
            raise NotAllowed
        if key:
            errors = _mistakes()
            code = None if errors else _hand_in(journey, key)
    except NotAllowed as error:
        status = status_of(error)
    except (StorageError, TooManyAttempts) as error:
        errors = {
            "main": _("We cannot take your answers just now. Follow the advice, and do not wait for this.")
        }
        status = status_of(error)
    page = render_template(
        "hand_in/sent.html" if code else "hand_in/send.html",
        card=care_card(assessor.knowledge, assessment.advice, assessment),
        carried=[
            (PAGE_FIELD, RESULT),
            *((id, value) for id, reply in journey.replies.items() for value in reply),
        ],
        key=key or new_secret(),
        code=code,
        refused=status == 403,
        errors=errors,
    )
    return page, 422 if errors and status == 200 else status


def _details() -> PatientDetails:
    return PatientDetails.read({name: request.form.get(f"send-{name}", "") for name in ("name", "phone")})


def _mistakes() -> dict[str, str]:
    wording = {"name": _("Enter the patient's name"), "phone": _("Enter a phone number, or leave it empty")}
    mistakes = {}
    try:
        _details()
    except FieldError as error:
        mistakes = {f"send-{name}": wording[name] for name in error.problems}
    if "send-consent" not in request.form:
        mistakes["send-consent"] = _("Tick the box to agree, or go back without sending")
    return mistakes


def _hand_in(journey: Journey, key: str) -> str:
    def under(key: str | None) -> str:
        consent = "send-consent" in request.form
        return hand_ins.hand_in(
            current_clinic(), _details(), journey.answers, consent=consent, address=access.address(), key=key
        )

    try:
        return under(key)
    except Conflict:  # they went back and changed something, which makes it a new message
        return under(None)

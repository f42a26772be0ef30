"""Asks for consent, a name and a phone number, and gives a code. Like the form, it sets no cookie."""

import re

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk.clinic import settings
from eyedesk.clinic.errors import NotAllowed, StorageError, TooManyAttempts
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.visits import hand_ins
from eyedesk.errors import FieldError, InputError
from eyedesk.web.current import current_assessor, current_clinic
from eyedesk.web.language import SWITCH_FIELD, negotiate_language
from eyedesk.web.language import gettext as _
from eyedesk.web.patient.journey import Journey
from eyedesk.web.patient.result import care_card
from eyedesk.web.patient.views import GO_FIELD, KEY_FIELD, render_page, result_page, start
from eyedesk.web.staff import access
from eyedesk.web.staff.access import public
from eyedesk.web.staff.refusals import status_of

blueprint = Blueprint("hand_in", __name__, template_folder="templates")
blueprint.before_request(negotiate_language)

SEND = "send"
_PHONE = re.compile(r"(?:\+?(?:[ ()./-]*+\d){5,15})?")


@blueprint.route("/send", methods=["GET", "POST"])
@public
def send() -> ResponseReturnValue:
    """Ask for a name and consent, and then send the answers to the clinic."""
    if request.method != "POST":  # the browser's Back, after which the page's script restores the answers
        return start()
    if request.headers.get("Sec-Fetch-Site") == "cross-site":
        abort(403)
    assessor, sent = current_assessor(), request.form
    journey = Journey.carried_in(sent, assessor).tidied()
    try:
        assessment = assessor.assess(journey.progress.answers)
    except InputError:
        return redirect(url_for("patient.start"), 303)
    errors, status = {}, 200
    try:
        if not settings.current(current_clinic()).accept_hand_ins:
            raise NotAllowed
        is_sending = "send-name" in sent and GO_FIELD not in sent and SWITCH_FIELD not in sent
        if is_sending and not (errors := _mistakes()):
            return result_page(journey, assessment, _hand_in(journey))
    except NotAllowed as error:
        status = status_of(error)
    except (StorageError, TooManyAttempts) as error:
        errors = {
            "main": _("We cannot take your answers just now. Follow the advice, and do not wait for this.")
        }
        status = status_of(error)
    page = render_page(
        "hand_in/send",
        journey,
        SEND,
        back=None,
        card=care_card(assessor.knowledge, assessment.advice, assessment),
        refused=status == 403,
        errors=errors,
    )
    return page, 422 if errors and status == 200 else status


def _details() -> PatientDetails:
    return PatientDetails.read({name: request.form.get(f"send-{name}", "") for name in ("name", "phone")})


def _mistakes() -> dict[str, str]:
    wording = {"name": _("Enter the patient's name"), "phone": _("Enter a phone number, or leave it empty")}
    wrong = set() if _PHONE.fullmatch(request.form.get("send-phone", "").strip()) else {"phone"}
    try:
        _details()
    except FieldError as error:
        wrong.update(error.problems)
    mistakes = {f"send-{name}": text for name, text in wording.items() if name in wrong}
    if "send-consent" not in request.form:
        mistakes["send-consent"] = _("Tick the box to agree, or go back without sending")
    return mistakes


def _hand_in(journey: Journey) -> str:
    return hand_ins.hand_in(
        current_clinic(),
        _details(),
        journey.progress.answers,
        words=journey.progress.complaint or "",
        consent="send-consent" in request.form,
        address=access.address(),
        key=request.form.get(KEY_FIELD),
    )

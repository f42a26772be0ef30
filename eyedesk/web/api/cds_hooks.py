"""The CDS Hooks addresses. They know only what the request holds, so they need no token."""

from flask import Blueprint, Response, jsonify

from eyedesk.clinic.context import utc_now
from eyedesk.errors import InputError
from eyedesk.fhir.cds_hooks import SERVICE, HookRequest, NoPrefetch, cards
from eyedesk.web.api.fhir import resource_body
from eyedesk.web.current import current_assessor
from eyedesk.web.staff import public

blueprint = Blueprint("cds_hooks", __name__, url_prefix="/cds-services")


@blueprint.get("")
@public
def discover() -> Response:
    """List the one service, for CDS Hooks discovery."""
    return jsonify(services=[SERVICE])


@blueprint.post(f"/{SERVICE['id']}")
@public
def triage() -> Response:
    """Answer a `patient-view` hook with a card."""
    return jsonify(cards=cards(current_assessor(), HookRequest.read(resource_body()), utc_now().date()))


@blueprint.errorhandler(InputError)
def refuse(error: InputError) -> tuple[Response, int]:
    """Answer bad input with 400, or with 412 if the prefetch is missing."""
    return jsonify(error=str(error)), 412 if isinstance(error, NoPrefetch) else 400


@blueprint.after_request
def allow_browsers(response: Response) -> Response:
    """Allow any origin, since some record systems call from a browser and no cookie is read here."""
    response.access_control_allow_origin = "*"
    response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
    return response

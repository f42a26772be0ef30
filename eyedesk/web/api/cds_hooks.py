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
    return jsonify(services=[SERVICE])


@blueprint.post(f"/{SERVICE['id']}")
@public
def triage() -> Response:
    return jsonify(cards=cards(current_assessor(), HookRequest.read(resource_body()), utc_now().date()))


@blueprint.errorhandler(InputError)
def refuse(error: InputError) -> tuple[Response, int]:
    return jsonify(error=str(error)), 412 if isinstance(error, NoPrefetch) else 400


@blueprint.after_request
def allow_browsers(response: Response) -> Response:
    """Some record systems call from the clinician's browser. No cookie is read here, so any may."""
    response.access_control_allow_origin = "*"
    response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
    return response

"""`POST /api/v1/complaints`. It stores and logs nothing, so it needs no token."""

from flask import Blueprint, Response

from eyedesk.answers.complaint import Complaint
from eyedesk.errors import InputError
from eyedesk.web.api import shapes
from eyedesk.web.api.messages import json_body, json_response
from eyedesk.web.api.operations import Operation, described
from eyedesk.web.api.views import refuse
from eyedesk.web.current import current_assessor

blueprint = Blueprint("complaints", __name__, url_prefix="/api/v1")
blueprint.register_error_handler(InputError, refuse)


@blueprint.post("/complaints")
@described(
    Operation(
        "readComplaint",
        "Read a complaint in words into answers; store nothing",
        shapes.ComplaintRequest,
        Complaint,
    )
)
def read() -> Response:
    body = json_body()
    if not isinstance(body, dict):
        raise InputError('expected an object such as {"text": "my left eye is red"}')
    asked = shapes.ComplaintRequest.read(body)
    return json_response(current_assessor().complaints.read(asked.text, asked.language).to_dict())

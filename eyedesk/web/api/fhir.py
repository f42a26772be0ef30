"""The FHIR R4 addresses. They store nothing, so they need no token."""

from typing import Any

from flask import Blueprint, Response, jsonify, request

from eyedesk.clinic.context import utc_now
from eyedesk.errors import InputError
from eyedesk.fhir import answers_of, names, questionnaire, risk_assessment
from eyedesk.fhir.capabilities import ASSESS_OPERATION, capability_statement
from eyedesk.fhir.names import Resource
from eyedesk.fhir.responses import QuestionnaireResponse
from eyedesk.knowledge.answers import AnswerError
from eyedesk.web.api.messages import json_body
from eyedesk.web.current import current_assessor
from eyedesk.web.staff import public

blueprint = Blueprint("fhir", __name__, url_prefix="/fhir")

MEDIA_TYPE = "application/fhir+json"
# A resource repeats each question's wording, may carry a narrative, and nests its items.
_MOST_BYTES = 1024 * 1024
_MOST_NESTING = 32
_ISSUE_TYPES = {400: "invalid", 404: "not-found", 405: "not-supported", 413: "too-long"}


@blueprint.get("/metadata")
@public
def metadata() -> Response:
    """Return the CapabilityStatement."""
    return _respond(capability_statement(utc_now().date().isoformat()))


@blueprint.get(f"/Questionnaire/{names.QUESTIONNAIRE_ID}")
@public
def read_questionnaire() -> Response:
    """Return the Questionnaire for the knowledge in use."""
    return _respond(questionnaire(current_assessor().knowledge))


@blueprint.get("/OperationDefinition/assess")
@public
def read_operation() -> Response:
    """Return the OperationDefinition of `$assess`."""
    return _respond(ASSESS_OPERATION)


@blueprint.post("/QuestionnaireResponse/$assess")
@public
def assess() -> Response:
    """Assess a QuestionnaireResponse, and return a RiskAssessment."""
    body = resource_body()
    match body:  # an operation's one resource may come bare or wrapped
        case {"resourceType": "Parameters", "parameter": [{"name": "response", "resource": wrapped}]}:
            body = wrapped
    response, assessor = QuestionnaireResponse.read(body), current_assessor()
    result = assessor.assess(answers_of(assessor.knowledge, response))
    return _respond(risk_assessment(assessor.knowledge, result, response, utc_now()))


@blueprint.errorhandler(InputError)
def refuse(error: InputError) -> tuple[Response, int]:
    """Answer bad input with an OperationOutcome."""
    if isinstance(error, AnswerError):
        return operation_outcome(400, *(f"{id}: {problem}" for id, problem in error.problems.items())), 400
    return operation_outcome(400, str(error)), 400


def resource_body() -> Any:
    """Parse the request's JSON, within the larger limits that a FHIR resource needs."""
    request.max_content_length = _MOST_BYTES
    return json_body(_MOST_NESTING)


def operation_outcome(status: int, *messages: str) -> Response:
    """Return an OperationOutcome with an issue for each message. The caller sets the status."""
    kind = _ISSUE_TYPES.get(status, "exception")
    issues = [{"severity": "error", "code": kind, "diagnostics": message} for message in messages]
    return _respond({"resourceType": "OperationOutcome", "issue": issues})


def _respond(resource: Resource) -> Response:
    response = jsonify(resource)
    response.mimetype = MEDIA_TYPE
    return response

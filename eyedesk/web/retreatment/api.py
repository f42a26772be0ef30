"""The retreatment risk, for systems that hold a token."""

from flask import Blueprint, Response

from eyedesk.clinic import Permission
from eyedesk.clinic.errors import NotFound
from eyedesk.errors import InputError
from eyedesk.retreatment import Outlook
from eyedesk.retreatment.columns import PLAN
from eyedesk.retreatment.job import JOB
from eyedesk.web.api.bearer import needs_token
from eyedesk.web.api.messages import json_body, json_response
from eyedesk.web.api.operations import Operation, described, schema_of
from eyedesk.web.trainings import models_in_use, note_use

blueprint = Blueprint("retreatment_api", __name__, url_prefix="/api/v1/retreatment")


@blueprint.post("/predict")
@needs_token(Permission.USE_TOOLS)
@described(
    Operation(
        "predictRetreatment",
        "Give a planned laser operation its risk of retreatment, and its contraindications",
        schema_of(PLAN),
        Outlook,
        needs_model=True,
    )
)
def predict() -> Response:
    """Estimate the risk of retreatment for the plan in the body."""
    if (predictor := models_in_use(JOB).get("")) is None:
        raise NotFound("this clinic has no retreatment model; train one and put it to use")
    if not isinstance(plan := json_body(), dict):
        raise InputError("the body must be an object, with a member for each factor")
    prediction = predictor.predict(plan)
    note_use("estimated a retreatment risk", prediction.model)
    return json_response(prediction)

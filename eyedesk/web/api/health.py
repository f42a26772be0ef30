"""For load balancers and monitors."""

from flask import Blueprint, Response

from eyedesk.clinic.errors import StorageError
from eyedesk.web.api.messages import json_response
from eyedesk.web.api.operations import Operation, described
from eyedesk.web.api.shapes import Health
from eyedesk.web.current import current_assessor
from eyedesk.web.staff import current_clinic, public

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
@public
@described(Operation("health", "See whether this worker can triage", None, Health))
def triage() -> Response:
    """200 even without the database: a worker that can still triage patients must stay in service."""
    return json_response(_health())


@blueprint.get("/health/clinic")
@public
def clinic() -> tuple[Response, int]:
    health = _health()
    return json_response(health), 200 if health.status == "ok" else 503


def _health() -> Health:
    try:
        current_clinic().database.check()
        reached = True
    except StorageError:
        reached = False
    assessor = current_assessor()
    return Health(
        status="ok" if reached else "degraded",
        database="ok" if reached else "unavailable",
        models=dict(assessor.models),
        knowledge_version=assessor.knowledge.version,
    )

"""For load balancers and monitors."""

from contextlib import suppress

from flask import Blueprint, Response

from eyedesk.clinic.errors import StorageError
from eyedesk.web.api.messages import json_response
from eyedesk.web.api.operations import Operation, described
from eyedesk.web.api.shapes import DatabaseHealth, Health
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
    """503 unless a visit could be saved."""
    health = _health(writing=True)
    return json_response(health), 200 if health.status == "ok" else 503


def _health(*, writing: bool = False) -> Health:
    database: DatabaseHealth = "unavailable"
    with suppress(StorageError):
        current_clinic().database.check()
        database = "read_only"
        if writing:
            current_clinic().database.check_writing()
        database = "ok"
    assessor = current_assessor()
    return Health(
        status="ok" if database == "ok" else "degraded",
        database=database,
        models=dict(assessor.models),
        knowledge_version=assessor.knowledge.version,
    )

"""Training any job's model from a page, and what the surgical and imaging tools' views share."""

from eyedesk.clinic import audit
from eyedesk.models.job import Job, Tool
from eyedesk.web.current import model_in_use
from eyedesk.web.staff import current_actor, current_clinic


def models_in_use(job: Job[Tool]) -> dict[str, Tool]:
    """Return a tool's activated models by subject: the lens for `iol`, and otherwise ''."""
    return model_in_use().tools(job)


def note_use(action: str, detail: str = "") -> None:
    """Audit the use of a tool. The trail cannot be erased, so `detail` must not be about the patient."""
    with current_clinic().database.writing() as session:
        audit.record(current_clinic(), session, current_actor(), action, detail)

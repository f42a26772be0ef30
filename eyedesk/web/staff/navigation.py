"""The one navigation of the staff's pages."""

from dataclasses import dataclass

from flask import current_app, g

from eyedesk.clinic import Actor, Permission, queue
from eyedesk.web.staff.records import current_clinic


@dataclass(frozen=True)
class Link:
    label: str
    endpoint: str
    permission: Permission
    key: str = ""  # pressed with Alt


# The first that a person may open is their home page.
LINKS = (
    Link("Queue", "queue.show", Permission.SEE_PATIENTS, "q"),
    Link("New patient", "intake.new", Permission.TRIAGE, "n"),
    Link("Search", "queue.find", Permission.SEE_PATIENTS, "s"),
    Link("Retreatment", "retreatment.page", Permission.USE_TOOLS),
    Link("Lens power", "iol.page", Permission.USE_TOOLS),
    Link("Fundus", "acuity.page", Permission.USE_TOOLS),
    Link("Staff", "admin.people", Permission.ADMINISTER),
    Link("API tokens", "admin.api_tokens", Permission.ADMINISTER),
    Link("Settings", "admin.clinic_settings", Permission.ADMINISTER),
    Link("Audit trail", "admin.audit_trail", Permission.ADMINISTER),
    Link("Figures", "learning.dashboard", Permission.SEE_FIGURES),
    Link("Model", "learning.models", Permission.CHOOSE_MODEL),
    Link("Training", "trainings.index", Permission.TRAIN),
)


@dataclass(frozen=True)
class Navigation:
    actor: Actor
    links: list[Link]
    alerts: int


def links_for(actor: Actor) -> list[Link]:
    return [
        link for link in LINKS if actor.may(link.permission) and link.endpoint in current_app.view_functions
    ]


def navigation() -> Navigation | None:
    """None when nobody is signed in."""
    actor: Actor | None = g.get("actor")
    if actor is None:
        return None
    counted = actor.may(Permission.SEE_PATIENTS) and not g.get("storage_failed")
    return Navigation(actor, links_for(actor), queue.count_alerts(current_clinic(), actor) if counted else 0)

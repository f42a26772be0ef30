"""Training any job's model from a page, and what the surgical and imaging tools' views share."""

from collections.abc import Callable

from flask import Flask, current_app, g

from eyedesk.clinic import Permission, audit
from eyedesk.clinic.trainings.tool_models import LoadedModels, Tool
from eyedesk.models.folder import Model
from eyedesk.web.staff import current_actor, current_clinic
from eyedesk.web.trainings.views import blueprint

_LOADED = "eyedesk.tool_models"


def init_app(app: Flask) -> None:
    app.extensions[_LOADED] = LoadedModels()
    app.add_template_global(lambda: "actor" in g and g.actor.may(Permission.TRAIN), "may_train")
    app.register_blueprint(blueprint)


def models_in_use(job: str, unpack: Callable[[Model], Tool]) -> dict[str, Tool]:
    """By subject: the lens for `iol`, and otherwise ''. Each model is unpacked once."""
    return current_app.extensions[_LOADED](current_clinic(), job, unpack)


def note_use(action: str, detail: str = "") -> None:
    """For the audit trail, which cannot be erased: so nothing about the patient."""
    with current_clinic().database.writing() as session:
        audit.record(current_clinic(), session, current_actor(), action, detail)

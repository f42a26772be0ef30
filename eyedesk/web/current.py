"""The one way in which views reach the knowledge and the models."""

import threading
from collections.abc import Callable

from flask import Flask, current_app, g

from eyedesk.assessment import Assessor
from eyedesk.clinic.models.in_use import ModelsInUse
from eyedesk.clinic.storage import retention

_SOURCE = "eyedesk.assessor"
_IN_USE = "eyedesk.model_in_use"


def init_app(app: Flask, installed: Assessor) -> None:
    """Opens no database. Whoever serves the application calls `start_up`."""
    app.extensions[_IN_USE] = ModelsInUse(installed, app.config["CLINIC"].database)
    provide_assessor(app, model_in_use(app))
    app.add_template_global(lambda: model_in_use().settings.accept_hand_ins, "takes_hand_ins")


def start_up(app: Flask) -> threading.Event:
    """Start a worker's background jobs, which run until the returned event is set. Call it after any fork."""
    model_in_use(app).start_up()
    stop = model_in_use(app).follow()
    retention.enforce(app.config["CLINIC"], stop)
    return stop


def provide_assessor(app: Flask, source: Callable[[], Assessor]) -> None:
    """`source` is asked once a request, so the models can change while serving."""
    app.extensions[_SOURCE] = source


def model_in_use(app: Flask = current_app) -> ModelsInUse:
    return app.extensions[_IN_USE]


def current_assessor() -> Assessor:
    if "assessor" not in g:
        g.assessor = current_app.extensions[_SOURCE]()
    return g.assessor

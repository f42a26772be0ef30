"""Builds the Flask application."""

from collections.abc import Mapping
from typing import Any

from flask import Flask
from jinja2 import StrictUndefined

from eyedesk.assessment import Assessor
from eyedesk.web import (
    accounts,
    acuity,
    admin,
    api,
    current,
    errors,
    hand_in,
    intake,
    iol,
    language,
    learning,
    patient,
    patients,
    queue,
    retreatment,
    rules,
    security,
    staff,
    trainings,
    visits,
    wall,
)
from eyedesk.web.current import current_assessor


def create_app(assessor: Assessor, config: Mapping[str, Any] | None = None) -> Flask:
    app = Flask(__name__)
    app.config.update(security.LIMITS)
    app.config.update(config or {})
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.add_template_global(lambda: current_assessor().knowledge.clinic, "clinic")

    security.init_app(app)
    language.init_app(app, assessor.knowledge)
    errors.init_app(app)
    staff.init_app(app)
    current.init_app(app, assessor)

    app.register_blueprint(patient.blueprint)
    app.register_blueprint(rules.blueprint)
    api.init_app(app)
    for feature in (hand_in, accounts, intake, queue, visits, patients, admin, wall, learning):
        app.register_blueprint(feature.blueprint)
    trainings.init_app(app)
    for blueprint in (*retreatment.BLUEPRINTS, *iol.BLUEPRINTS, *acuity.BLUEPRINTS):
        app.register_blueprint(blueprint)
    return app

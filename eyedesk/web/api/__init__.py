"""What other systems use: the JSON API, FHIR, CDS Hooks and the health check."""

from flask import Flask

from eyedesk.web.api import cds_hooks, complaints, fhir, health, openapi, patients, views, visits


def init_app(app: Flask) -> None:
    for feature in (views, complaints, visits, patients, openapi, fhir, cds_hooks, health):
        app.register_blueprint(feature.blueprint)

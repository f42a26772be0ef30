"""The retreatment page and API."""

from eyedesk.web.retreatment import api, views

BLUEPRINTS = (views.blueprint, api.blueprint)

"""The fundus photograph page and API. They import the `fundus` extra only when used."""

from eyedesk.web.acuity import api, views

BLUEPRINTS = (views.blueprint, api.blueprint)

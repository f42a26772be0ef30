"""Lens power for the surgeon: the calculator and its sheet, the clinic's lenses, and the API."""

from flask import Blueprint

from eyedesk.web.iol import api, lens_views, views

BLUEPRINTS: tuple[Blueprint, ...] = (views.blueprint, lens_views.blueprint, api.blueprint)

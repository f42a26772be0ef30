"""The acuity page and API."""

from flask import Blueprint

BLUEPRINTS: tuple[Blueprint, ...] = ()

"""A patient's page, and putting right who is who."""

from eyedesk.web.patients import filing
from eyedesk.web.patients.views import blueprint

__all__ = ["blueprint", "filing"]

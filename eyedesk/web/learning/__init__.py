"""The dashboard, and the pages for choosing the models in use."""

from eyedesk.web.learning.views import blueprint

__all__ = ["blueprint"]

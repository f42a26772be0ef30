"""The wall display: the queue and its alerts, by visit number, for a screen that nobody touches."""

from eyedesk.web.wall.views import blueprint

__all__ = ["blueprint"]

"""Trainings that run beside the server, and the models that the surgical and imaging tools use."""

from eyedesk.clinic.trainings.tool_models import adopt

__all__ = ["adopt"]

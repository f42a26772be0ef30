"""Asks a patient only what matters, a few questions at a time, and keeps no state between them."""

from eyedesk.assessment.interviewing.interviewer import Interviewer, interviewer_for
from eyedesk.assessment.interviewing.turn import Option, Prompt, Turn

__all__ = ["Interviewer", "Option", "Prompt", "Turn", "interviewer_for"]

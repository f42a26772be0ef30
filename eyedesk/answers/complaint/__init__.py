"""Reads a complaint in a patient's or a nurse's own words into answers."""

from eyedesk.answers.complaint.reader import MAX_CHARACTERS, ComplaintReader
from eyedesk.answers.complaint.result import Complaint, Mention, Unplaced

__all__ = ["MAX_CHARACTERS", "Complaint", "ComplaintReader", "Mention", "Unplaced"]

"""The clinic's tables. A change here needs a migration; a test compares the two."""

from eyedesk.clinic.tables.access import (
    ApiToken,
    Attempts,
    Display,
    Invitation,
    KnownDevice,
    SentForm,
    SignIn,
    Staff,
)
from eyedesk.clinic.tables.administration import AuditEntry, Document, Setting
from eyedesk.clinic.tables.base import LARGEST_ID, Base
from eyedesk.clinic.tables.models import Activation, Archived, Candidate, ToolModel, Training
from eyedesk.clinic.tables.records import Patient, SearchKey, StoredAssessment, Visit, VisitEvent

__all__ = [
    "LARGEST_ID",
    "Activation",
    "ApiToken",
    "Archived",
    "Attempts",
    "AuditEntry",
    "Base",
    "Candidate",
    "Display",
    "Document",
    "Invitation",
    "KnownDevice",
    "Patient",
    "SearchKey",
    "SentForm",
    "Setting",
    "SignIn",
    "Staff",
    "StoredAssessment",
    "ToolModel",
    "Training",
    "Visit",
    "VisitEvent",
]

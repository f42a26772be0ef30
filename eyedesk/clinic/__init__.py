"""Visits, the queue, staff, the audit trail and their storage.

Each module offers functions that take a `Clinic` and the `Actor` on whose behalf they run. They check the
actor's permission, do their work in one transaction, and write the audit trail in that same transaction.
"""

from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.storage.database import Database

__all__ = ["Actor", "Clinic", "Database", "Permission"]

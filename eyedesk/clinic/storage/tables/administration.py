"""The settings, the audit trail and shared documents."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from eyedesk.clinic.storage.tables.base import Base


class Setting(Base):
    """A named JSON value, such as the clinic's settings or its cookie secret."""

    __tablename__ = "settings"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Any] = mapped_column(JSON)


class AuditEntry(Base):
    """One line of the audit trail.

    Triggers refuse to change or delete a row. It holds ids and field names, never a patient's details.
    """

    __tablename__ = "audit_trail"
    __table_args__ = (Index("ix_audit_trail_actor", "actor", "id"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    actor: Mapped[str]
    action: Mapped[str]
    visit_id: Mapped[int | None] = mapped_column(index=True)
    patient_id: Mapped[int | None] = mapped_column(index=True)
    detail: Mapped[str]


class Document(Base):
    """A reference file that the whole clinic shares."""

    __tablename__ = "documents"
    name: Mapped[str] = mapped_column(primary_key=True)
    kept_at: Mapped[datetime]
    content: Mapped[bytes]

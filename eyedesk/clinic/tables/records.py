"""Patients and their visits."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, Text, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from eyedesk.clinic.tables.base import NO_REUSE, Base


class Patient(Base):
    __tablename__ = "patients"
    __table_args__ = NO_REUSE
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    born: Mapped[date | None]
    number: Mapped[str | None] = mapped_column(index=True, unique=True)  # the hospital's own
    phone: Mapped[str]
    search_text: Mapped[str]
    search_keys: Mapped[list["SearchKey"]] = relationship(cascade="all, delete-orphan", passive_deletes=True)


class SearchKey(Base):
    __tablename__ = "search_keys"
    # Compared byte by byte, so that the keys with one prefix lie together in the index.
    key: Mapped[str] = mapped_column(Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True)
    patient_id: Mapped[int] = mapped_column(
        ForeignKey("patients.id", ondelete="CASCADE"), primary_key=True, index=True
    )


def _sparse_index(column: str, *, unique: bool = False) -> Index:
    known = text(f"{column} IS NOT NULL")
    return Index(f"ix_visits_{column}", column, unique=unique, sqlite_where=known, postgresql_where=known)


class Visit(Base):
    """`level`, `eye` and `summary` repeat the latest assessment, so that lists need not open it."""

    __tablename__ = "visits"
    __table_args__ = (
        Index("ix_visits_state", "state", "id"),
        _sparse_index("alert_at"),
        _sparse_index("code", unique=True),
        NO_REUSE,
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    patient_id: Mapped[int] = mapped_column(ForeignKey("patients.id", ondelete="CASCADE"), index=True)
    version: Mapped[int]
    state: Mapped[str]
    level: Mapped[str]
    eye: Mapped[str | None]
    summary: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(index=True)
    arrived_at: Mapped[datetime | None]
    seen_at: Mapped[datetime | None]
    closed_at: Mapped[datetime | None]
    alert_at: Mapped[datetime | None]  # from when staff are alerted, unless something happens first
    code: Mapped[str | None]  # of a self-triage that the patient handed in
    consented_at: Mapped[datetime | None]
    condition: Mapped[str | None]
    diagnosis: Mapped[str | None]  # in words
    treatment: Mapped[str | None]
    ecode_1: Mapped[str | None]
    ecode_2: Mapped[str | None]

    patient: Mapped[Patient] = relationship(lazy="joined", innerjoin=True)
    assessments: Mapped[list["StoredAssessment"]] = relationship(order_by="StoredAssessment.id")
    events: Mapped[list["VisitEvent"]] = relationship(order_by="VisitEvent.id")

    @property
    def latest(self) -> "StoredAssessment":
        return self.assessments[-1]


class StoredAssessment(Base):
    """Never changed once saved. `recommended` is what eyedesk said, and `level` is what was decided."""

    __tablename__ = "assessments"
    id: Mapped[int] = mapped_column(primary_key=True)
    visit_id: Mapped[int] = mapped_column(ForeignKey("visits.id", ondelete="CASCADE"), index=True)
    request_key: Mapped[str] = mapped_column(index=True, unique=True)
    request_digest: Mapped[str]
    at: Mapped[datetime]
    by: Mapped[str]
    answers: Mapped[dict[str, Any]]
    examination: Mapped[dict[str, Any]]
    result: Mapped[dict[str, Any]]
    triage_model: Mapped[str]
    diagnosis_model: Mapped[str]
    knowledge_version: Mapped[str]
    examination_version: Mapped[str]  # empty, but for visits from when those flags had a file of their own
    recommended: Mapped[str]
    level: Mapped[str]
    basis: Mapped[str]  # see `decisions.Basis`
    reason: Mapped[str]
    signed_off_by: Mapped[str | None]


class VisitEvent(Base):
    """A change of state (`kind` is the new state), `followed_up` for an alert, or `details_corrected`."""

    __tablename__ = "visit_events"
    id: Mapped[int] = mapped_column(primary_key=True)
    visit_id: Mapped[int] = mapped_column(ForeignKey("visits.id", ondelete="CASCADE"), index=True)
    at: Mapped[datetime]
    by: Mapped[str]
    kind: Mapped[str]
    note: Mapped[str]

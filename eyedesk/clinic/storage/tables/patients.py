"""Patients, their facts, and what has been corrected of who they are."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from eyedesk.clinic.storage.tables.base import NO_REUSE, Base


class Patient(Base):
    """One person's record, which all of their visits share."""

    __tablename__ = "patients"
    __table_args__ = NO_REUSE
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    born: Mapped[date | None]
    number: Mapped[str | None] = mapped_column(index=True, unique=True)  # the hospital's own
    phone: Mapped[str]
    version: Mapped[int] = mapped_column(default=1, server_default="1")  # counts changes, facts included
    search_text: Mapped[str]
    search_keys: Mapped[list["SearchKey"]] = relationship(cascade="all, delete-orphan", passive_deletes=True)
    facts: Mapped[list["Fact"]] = relationship(
        back_populates="patient", order_by="Fact.id", passive_deletes="all"
    )
    changes: Mapped[list["DetailChange"]] = relationship(
        order_by="DetailChange.id", cascade="all, delete-orphan", passive_deletes=True
    )


class Fact(Base):
    """Something said of a patient that outlasts a visit, such as one allergy. It follows its visit."""

    __tablename__ = "facts"
    id: Mapped[int] = mapped_column(primary_key=True)
    patient_id: Mapped[int] = mapped_column(ForeignKey("patients.id", ondelete="CASCADE"), index=True)
    visit_id: Mapped[int | None]  # None if it was added on the patient's page
    name: Mapped[str]
    value: Mapped[str]
    at: Mapped[datetime]
    by: Mapped[str]
    withdrawn_at: Mapped[datetime | None]
    withdrawn_by: Mapped[str | None]
    withdrawn_because: Mapped[str | None]
    patient: Mapped[Patient] = relationship(back_populates="facts")


class DetailChange(Base):
    """A patient's name, date of birth, number or phone being changed, through a visit or on their page."""

    __tablename__ = "detail_changes"
    id: Mapped[int] = mapped_column(primary_key=True)
    patient_id: Mapped[int] = mapped_column(ForeignKey("patients.id", ondelete="CASCADE"), index=True)
    visit_id: Mapped[int | None]
    at: Mapped[datetime]
    by: Mapped[str]
    field: Mapped[str]
    old: Mapped[str]
    new: Mapped[str]


class Merge(Base):
    """Two records of one person. The absorbed one stays, empty, so that the merge can be undone."""

    __tablename__ = "merges"
    id: Mapped[int] = mapped_column(primary_key=True)
    kept_id: Mapped[int] = mapped_column(ForeignKey("patients.id", ondelete="CASCADE"), index=True)
    absorbed_id: Mapped[int] = mapped_column(ForeignKey("patients.id", ondelete="CASCADE"), index=True)
    visit_ids: Mapped[list[int]] = mapped_column(JSON)
    fact_ids: Mapped[list[int]] = mapped_column(JSON)  # of those that belong to no visit
    taken: Mapped[dict[str, Any]]  # the details that the kept record lacked
    at: Mapped[datetime]
    by: Mapped[str]
    undone_at: Mapped[datetime | None]
    undone_by: Mapped[str | None]
    absorbed: Mapped[Patient] = relationship(foreign_keys=[absorbed_id], lazy="joined", innerjoin=True)


class SearchKey(Base):
    """One key of the index by which patients are found."""

    __tablename__ = "search_keys"
    # Compared byte by byte, so that the keys with one prefix lie together in the index.
    key: Mapped[str] = mapped_column(Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True)
    patient_id: Mapped[int] = mapped_column(
        ForeignKey("patients.id", ondelete="CASCADE"), primary_key=True, index=True
    )

"""Models, their trainings and their use."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from eyedesk.clinic.storage.tables.base import Base


class Archived(Base):
    """A model's folder or a version of the knowledge, zipped. Never changed once saved."""

    __tablename__ = "archive"
    name: Mapped[str] = mapped_column(primary_key=True)
    kept_at: Mapped[datetime]
    content: Mapped[bytes]


class Candidate(Base):
    """A model that may be activated. Each `job` has one in use, or one for each `subject`, such as a lens.

    `objections` barred it at its last comparison: empty if it passed, and None before the first. They are
    only for showing, because an activation compares it again. One that is `retrained` learnt from this
    clinic's visits, less the held-out ones.
    """

    __tablename__ = "candidates"
    name: Mapped[str] = mapped_column(ForeignKey("archive.name"), primary_key=True)
    trained_at: Mapped[datetime]
    origin: Mapped[str]
    objections: Mapped[str | None]
    job: Mapped[str] = mapped_column(server_default="triage")
    subject: Mapped[str] = mapped_column(server_default="")
    retrained: Mapped[bool] = mapped_column(server_default=false())


class Activation(Base):
    """For each job and subject, the newest that is not undone is in use. `comparison` allowed it."""

    __tablename__ = "activations"
    id: Mapped[int] = mapped_column(primary_key=True)
    model: Mapped[str] = mapped_column(ForeignKey("candidates.name"))
    replaced: Mapped[str]
    comparison: Mapped[dict[str, Any]]
    at: Mapped[datetime]
    by: Mapped[str]
    undone_at: Mapped[datetime | None]
    undone_by: Mapped[str | None]
    candidate: Mapped[Candidate] = relationship(lazy="joined", innerjoin=True)


class Training(Base):
    """`problem` says why it failed or, if it is done, why its model must not be used. `report` is a page.

    A deleted training keeps an emptied row. SQLite would otherwise give its id to the next one, which a
    page left open would then stop or delete.
    """

    __tablename__ = "trainings"
    id: Mapped[int] = mapped_column(primary_key=True)
    job: Mapped[str]
    by: Mapped[str]
    state: Mapped[str]  # running, done, failed or deleted
    started_at: Mapped[datetime]
    heard_at: Mapped[datetime]
    stage: Mapped[str] = mapped_column(default="Starting")
    done: Mapped[int] = mapped_column(default=0)
    most: Mapped[int] = mapped_column(default=0)
    problem: Mapped[str] = mapped_column(default="")
    model: Mapped[str | None] = mapped_column(ForeignKey("archive.name"))
    subject: Mapped[str] = mapped_column(default="")
    origin: Mapped[str] = mapped_column(default="")
    report: Mapped[str] = mapped_column(default="", deferred=True)
    form_key: Mapped[str | None]  # recognises the form that started it, if that is sent again

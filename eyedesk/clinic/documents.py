"""Reference files that the whole clinic shares, such as its lens constants. They hold nothing of patients."""

from datetime import datetime

from sqlalchemy import select

from eyedesk.clinic import audit
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.database import hold
from eyedesk.clinic.roles import Actor, Permission
from eyedesk.clinic.tables import Document


def keep(clinic: Clinic, actor: Actor, name: str, content: bytes) -> None:
    actor.require(Permission.USE_TOOLS)
    with clinic.database.writing() as session:
        hold(session, "documents")
        session.merge(Document(name=name, kept_at=clinic.now(), content=content))
        audit.record(clinic, session, actor, "replaced a document", name)


def read(clinic: Clinic, name: str) -> bytes | None:
    with clinic.database.reading() as session:
        return session.scalar(select(Document.content).filter_by(name=name))


def kept_at(clinic: Clinic, name: str) -> datetime | None:
    """Tells a cache, without the cost of the content, whether the document has changed."""
    with clinic.database.reading() as session:
        return session.scalar(select(Document.kept_at).filter_by(name=name))

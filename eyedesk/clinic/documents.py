"""Reference files that the whole clinic shares, such as its lens constants. They hold nothing of patients."""

from collections.abc import Callable

from sqlalchemy import select

from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.storage.database import take_lock
from eyedesk.clinic.storage.tables import Document


def change(clinic: Clinic, actor: Actor, name: str, edit: Callable[[bytes | None], bytes]) -> None:
    """Replace a document with what `edit` makes of it.

    `edit` is given the content as it stands, so that two people's changes cannot undo each other.
    """
    actor.require(Permission.USE_TOOLS)
    with clinic.database.writing() as session:
        take_lock(session, "documents")
        content = edit(session.scalar(select(Document.content).filter_by(name=name)))
        session.merge(Document(name=name, kept_at=clinic.now(), content=content))
        audit.record(clinic, session, actor, "changed a document", name)


def read(clinic: Clinic, name: str) -> bytes | None:
    """Return a document's content, or None if it has never been saved."""
    with clinic.database.reading() as session:
        return session.scalar(select(Document.content).filter_by(name=name))

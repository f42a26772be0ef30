"""Wall displays. Each has a sign-in of its own, which never idles out and opens nothing but the display."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit
from eyedesk.clinic.access import idempotency
from eyedesk.clinic.access.credentials import digest
from eyedesk.clinic.access.revocation import Revocable
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotAllowed, NotFound
from eyedesk.clinic.fields import Fields, Line
from eyedesk.clinic.storage.database import take_lock
from eyedesk.clinic.storage.tables import Display

LINK_HOURS = 48


class NewDisplay(Fields):
    """The form that adds a wall display."""

    name: Annotated[Line, Field(min_length=1)]


def add(clinic: Clinic, actor: Actor, wanted: NewDisplay, *, key: str | None = None) -> str:
    """Make a display, and return the secret of its one-time link. `key` is as in `idempotency`."""
    actor.require(Permission.ADMINISTER)
    now = clinic.now()
    with clinic.database.writing() as session:
        sent = idempotency.secret_for(clinic, session, key, "add a display", wanted.name)
        if sent.is_repeat:
            _require_unused(clinic, _linked(session, sent.secret))
            return sent.secret
        display = Display(
            name=wanted.name,
            created_at=now,
            link_digest=digest(sent.secret),
            link_expires_at=now + timedelta(hours=LINK_HOURS),
        )
        session.add(display)
        session.flush()
        audit.record(clinic, session, actor, "added a wall display", _describe(display))
        return sent.secret


def invited(clinic: Clinic, link_secret: str) -> Display:
    """Return the display that this link would sign in. Raises `NotFound`, with the reason, if none."""
    with clinic.database.reading() as session:
        display = _linked(session, link_secret)
    _require_unused(clinic, display)
    return display


def sign_in(clinic: Clinic, link_secret: str, *, key: str | None = None) -> str:
    """Use up a link, and return the secret for the display's browser to keep."""
    with clinic.database.writing() as session:
        take_lock(session, Display.__tablename__)  # as revoking it does
        display = _linked(session, link_secret)
        sent = idempotency.secret_for(clinic, session, key, "sign in a display", link_secret)
        if not sent.is_repeat:
            _require_unused(clinic, display)
            display.digest = digest(sent.secret)
            itself = Actor(f"(display {display.id})", display.name)
            audit.record(clinic, session, itself, "signed in", _describe(display))
        return sent.secret


def authenticate(clinic: Clinic, secret: str) -> Display:
    """Return the display that holds this secret, or raise `NotAllowed`. Writes nothing to the database."""
    with clinic.database.reading() as session:
        display = session.scalar(select(Display).filter_by(digest=digest(secret)))
    if display is None:
        raise NotAllowed("This screen is not signed in as a wall display.")
    if display.revoked_at:
        raise NotAllowed("An administrator has revoked this display.")
    return display


def _linked(session: Session, link_secret: str) -> Display:
    display = session.scalar(select(Display).filter_by(link_digest=digest(link_secret)))
    if display is None:
        raise NotFound("This link is not known. Check that all of it was copied.")
    if display.revoked_at:
        raise NotFound("An administrator has revoked this display.")
    return display


def _require_unused(clinic: Clinic, display: Display) -> None:
    if display.digest:
        raise NotFound("This link has been used. Each screen needs a link of its own.")
    if display.link_expires_at <= clinic.now():
        raise NotFound("This link is out of date. Ask an administrator for a new one.")


def _describe(display: Display) -> str:
    return f"display {display.id} ({display.name})"


DISPLAYS = Revocable(Display, "wall display", _describe)

"""Tokens with which other systems use the API."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from eyedesk.clinic import audit
from eyedesk.clinic.access import idempotency
from eyedesk.clinic.access.credentials import digest
from eyedesk.clinic.access.revocation import Revocable
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotFound, StorageError
from eyedesk.clinic.fields import Fields, Line
from eyedesk.clinic.storage.tables import ApiToken

PREFIX = "eyedesk_"  # lets a secret scanner recognise one
_USE_STEP = timedelta(minutes=1)


class NewToken(Fields):
    """The form that issues a token."""

    name: Annotated[Line, Field(min_length=1)]
    role: Literal["nurse", "clinician"]


def issue(clinic: Clinic, actor: Actor, wanted: NewToken, *, key: str | None = None) -> str:
    """Create a token and return it. Only its hash is stored. `key` is as in `idempotency`."""
    actor.require(Permission.ADMINISTER)
    with clinic.database.writing() as session:
        sent = idempotency.secret_for(clinic, session, key, "issue a token", wanted.name, wanted.role)
        secret = PREFIX + sent.secret
        if sent.is_repeat:
            if _live(session, secret) is None:
                raise NotFound("The token that this form issued has been revoked.")
            return secret
        token = ApiToken(digest=digest(secret), name=wanted.name, role=wanted.role, created_at=clinic.now())
        session.add(token)
        session.flush()
        audit.record(clinic, session, actor, "issued a token", _describe(token))
    return secret


def authenticate(clinic: Clinic, secret: str) -> Actor | None:
    """Return the actor for a token, or None if it is unknown or revoked."""
    with clinic.database.reading() as session:
        token = _live(session, secret)
    if token is None:
        return None
    now = clinic.now()
    if not token.used_at or now - token.used_at > _USE_STEP:
        # A database that cannot be written may still be read, and this time is only a convenience.
        with suppress(StorageError), clinic.database.writing_unless_busy() as session:
            session.execute(update(ApiToken).filter_by(id=token.id).values(used_at=now))
    return Actor(f"(token {token.id})", f"{token.name} (API)", (token.role,))


def _live(session: Session, secret: str) -> ApiToken | None:
    return session.scalar(select(ApiToken).filter_by(digest=digest(secret), revoked_at=None))


def _describe(token: ApiToken) -> str:
    return f"token {token.id} ({token.name}): {token.role}"


TOKENS = Revocable(ApiToken, "token", _describe)

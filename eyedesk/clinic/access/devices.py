"""Remembers the browsers in which each person has given their right password: OWASP's device cookies.

Being known lets nobody in. It gives the browser an allowance of wrong passwords that no stranger can use up.
"""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from eyedesk.clinic.access.credentials import digest, new_secret
from eyedesk.clinic.access.roles import Actor
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.storage.database import take_lock
from eyedesk.clinic.storage.tables import KnownDevice

KNOWN_FOR = timedelta(days=180)


def remember(clinic: Clinic, actor: Actor, secret: str | None) -> str:
    """Note that `actor` has proved who they are in the browser that holds `secret`, and return its secret.

    Everyone who shares a desk shares its secret. One that the clinic did not give out is replaced.
    """
    now = clinic.now()
    with clinic.database.writing() as session:
        take_lock(session, "devices")
        session.execute(delete(KnownDevice).where(KnownDevice.expires_at <= now))
        if not (secret and session.scalar(select(KnownDevice).filter_by(digest=digest(secret)).limit(1))):
            secret = new_secret()
        session.merge(KnownDevice(digest=digest(secret), staff_id=actor.staff_id, expires_at=now + KNOWN_FOR))
    return secret


def is_known(clinic: Clinic, session: Session, staff_id: int, secret: str | None) -> bool:
    """Say whether this person has lately given their password in the browser that holds `secret`."""
    device = session.get(KnownDevice, (digest(secret), staff_id)) if secret else None
    return device is not None and device.expires_at > clinic.now()


def forget(session: Session, staff_id: int) -> None:
    """Forget every browser in which this person has signed in."""
    session.execute(delete(KnownDevice).filter_by(staff_id=staff_id))

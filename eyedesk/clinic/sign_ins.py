"""Checks passwords, and keeps track of who is signed in and for how long they have been idle."""

from datetime import timedelta

from sqlalchemy import delete, select, update

from eyedesk.clinic import audit, limits, settings, staff
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.credentials import digest, hash_password, is_password, new_secret
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.fields import printable
from eyedesk.clinic.roles import ANONYMOUS, Actor
from eyedesk.clinic.tables import SignIn, Staff
from eyedesk.errors import FieldError

LONGEST_SIGN_IN = timedelta(hours=14)  # a long shift
_ACTIVITY_STEP = timedelta(seconds=20)  # spares most requests a write


def authenticate(clinic: Clinic, username: str, password: str, address: str) -> Actor:
    """Raises `NotAllowed` or `TooManyAttempts`."""
    username = printable(username).lower()
    subjects = {
        limits.WRONG_PASSWORDS_HERE: f"{username} {address}",
        limits.WRONG_PASSWORDS_ANYWHERE: username,
        limits.WRONG_PASSWORDS_FROM_ADDRESS: address,
    }
    limits.spend(clinic, subjects)
    with clinic.database.reading() as session:
        member = session.scalar(select(Staff).filter_by(username=username, active=True))
    if is_password(password, member.password_hash if member else None) and member:
        limits.refund(clinic, subjects)
        return staff.as_actor(member)
    with clinic.database.writing() as session:
        # An unknown username is not recorded: it is often a password typed in the wrong box.
        account = member.username if member else "an unknown account"
        audit.record(clinic, session, ANONYMOUS, "gave a wrong password", f"for {account}, from {address}")
    raise NotAllowed("The username or the password is wrong.")


def start(clinic: Clinic, actor: Actor) -> str:
    """Sign in someone who has proved who they are, and return the secret for their browser to keep."""
    secret, now = new_secret(), clinic.now()
    with clinic.database.writing() as session:
        session.execute(delete(SignIn).where(SignIn.started_at <= now - LONGEST_SIGN_IN))
        session.add(SignIn(digest=digest(secret), staff_id=actor.staff_id, started_at=now, active_at=now))
        audit.record(clinic, session, actor, "signed in")
    return secret


def resume(clinic: Clinic, secret: str, *, active: bool = True) -> Actor | None:
    """Who is signed in with this secret. A page that refreshes itself is not `active`."""
    now = clinic.now()
    with clinic.database.reading() as session:
        sign_in = session.get(SignIn, digest(secret))
        idle = timedelta(minutes=settings.stored(session).idle_minutes)
    if not sign_in or now - sign_in.active_at >= idle or now - sign_in.started_at >= LONGEST_SIGN_IN:
        return None
    if active and now - sign_in.active_at > _ACTIVITY_STEP:
        with clinic.database.writing() as session:
            session.execute(update(SignIn).filter_by(digest=sign_in.digest).values(active_at=now))
    return staff.as_actor(sign_in.staff) if sign_in.staff.active else None


def end(clinic: Clinic, secret: str) -> None:
    with clinic.database.writing() as session:
        if sign_in := session.get(SignIn, digest(secret)):
            audit.record(clinic, session, staff.as_actor(sign_in.staff), "signed out")
            session.execute(delete(SignIn).filter_by(digest=sign_in.digest))


def change_password(clinic: Clinic, actor: Actor, old: str, new: str, address: str) -> None:
    """Also signs the person out everywhere."""
    try:
        authenticate(clinic, actor.handle, old, address)
    except NotAllowed:
        raise FieldError(old_password="this is not your present password") from None
    password_hash = hash_password(new, actor.handle)
    with clinic.database.writing() as session:
        staff.set_password(clinic, session, session.get_one(Staff, actor.staff_id), password_hash)

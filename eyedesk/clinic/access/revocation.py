"""Lists and revokes what an administrator issues to machines: API tokens and wall displays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import select

from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.storage.database import fetch, take_lock
from eyedesk.clinic.storage.tables import ApiToken, Display

Row = TypeVar("Row", ApiToken, Display)


@dataclass(frozen=True)
class Revocable(Generic[Row]):
    """One kind of credential. `noun` names the kind, and `describe` names one in the audit trail."""

    table: type[Row]
    noun: str
    describe: Callable[[Row], str]

    def all(self, clinic: Clinic, actor: Actor) -> Sequence[Row]:
        """Return every one, revoked or not, the newest first."""
        actor.require(Permission.ADMINISTER)
        with clinic.database.reading() as session:
            return session.scalars(select(self.table).order_by(self.table.id.desc())).all()

    def get(self, clinic: Clinic, actor: Actor, id: int) -> Row:
        """Return one, or raise `NotFound`."""
        actor.require(Permission.ADMINISTER)
        with clinic.database.reading() as session:
            return fetch(session, self.table, id, self.noun)

    def revoke(self, clinic: Clinic, actor: Actor, id: int) -> None:
        """Stop one from working, for good. Revoking it again changes nothing."""
        actor.require(Permission.ADMINISTER)
        with clinic.database.writing() as session:
            take_lock(session, self.table.__tablename__)
            row = fetch(session, self.table, id, self.noun)
            if not row.revoked_at:
                row.revoked_at = clinic.now()
                audit.record(clinic, session, actor, f"revoked a {self.noun}", self.describe(row))

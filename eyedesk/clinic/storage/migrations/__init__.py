"""Runs the Alembic migrations in `versions/`, inside the caller's transaction."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from eyedesk.clinic.errors import StorageError

_running = threading.Lock()  # Alembic keeps a running migration's state in module globals


def revision(connection: Connection) -> str | None:
    """Return the database's revision, or None if it is empty."""
    return MigrationContext.configure(connection).get_current_revision()


def is_current(connection: Connection) -> bool:
    """Say whether the database is at the newest revision."""
    with _running:
        return revision(connection) == ScriptDirectory(Path(__file__).parent).get_current_head()


def upgrade(connection: Connection, target: str = "head") -> None:
    """Migrate the database to a revision. Raises `StorageError` for one that this eyedesk does not know."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _running:
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if {revision(connection), target} - known - {None, "head"}:
            raise StorageError("These records were written by a newer eyedesk. Upgrade to open them.")
        command.upgrade(config, target)

"""The connection to SQLite or PostgreSQL: transactions, migration on first use, and errors in plain words."""

import logging
import math
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select, text
from sqlalchemy.orm import Session

from eyedesk import extras
from eyedesk.clinic.errors import NotFound, StorageError
from eyedesk.clinic.storage import migrations
from eyedesk.clinic.storage.tables import LARGEST_ID, Setting
from eyedesk.errors import InputError

SQLITE_FILE = "clinic.sqlite3"
WAIT_SECONDS = 15  # for another writer to finish
BRIEF_WAIT_SECONDS = 1
_STALL_SECONDS = 1
_STALL_REMEMBERED_SECONDS = 30
_UNREACHABLE = "The clinic's database cannot be reached."
_FULL = "The disk that holds the clinic's records is full."
_BUSY = "The clinic's database is busy. Try again."
_READ_ONLY = "The clinic's database can be read, but not written."
_DAMAGED = "The clinic's database is damaged. Restore it from a backup."
# By SQLite's primary result code, PostgreSQL's SQLSTATE, or errno.
_EXPLANATIONS = {
    "SQLITE_FULL": _FULL,
    "53100": _FULL,
    "errno 28": _FULL,
    "SQLITE_IOERR": "The clinic's records cannot be written. Their disk may be full or failing.",
    "SQLITE_READONLY": _READ_ONLY,
    "25006": _READ_ONLY,
    "SQLITE_BUSY": _BUSY,
    "55P03": _BUSY,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
}

Row = TypeVar("Row")

log = logging.getLogger(__name__)


def data_folder() -> Path:
    """Return the folder for the SQLite file: EYEDESK_DATA_DIR, or else the user's data folder."""
    return Path(os.environ.get("EYEDESK_DATA_DIR") or user_data_path("eyedesk", appauthor=False))


class _CircuitBreaker:
    """After a slow failure, lets one caller at a time try the database, and fails the rest at once."""

    def __init__(self) -> None:
        self._open_until = -math.inf
        self._trial = threading.RLock()

    @contextmanager
    def guard(self) -> Iterator[None]:
        began = time.monotonic()
        is_trial = began < self._open_until
        if is_trial and not self._trial.acquire(blocking=False):
            raise StorageError(_UNREACHABLE)
        try:
            yield
            self._open_until = -math.inf
        except StorageError:
            if time.monotonic() - began > _STALL_SECONDS:
                self._open_until = time.monotonic() + _STALL_REMEMBERED_SECONDS
            raise
        finally:
            if is_trial:
                self._trial.release()


class Database:
    """A thread-safe handle on the clinic's database.

    It touches neither disk nor network until first used, and tries again after a failure.
    """

    def __init__(self, url: str | URL) -> None:
        try:
            self.url = make_url(url)
        except (exc.ArgumentError, ValueError):
            raise InputError("the database URL should look like postgresql://user@host/name") from None
        self.file: Path | None = None
        if self.url.get_backend_name() in ("postgres", "postgresql"):
            self.url = self.url.set(drivername="postgresql+psycopg")
        elif self.url.get_backend_name() == "sqlite" and self.url.database not in (None, "", ":memory:"):
            self.file = Path(str(self.url.database))
        else:
            raise InputError("the database URL must name a PostgreSQL database or an SQLite file")
        self._ready = False
        # One each, because a database that is locked against writers can still be read.
        self._reads, self._writes = _CircuitBreaker(), _CircuitBreaker()
        self._inode: int | None = None
        self._writer = threading.RLock()

    @classmethod
    def in_folder(cls, folder: Path | str) -> Self:
        """Return the SQLite database in this folder."""
        return cls(URL.create("sqlite", database=str(Path(folder).expanduser().absolute() / SQLITE_FILE)))

    @classmethod
    def from_environment(cls) -> Self:
        """Return the database at EYEDESK_DATABASE_URL, or else the one in the data folder."""
        url = os.environ.get("EYEDESK_DATABASE_URL")
        return cls(url) if url else cls.in_folder(data_folder())

    def __str__(self) -> str:
        return str(self.file or self.url.set(drivername="postgresql", query={}))  # with no password

    @contextmanager
    def reading(self, *, snapshot: bool = False) -> Iterator[Session]:
        """Open a session that only reads.

        With `snapshot`, every query sees the records as they were at the first, as SQLite always does.
        """
        options = {"isolation_level": "REPEATABLE READ"} if snapshot and not self.file else {}
        with (
            self._reads.guard(),
            self._explained(),
            Session(self._prepared().execution_options(**options)) as session,
        ):
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Open a transaction, which is on disk by the time the block ends."""
        with self._writes.guard(), self._transaction(WAIT_SECONDS) as session:
            yield session

    @contextmanager
    def writing_unless_busy(self) -> Iterator[Session]:
        """Open a transaction that soon gives up on a lock, for a write that must not hold up a reader."""
        with self._transaction(BRIEF_WAIT_SECONDS) as session:
            if not self.file:
                session.execute(text(f"SET LOCAL lock_timeout = '{BRIEF_WAIT_SECONDS}s'"))
            yield session

    def check(self) -> None:
        """Create or migrate the database if need be. Raises `StorageError` unless it can be read."""
        with self.reading() as session:
            migrations.revision(session.connection())

    def check_writing(self) -> None:
        """Raise `StorageError` unless a change reaches the disk. Only a commit shows that one is full."""
        with self.writing() as session:
            take_lock(session, "settings")
            session.merge(Setting(name="last_write_check", value=time.time()))

    def flush_log(self) -> bool:
        """Empty SQLite's write-ahead log, which holds old copies of rows. False if a reader prevented it."""
        if not self.file:
            return True
        with self._explained(), self._prepared().connect() as connection:
            cursor = connection.connection.cursor()
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return not cursor.fetchall()[0][0]

    def close(self) -> None:
        """Close the pooled connections. Using the database again opens new ones."""
        if "_engine" in vars(self):
            self._engine.dispose()

    @cached_property
    def _engine(self) -> Engine:
        # Parameters are patients' details, and must not reach a log by way of an error message.
        options: dict[str, Any] = {"hide_parameters": True, "max_overflow": 15, "pool_timeout": WAIT_SECONDS}
        if self.file:
            engine = create_engine(self.url, connect_args={"timeout": WAIT_SECONDS}, **options)
            event.listen(engine, "connect", _configure_sqlite)
            event.listen(engine, "begin", _begin_sqlite)
            return engine
        try:
            from eyedesk.clinic.storage import postgres
        except ImportError:
            raise StorageError(f"The database is PostgreSQL; {extras.advice('postgres')}") from None
        return postgres.engine_for(self.url, WAIT_SECONDS, **options)

    @contextmanager
    def _transaction(self, wait_seconds: float) -> Iterator[Session]:
        with self._explained():
            engine = self._prepared().execution_options(writes_by=time.monotonic() + wait_seconds)
            with (
                self._turn(wait_seconds),
                Session(engine, expire_on_commit=False) as session,
                session.begin(),
            ):
                yield session

    @contextmanager
    def _turn(self, wait_seconds: float) -> Iterator[None]:
        # SQLite's own wait for the write lock polls with long sleeps, so threads take turns here first.
        if self.file and not self._writer.acquire(timeout=wait_seconds):
            raise StorageError(_BUSY)
        try:
            yield
        finally:
            if self.file:
                self._writer.release()

    def _prepared(self) -> Engine:
        if not self._ready:
            with self._turn(WAIT_SECONDS):
                self._migrate()
        # An open connection would go on writing to a deleted file, and report success.
        if self.file and self.file.stat().st_ino != self._inode:
            raise StorageError("The clinic's database file has been replaced. Restart eyedesk.")
        return self._engine

    def _migrate(self) -> None:
        if self.file:
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing any handle on the file drops the process's SQLite locks, so it is only opened if new.
            if not self.file.exists():
                self.file.touch(0o600)  # SQLite gives its journal files the same mode
            if self.file.stat().st_mode & 0o077:
                self.file.chmod(0o600)
            self._inode = self.file.stat().st_ino
        with self._engine.connect() as connection:  # records that cannot be written can still be read
            is_current = migrations.is_current(connection)
        if not is_current:
            engine = self._engine.execution_options(writes_by=time.monotonic() + WAIT_SECONDS)
            with engine.begin() as connection:
                allow_long_statements(connection)
                take_lock(connection, "migration")
                migrations.upgrade(connection)
        self._ready = True

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error, OSError) as error:
            cause = getattr(error, "orig", error)
            code = (
                "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
                or getattr(cause, "sqlstate", None)
                or (f"errno {cause.errno}" if isinstance(cause, OSError) else "")
            )
            # A driver's message can quote a row, except where there was no connection to get one from.
            connecting = isinstance(error, OSError) or getattr(error, "statement", "") is None
            log.error("database %s: %s %s", self, code or type(cause).__name__, cause if connecting else "")
            raise StorageError(_EXPLANATIONS.get(code, _UNREACHABLE)) from None


def allow_long_statements(connection: Connection) -> None:
    """Wait for PostgreSQL however long it takes, until this transaction ends: a migration can be slow."""
    if connection.dialect.name != "sqlite":
        driver: Any = connection.connection.driver_connection
        driver.longest_silence = math.inf


def take_lock(connection: Connection | Session, name: str) -> None:
    """Take the lock called `name` until this transaction ends. SQLite needs none: it has one writer."""
    if (connection.get_bind() if isinstance(connection, Session) else connection).dialect.name != "sqlite":
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(f"eyedesk {name}".encode()))))


def fetch(session: Session, table: type[Row], id: int, noun: str) -> Row:
    """Return the row with this id, or raise `NotFound`, which calls it `noun`."""
    # An id comes from a URL, and a driver raises on one that is too large for its column.
    row = session.get(table, id) if abs(id) <= LARGEST_ID else None
    if row is None:
        raise NotFound(f"There is no such {noun}.")
    return row


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` starts transactions, so that DDL is inside them too
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # Changing the journal mode does not wait for a lock as other statements do.
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    deadline = connection.get_execution_options().get("writes_by")
    if deadline is None:
        connection.exec_driver_sql("BEGIN")
        return
    driver: Any = connection.connection.driver_connection
    driver.execute(f"PRAGMA busy_timeout = {max(0, deadline - time.monotonic()) * 1000:.0f}")
    try:
        # A transaction that reads first and asks for the write lock later can fail without waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    finally:
        if not connection.invalidated:
            driver.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000:.0f}")

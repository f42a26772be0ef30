"""Keeps each finished piece of a training on disk, so that another run takes up where one stopped."""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from eyedesk.errors import InputError

_VERSION = 2  # raise it when the same key would now give other content


def key_of(*parts: object) -> str:
    digest = hashlib.sha256(str(_VERSION).encode())
    for part in parts:
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return digest.hexdigest()[:32]


class Cache:
    """Bytes by key, for any thread. A write is whole or absent, whenever the process is killed."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._lock = connection, threading.Lock()
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS pieces (key TEXT PRIMARY KEY, content BLOB NOT NULL)"
        )

    def get(self, key: str) -> bytes | None:
        with self._lock:
            found = self._connection.execute("SELECT content FROM pieces WHERE key = ?", (key,)).fetchone()
        return found and found[0]

    def put(self, key: str, content: bytes) -> None:
        with self._lock:
            self._connection.execute("REPLACE INTO pieces VALUES (?, ?)", (key, content))

    def once(self, key: str, make: Callable[[], bytes]) -> bytes:
        if (content := self.get(key)) is None:
            self.put(key, content := make())
        return content


@contextmanager
def open_cache(folder: Path | None) -> Iterator[Cache]:
    folder = Path(folder or os.environ.get("EYEDESK_CACHE") or platformdirs.user_cache_path("eyedesk"))
    file = folder / "fundus.sqlite"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(0o600)
    except OSError as error:
        raise InputError(f"cannot write the cache {file}: {error.strerror}") from None
    try:
        with closing(sqlite3.connect(file, 60, isolation_level=None, check_same_thread=False)) as connection:
            yield Cache(connection)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{file}: {error}; delete it, or name another folder with --cache") from None

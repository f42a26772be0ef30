"""Connects to PostgreSQL, and gives up on a server that has gone silent. Needs the `postgres` extra.

libpq's time-outs cover connecting and a dead network, and `statement_timeout` is kept by the server. None
of them ends the wait for a server that is paused or stuck, while its machine still acknowledges packets.
"""

import time
from collections.abc import Generator
from typing import Any

import psycopg
from sqlalchemy import URL, Engine, create_engine, event

CONNECT_SECONDS = 3
_REPLY_SECONDS = 5  # for a statement, on top of the time that it may wait for a lock


class ServerSilent(psycopg.OperationalError):
    """The server neither sent nor accepted anything for too long."""


class _Connection(psycopg.Connection[Any]):
    longest_silence: float = CONNECT_SECONDS

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        """Run an exchange with the server, as psycopg does every one, but give up if it goes silent."""
        try:
            return super().wait(self._until_silent(gen), *arguments, **options)
        except ServerSilent:
            self.close()  # the reply may yet come, so the connection cannot be used again
            raise

    def _until_silent(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        # psycopg resumes an exchange when the socket is ready, and ten times a second when it is not.
        heard_at = time.monotonic()
        try:
            awaited = next(exchange)
            while True:
                if ready := (yield awaited):
                    heard_at = time.monotonic()
                elif time.monotonic() - heard_at > self.longest_silence:
                    raise ServerSilent(f"no reply for {self.longest_silence:g} seconds")
                awaited = exchange.send(ready)
        except StopIteration as finished:
            return finished.value


def engine_for(url: URL, lock_seconds: float, **options: Any) -> Engine:
    """Return an engine whose statements wait up to `lock_seconds` for a lock, and little more for a reply."""
    arguments = {
        "connect_timeout": CONNECT_SECONDS,
        "tcp_user_timeout": int(lock_seconds * 1000),
        "client_encoding": "utf8",  # or else a database in SQL_ASCII gives bytes for text
    }
    engine = create_engine(url, connect_args=arguments, pool_pre_ping=True, **options)

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, given: Any, named: Any) -> _Connection:
        return _Connection.connect(*given, **named)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.execute(f"SET lock_timeout = '{lock_seconds}s'")
        if connection.execute("SHOW synchronous_commit").fetchone()[0] == "off":
            connection.execute("SET synchronous_commit = on")
        connection.commit()

    @event.listens_for(engine, "checkout")
    def allow_for_locks(connection: _Connection, *_: object) -> None:
        connection.longest_silence = lock_seconds + _REPLY_SECONDS

    @event.listens_for(engine, "checkin")
    def expect_a_ping(connection: _Connection | None, _record: object) -> None:
        # The pool pings a connection before its next checkout, and a ping waits for no lock.
        if connection:
            connection.longest_silence = CONNECT_SECONDS

    return engine

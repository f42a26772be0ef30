"""Things that go wrong at a desk."""

from contextlib import contextmanager

import pytest
from sqlalchemy import event

from eyedesk.clinic.errors import StorageError


def double_click(desk, label, status=200):
    """Press a button twice. As in a browser, the first reply is dropped, and its cookies with it."""
    path, fields = desk.submission(label)
    cookies = dict(desk.client._cookies)
    desk.client.post(path, data=fields)
    desk.client._cookies = cookies
    return desk.post(path, fields, status)


@contextmanager
def read_only(clinic):
    """Make a clinic's SQLite database refuse every write."""

    def refuse_writes(connection, *_):
        connection.execute("PRAGMA query_only = ON")

    engine = clinic.database._engine
    event.listen(engine, "checkout", refuse_writes)
    with pytest.raises(StorageError), clinic.database.writing() as session:
        session.connection()
    yield
    event.remove(engine, "checkout", refuse_writes)
    engine.dispose()

"""Finds out whether the database can be read, without waiting long on one that hangs."""

import threading
import time

from eyedesk.clinic.errors import StorageError
from eyedesk.clinic.storage.database import Database

PROBE_SECONDS = 1.5  # a load balancer that is kept waiting takes the patient's form out of service


class Probe:
    """Runs one check at a time in the background. Callers that come meanwhile share its result."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._check: _Check | None = None

    def can_read(self, database: Database) -> bool:
        """Say whether the check succeeded within `PROBE_SECONDS` of its start."""
        with self._lock:
            if self._check is None or not self._check.is_alive():
                self._check = _Check(database)
                self._check.start()
            check = self._check
        check.join(max(0, check.deadline - time.monotonic()))
        return check.succeeded


class _Check(threading.Thread):
    def __init__(self, database: Database) -> None:
        super().__init__(name="database probe", daemon=True)
        self._database = database
        self.deadline = time.monotonic() + PROBE_SECONDS
        self.succeeded = False

    def run(self) -> None:
        try:
            self._database.check()
        except StorageError:
            return  # which the database has logged
        self.succeeded = True

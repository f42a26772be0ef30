"""Erases unclaimed self-triages in the background, as their time runs out."""

import logging
import threading

from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import StorageError
from eyedesk.clinic.storage.erasure import erase_unclaimed_hand_ins

_CHECK_SECONDS = 60

log = logging.getLogger(__name__)


def enforce(clinic: Clinic, stop: threading.Event) -> None:
    """Erase now, and then every minute until `stop` is set. Any number of workers may do so at once."""

    def run() -> None:
        while True:
            try:
                erase_unclaimed_hand_ins(clinic)
            except StorageError:
                pass  # which the database has logged
            except Exception:  # if this thread ended, nothing would be erased again
                log.exception("cannot erase unclaimed self-triages")
            if stop.wait(_CHECK_SECONDS):
                return

    threading.Thread(target=run, name="retention", daemon=True).start()

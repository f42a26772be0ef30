"""Keeps a worker on the activated model and the settings, so that no patient waits for the database."""

import logging
import shutil
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from eyedesk.assessment import Assessor
from eyedesk.clinic import settings
from eyedesk.clinic.access.credentials import digest
from eyedesk.clinic.errors import StorageError
from eyedesk.clinic.learning.activation import active, with_model
from eyedesk.clinic.settings import Settings
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import Database, data_folder
from eyedesk.errors import InputError
from eyedesk.models.folder import Model, load_model, save_model

CHECK_SECONDS = 1.0
_RETRY_SECONDS = 10.0  # after a failure, each of which is logged

log = logging.getLogger(__name__)


class ModelInUse:
    """Call it for the assessor. It changes only in `refresh`, which `follow` runs in the background."""

    def __init__(self, installed: Assessor, database: Database) -> None:
        self.installed = self._assessor = installed
        self.settings = Settings()
        self._database = database
        self._turn = threading.Lock()

    def __call__(self) -> Assessor:
        return self._assessor

    def start_up(self) -> None:
        """Without the database, take the model and settings of when this machine last reached it."""
        if self.refresh():
            return
        try:
            if self._copy.exists():
                self._assessor = with_model(self.installed, load_model(self._copy, "triage"))
        except InputError as error:
            log.error("cannot use the last known triage model: %s", error)
        with suppress(OSError, ValidationError):
            self.settings = Settings.model_validate_json(self._settings_copy.read_bytes())
        self._assessor = self._with_details(self._assessor)

    def refresh(self) -> bool:
        """False if the activated model could not be had. The last known one then stays."""
        with self._turn:
            try:
                self._adopt()
            except InputError as error:
                if not isinstance(error, StorageError):  # which the database has logged
                    log.error("staying on %s: %s", self._assessor.triage.name, error)
                return False
            return True

    def follow(self) -> threading.Event:
        """Refresh until the returned event is set. Call it in each process, after any fork."""
        stop = threading.Event()

        def run() -> None:
            wait = CHECK_SECONDS
            while not stop.wait(wait):
                wait = _RETRY_SECONDS
                try:
                    wait = CHECK_SECONDS if self.refresh() else _RETRY_SECONDS
                except Exception:  # if this thread ended, the worker would never hear of an undo
                    log.exception("cannot check which model is activated")

        threading.Thread(target=run, name="model in use", daemon=True).start()
        return stop

    def _adopt(self) -> None:
        with self._database.reading() as session:
            if (stored := settings.stored(session)) != self.settings:
                self.settings = stored
                self._assessor = self._with_details(self._assessor)
                self._save_settings()
            standing = active(session)
            if standing is None:
                if self._assessor.triage.name != self.installed.triage.name:
                    self._assessor = self._with_details(self.installed)
                shutil.rmtree(self._copy, ignore_errors=True)
                return
            if standing.model == self._assessor.triage.name:
                return
            model = archive.model(session, standing.model, "triage")
        self._assessor = self._with_details(with_model(self.installed, model))
        for caution in self._assessor.cautions:
            log.warning("%s", caution)
        self._save_copy(model)

    def _with_details(self, assessor: Assessor) -> Assessor:
        """Put the name and phone numbers that an administrator has set over the knowledge folder's."""
        knowledge = self.installed.knowledge
        given = self.settings.model_dump(include=set(dict(knowledge.clinic)), exclude_defaults=True)
        details = knowledge.clinic.model_copy(update=given)
        if details == assessor.knowledge.clinic:
            return assessor
        return Assessor(
            knowledge=replace(knowledge, clinic=details),
            triage_model=assessor.triage.model,
            diagnosis_model=assessor.diagnosis.model,
        )

    def _save_settings(self) -> None:
        with suppress(OSError):
            self._copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._settings_copy.write_text(self.settings.model_dump_json(), encoding="utf-8")

    def _save_copy(self, model: Model) -> None:
        # Workers race to write the same copy, and a full disk must not hold a change of model back.
        with suppress(InputError, OSError):
            self._copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            save_model(model, self._copy)

    @property
    def _settings_copy(self) -> Path:
        return self._copy.with_name(self._copy.name.replace("model", "settings")).with_suffix(".json")

    @property
    def _copy(self) -> Path:
        file = self._database.file
        folder = file.parent if file else data_folder()
        return folder / f"last-known-model-{digest(str(self._database))[:8]}"

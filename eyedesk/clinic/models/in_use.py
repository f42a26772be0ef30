"""Keeps a worker on the activated models and the settings, so that no patient waits for the database."""

import logging
import shutil
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from eyedesk.assessment import Assessor
from eyedesk.clinic import settings
from eyedesk.clinic.access.credentials import digest
from eyedesk.clinic.errors import StorageError
from eyedesk.clinic.models.activation import activated
from eyedesk.clinic.settings import Settings
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import Database, data_folder
from eyedesk.errors import InputError
from eyedesk.models.folder import Model, UnfitModel, load_model, save_model
from eyedesk.models.job import Job, Tool

CHECK_SECONDS = 1.0
_RETRY_SECONDS = 10.0  # after a failure, each of which is logged

log = logging.getLogger(__name__)


class ModelsInUse:
    """Call it for the assessor. That changes only in `refresh`, which `follow` runs in the background."""

    def __init__(self, installed: Assessor, database: Database) -> None:
        installed.refuse_unfit()
        self.installed = self._assessor = installed
        self.settings = Settings()
        self._database = database
        self._turn, self._loading = threading.Lock(), threading.Lock()
        self._unfit: set[str] = set()
        self._tools: dict[str, dict[str, Any]] = {}

    def __call__(self) -> Assessor:
        return self._assessor

    def tools(self, job: Job[Tool]) -> dict[str, Tool]:
        """Return a tool's models by subject. It asks every time, so an undone one stops at once."""
        assert job.load
        with self._database.reading() as session:
            names, had = activated(session, job.name), self._tools.get(job.name, {})
            if had.keys() != set(names.values()):
                with self._loading:  # so that a large model is not loaded by several requests at once
                    had = self._tools.get(job.name, {})
                    had = self._tools[job.name] = {
                        name: had.get(name) or job.load(archive.model(session, name, job.name))
                        for name in names.values()
                    }
        return {subject: had[name] for subject, name in names.items()}

    def start_up(self) -> None:
        """Without the database, take the models and settings of when this machine last reached it."""
        if self.refresh():
            return
        for job in self.installed.models:
            try:
                if self._copy(job).exists():
                    self._assessor = self._assessor.with_model(load_model(self._copy(job), job))
            except InputError as error:
                log.error("cannot use the last known %s model: %s", job, error)
        with suppress(OSError, ValidationError):
            self.settings = Settings.model_validate_json(self._settings_copy.read_bytes())
        self._assessor = self._with_details(self._assessor)

    def refresh(self) -> bool:
        """Take up any change. Returns False if a model could not be had, and its forerunner then stays."""
        with self._turn:
            try:
                names = self._read()
            except InputError as error:
                if not isinstance(error, StorageError):  # which the database has logged
                    log.error("cannot check which models are activated: %s", error)
                return False
            adopted = [self._adopt(job, name) for job, name in names.items()]
            return all(adopted)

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

    def _read(self) -> dict[str, str | None]:
        """Take up the settings, and name the activated triage and diagnosis models."""
        with self._database.reading() as session:
            if (stored := settings.stored(session)) != self.settings:
                self.settings = stored
                self._assessor = self._with_details(self._assessor)
                self._save_settings()
            return {job: activated(session, job).get("") for job in self.installed.models}

    def _adopt(self, job: str, name: str | None) -> bool:
        if name is None or name in self._unfit:
            if self._assessor.models[job] != self.installed.models[job]:
                self._assessor = self._assessor.with_model(getattr(self.installed, job).model)
            shutil.rmtree(self._copy(job), ignore_errors=True)
        elif name != self._assessor.models[job]:
            try:
                with self._database.reading() as session:
                    model = archive.model(session, name, job)
                self._assessor = self._assessor.with_model(model)
            except UnfitModel as error:  # it was activated before its job had a held-out test
                log.error("using the installed %s model: %s", job, error)
                self._unfit.add(name)
                return self._adopt(job, None)
            except InputError as error:
                log.error("staying on %s: %s", self._assessor.models[job], error)
                return False
            for caution in self._assessor.cautions:
                log.warning("%s", caution)
            self._save_copy(model)
        return True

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
            self._settings_copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._settings_copy.write_text(self.settings.model_dump_json(), encoding="utf-8")

    def _save_copy(self, model: Model) -> None:
        # Workers race to write the same copy, and a full disk must not hold a change of model back.
        with suppress(InputError, OSError):
            (copy := self._copy(model.card.job)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            save_model(model, copy)

    @property
    def _settings_copy(self) -> Path:
        return self._last_known("settings").with_suffix(".json")

    def _copy(self, job: str) -> Path:
        return self._last_known("model" if job == "triage" else f"model-{job}")

    def _last_known(self, what: str) -> Path:
        file = self._database.file
        folder = file.parent if file else data_folder()
        return folder / f"last-known-{what}-{digest(str(self._database))[:8]}"

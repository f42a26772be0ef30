"""Chooses the models that the retreatment, lens and acuity tools use. Triage has a stricter gate."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import hold
from eyedesk.clinic.storage.tables import ToolModel, Training
from eyedesk.clinic.trainings import records
from eyedesk.models.folder import Model

Tool = TypeVar("Tool")


def adopt(clinic: Clinic, actor: Actor, model: Model, report: str = "") -> None:
    """Use a model that was trained elsewhere."""
    actor.require(Permission.TRAIN)
    packed = archive.pack_model(model)
    with clinic.database.writing() as session:
        hold(session, "trainings")
        training = records.new(clinic, actor, model.card.job)
        records.complete(clinic, session, training, model, packed, report)
        session.add(training)
        _use(clinic, session, actor, training)


def use(clinic: Clinic, actor: Actor, training_id: int, in_place_of: str | None = None) -> None:
    """Give a tool a training's model. `in_place_of` is the model that the user saw in use, or '' for none."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        hold(session, "trainings")
        training = records.find(clinic, session, training_id)
        chosen = session.get(ToolModel, (training.job, training.subject))
        if chosen and chosen.model == training.model:  # the button was pressed twice
            return
        if in_place_of not in (None, chosen.model if chosen else ""):
            raise records.Refused("The model in use has changed since you looked. Check it, and try again.")
        _use(clinic, session, actor, training)


def _use(clinic: Clinic, session: Session, actor: Actor, training: Training) -> None:
    if training.job not in records.TOOLS:
        raise records.Refused(f"A {training.job} model cannot be put to use in this way.")
    if training.model is None or training.problem:
        raise records.Refused(training.problem or "This training has not finished.")
    session.merge(ToolModel(job=training.job, subject=training.subject, model=training.model))
    audit.record(clinic, session, actor, "put a model to use", training.model)


def withdraw(clinic: Clinic, actor: Actor, name: str) -> bool:
    """Take a model from its tool. Returns whether it was in use."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        if not session.scalars(delete(ToolModel).filter_by(model=name).returning(ToolModel.job)).all():
            return False
        audit.record(clinic, session, actor, "stopped using a model", name)
        return True


def in_use(clinic: Clinic) -> list[ToolModel]:
    with clinic.database.reading() as session:
        return list(session.scalars(select(ToolModel).order_by(ToolModel.job, ToolModel.subject)))


class LoadedModels:
    """Asks which models are in use every time, so that a withdrawn one stops at once, but loads each once."""

    def __init__(self) -> None:
        self._loaded: dict[str, dict[str, Any]] = {}
        self._turn = threading.Lock()

    def __call__(self, clinic: Clinic, job: str, unpack: Callable[[Model], Tool]) -> dict[str, Tool]:
        with clinic.database.reading() as session:
            chosen = session.execute(select(ToolModel.subject, ToolModel.model).filter_by(job=job)).all()
            had = self._loaded.get(job, {})
            if had.keys() != {name for _, name in chosen}:
                with self._turn:  # so that a large model is not loaded by several requests at once
                    had = self._loaded.get(job, {})
                    had = self._loaded[job] = {
                        name: had.get(name) or unpack(archive.model(session, name, job)) for _, name in chosen
                    }
        return {subject: had[name] for subject, name in chosen}

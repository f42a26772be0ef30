"""What the database knows of each training. Any worker can show one, whichever started it."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotFound
from eyedesk.clinic.fields import printable
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import hold
from eyedesk.clinic.storage.tables import LARGEST_ID, Archived, ToolModel, Training
from eyedesk.errors import InputError
from eyedesk.models.folder import Model

TOOLS = ("retreatment", "iol", "acuity")
MOST_LISTED = 50
SILENCE = timedelta(minutes=2)  # after which a training's process is taken to have died
DIED = "The training stopped unexpectedly; the server may have restarted or run out of memory. Try again."


class Refused(InputError):
    """A training or its model is not in a state that allows this. Nothing was changed."""


class AlreadyStarted(Exception):
    """The same form was sent before, and started this training."""

    def __init__(self, training_id: int) -> None:
        self.training_id = training_id


def new(clinic: Clinic, actor: Actor, job: str) -> Training:
    return Training(job=job, by=actor.handle, state="running", started_at=clinic.now(), heard_at=clinic.now())


def begin(clinic: Clinic, actor: Actor, job: str, form_key: str | None = None) -> int:
    """Record a new training. One runs at a time, because patients' assessments need the same processors."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        hold(session, "trainings")
        _notice_deaths(clinic, session)
        if form_key and (started := session.scalar(select(Training.id).filter_by(form_key=form_key))):
            raise AlreadyStarted(started)
        if other := session.scalar(select(Training).filter_by(state="running")):
            raise Refused(f"Nothing was started, because {other.by} is training. Wait for it, or stop it.")
        session.add(training := new(clinic, actor, job))
        training.form_key = form_key
        audit.record(clinic, session, actor, "started a training", job)
        session.flush()
        return training.id


def report_progress(clinic: Clinic, training_id: int, stage: str, done: int, most: int) -> bool:
    """False once nobody wants the result."""
    with clinic.database.writing() as session:
        if training := _running(session, training_id):
            training.stage, training.done, training.most = printable(stage), done, most
            training.heard_at = clinic.now()
        return training is not None


def finish(clinic: Clinic, training_id: int, model: Model, report: str) -> None:
    packed = archive.pack_model(model)
    with clinic.database.writing() as session:
        if training := _running(session, training_id):
            complete(clinic, session, training, model, packed, report)


def complete(
    clinic: Clinic, session: Session, training: Training, model: Model, packed: bytes, report: str
) -> None:
    archive.keep_model(session, model.name, packed, clinic.now())
    training.state, training.model, training.report = "done", model.name, printable(report)
    training.problem = printable(model.card.objection or "")
    training.subject, training.origin = printable(model.card.subject or ""), printable(str(model.card.origin))


def fail(clinic: Clinic, training_id: int, problem: str) -> None:
    with clinic.database.writing() as session:
        if training := _running(session, training_id):
            training.state, training.problem = "failed", printable(problem)


def stop(clinic: Clinic, actor: Actor, training_id: int) -> None:
    actor.require(Permission.TRAIN)
    fail(clinic, get(clinic, actor, training_id).id, f"Stopped by {actor.handle}.")


def discard(clinic: Clinic, actor: Actor, training_id: int) -> None:
    """Forget a training and its report, which may name or show patients, and a tool's model with them."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        hold(session, "trainings")
        training = find(clinic, session, training_id)
        if training.state == "deleted":  # the button was pressed twice
            return
        model = training.model
        if training.state == "running" or session.scalar(select(ToolModel).filter_by(model=model)):
            raise Refused("Nothing was deleted. Stop the training, or stop using its model, first.")
        training.state, training.model = "deleted", None
        training.report = training.problem = training.subject = training.origin = training.stage = ""
        session.flush()
        # Triage and diagnosis models stay, because they explain visits.
        if model and training.job in TOOLS and not session.scalar(select(Training.id).filter_by(model=model)):
            session.execute(delete(Archived).filter_by(name=model))
        audit.record(clinic, session, actor, "deleted a training", model or training.job)


def get(clinic: Clinic, actor: Actor, training_id: int) -> Training:
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        return find(clinic, session, training_id)


def latest(clinic: Clinic, actor: Actor, job: str) -> Sequence[Training]:
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        _notice_deaths(clinic, session)
        kept = select(Training).filter_by(job=job).where(Training.state != "deleted")
        return session.scalars(kept.order_by(Training.id.desc()).limit(MOST_LISTED)).all()


def under_way(clinic: Clinic, actor: Actor) -> Training | None:
    """The training that is running now, whatever its job."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        _notice_deaths(clinic, session)
        return session.scalar(select(Training).filter_by(state="running"))


def report(clinic: Clinic, actor: Actor, training_id: int) -> str:
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        training = find(clinic, session, training_id)
        if training.state == "deleted":
            raise NotFound("This training and its report are deleted.")
        if not training.report:
            raise NotFound("This model came without a report. Its figures are on its card, in the download.")
        audit.record(clinic, session, actor, "saw a training's report", training.model or "")
        return training.report


def download(clinic: Clinic, actor: Actor, training_id: int) -> tuple[str, bytes]:
    """The model's name, and its folder as a ZIP file."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        if not (name := find(clinic, session, training_id).model):
            raise NotFound("This training made no model.")
        audit.record(clinic, session, actor, "downloaded a model", name)
    with clinic.database.reading() as session:
        return name, archive.packed(session, name)


def find(clinic: Clinic, session: Session, training_id: int) -> Training:
    _notice_deaths(clinic, session)
    if training := session.get(Training, min(training_id, LARGEST_ID)):
        return training
    raise NotFound("There is no such training.")


def _running(session: Session, training_id: int) -> Training | None:
    return session.scalar(select(Training).filter_by(id=training_id, state="running").with_for_update())


def _notice_deaths(clinic: Clinic, session: Session) -> None:
    silent = select(Training).filter_by(state="running").where(Training.heard_at < clinic.now() - SILENCE)
    for training in session.scalars(silent):
        training.state, training.problem = "failed", DIED

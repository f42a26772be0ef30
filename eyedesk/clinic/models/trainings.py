"""What the database knows of each training. Any worker can show one, whichever started it."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from eyedesk.assessment import Assessor
from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotFound
from eyedesk.clinic.fields import printable
from eyedesk.clinic.models import activation
from eyedesk.clinic.models.gate import Review
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import take_lock
from eyedesk.clinic.storage.tables import LARGEST_ID, Activation, Archived, Candidate, Training
from eyedesk.errors import InputError
from eyedesk.jobs import JOBS, get_job
from eyedesk.models.folder import Model, UnfitModel

MOST_LISTED = 50
SILENCE = timedelta(minutes=2)  # after which a training's process is taken to have died
DIED = "The training stopped unexpectedly; the server may have restarted or run out of memory. Try again."


class Refused(InputError):
    """A training or its model is not in a state that allows this. Nothing was changed."""


class AlreadyStarted(Exception):
    """The same form was sent before, and started this training."""

    def __init__(self, training_id: int) -> None:
        self.training_id = training_id


def _new(clinic: Clinic, actor: Actor, job: str) -> Training:
    return Training(job=job, by=actor.handle, state="running", started_at=clinic.now(), heard_at=clinic.now())


def begin(clinic: Clinic, actor: Actor, job: str, form_key: str | None = None) -> int:
    """Record a new training. One runs at a time, because patients' assessments need the same processors."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        take_lock(session, "trainings")
        _notice_deaths(clinic, session)
        if form_key and (started := session.scalar(select(Training.id).filter_by(form_key=form_key))):
            raise AlreadyStarted(started)
        if other := session.scalar(select(Training).filter_by(state="running")):
            raise Refused(f"Nothing was started, because {other.by} is training. Wait for it, or stop it.")
        session.add(training := _new(clinic, actor, job))
        training.form_key = form_key
        audit.record(clinic, session, actor, "started a training", job)
        session.flush()
        return training.id


def report_progress(clinic: Clinic, training_id: int, stage: str, done: int, most: int) -> bool:
    """Note how far a training has come. Returns False once nobody wants the result."""
    with clinic.database.writing() as session:
        if training := _running(session, training_id):
            training.stage, training.done, training.most = printable(stage), done, most
            training.heard_at = clinic.now()
        return training is not None


def finish(clinic: Clinic, training_id: int, model: Model, report: str) -> None:
    """Keep a training's report, and its model as a candidate."""
    packed = archive.pack_model(model)
    with clinic.database.writing() as session:
        if training := _running(session, training_id):
            _complete(training, activation.add_candidate(clinic, session, model, packed), report)


def adopt(
    clinic: Clinic, actor: Actor, model: Model, report: str = "", installed: Assessor | None = None
) -> Review:
    """Make a candidate of a model that was trained elsewhere, and activate it if the gate allows."""
    actor.require(Permission.TRAIN)
    if objection := get_job(model.card.job).objection(model.card):
        raise UnfitModel(model.name, model.card.job, objection)
    packed = archive.pack_model(model)
    with clinic.database.writing() as session:
        take_lock(session, "trainings")
        candidate = activation.add_candidate(clinic, session, model, packed)
        if not session.scalar(select(Training.id).filter_by(model=model.name)):
            _complete(training := _new(clinic, actor, candidate.job), candidate, report)
            session.add(training)
    return activation.activate(clinic, actor, installed, model.name)


def _complete(training: Training, candidate: Candidate, report: str) -> None:
    training.state, training.model, training.report = "done", candidate.name, printable(report)
    training.problem, training.subject, training.origin = (
        candidate.objections or "",
        candidate.subject,
        candidate.origin,
    )


def fail(clinic: Clinic, training_id: int, problem: str) -> None:
    """End a running training with a problem. One that has ended already is left as it is."""
    with clinic.database.writing() as session:
        if training := _running(session, training_id):
            training.state, training.problem = "failed", printable(problem)


def stop(clinic: Clinic, actor: Actor, training_id: int) -> None:
    """Stop a training. Its process finds out at its next report of progress."""
    actor.require(Permission.TRAIN)
    fail(clinic, get(clinic, actor, training_id).id, f"Stopped by {actor.handle}.")


def discard(clinic: Clinic, actor: Actor, training_id: int) -> None:
    """Forget a training and its report, which may name or show patients, and a tool's model with them."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        take_lock(session, "trainings")
        training = _find(clinic, session, training_id)
        if training.state == "deleted":  # the button was pressed twice
            return
        take_lock(session, "models")
        model, is_tool = training.model, JOBS[training.job].is_tool
        if training.state == "running" or (
            is_tool and model in activation.activated(session, training.job).values()
        ):
            raise Refused("Nothing was deleted. Stop the training, or undo its model's activation, first.")
        training.state, training.model = "deleted", None
        training.report = training.problem = training.subject = training.origin = training.stage = ""
        session.flush()
        # Triage and diagnosis models stay, because they explain visits.
        if model and is_tool and not session.scalar(select(Training.id).filter_by(model=model)):
            session.execute(delete(Activation).filter_by(model=model))
            session.execute(delete(Candidate).filter_by(name=model))
            session.execute(delete(Archived).filter_by(name=model))
        audit.record(clinic, session, actor, "deleted a training", model or training.job)


def get(clinic: Clinic, actor: Actor, training_id: int) -> Training:
    """Return one training, or raise `NotFound`."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        return _find(clinic, session, training_id)


def latest(clinic: Clinic, actor: Actor, job: str) -> Sequence[Training]:
    """List a job's trainings, newest first."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        _notice_deaths(clinic, session)
        kept = select(Training).filter_by(job=job).where(Training.state != "deleted")
        return session.scalars(kept.order_by(Training.id.desc()).limit(MOST_LISTED)).all()


def under_way(clinic: Clinic, actor: Actor) -> Training | None:
    """Return the training that is running now, whatever its job."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        _notice_deaths(clinic, session)
        return session.scalar(select(Training).filter_by(state="running"))


def report(clinic: Clinic, actor: Actor, training_id: int) -> str:
    """Return a training's report as a page, and audit the sight of it."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        training = _find(clinic, session, training_id)
        if training.state == "deleted":
            raise NotFound("This training and its report are deleted.")
        if not training.report:
            raise NotFound("This model came without a report. Its figures are on its card, in the download.")
        audit.record(clinic, session, actor, "saw a training's report", training.model or "")
        return training.report


def download(clinic: Clinic, actor: Actor, training_id: int) -> tuple[str, bytes]:
    """Return the model's name, and its folder as a ZIP file."""
    actor.require(Permission.TRAIN)
    with clinic.database.writing() as session:
        if not (name := _find(clinic, session, training_id).model):
            raise NotFound("This training made no model.")
        audit.record(clinic, session, actor, "downloaded a model", name)
    with clinic.database.reading() as session:
        return name, archive.packed(session, name)


def _find(clinic: Clinic, session: Session, training_id: int) -> Training:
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

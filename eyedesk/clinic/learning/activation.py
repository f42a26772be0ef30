"""Puts a candidate to use, and takes it out again. The pages and the command line both come through here."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from eyedesk.assessment import Assessor
from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.errors import NotFound
from eyedesk.clinic.fields import printable
from eyedesk.clinic.learning import cases
from eyedesk.clinic.learning.comparison import Comparison, compare
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import hold
from eyedesk.clinic.storage.tables import LARGEST_ID, Activation, Candidate, StoredAssessment, Training
from eyedesk.errors import InputError
from eyedesk.models.folder import Model

_MOST_LISTED = 50


class Barred(InputError):
    """The candidate may not be activated."""


class Outdated(InputError):
    """The model in use is no longer the one that the user saw."""


@dataclass(frozen=True)
class History:
    """Newest first. `active` is None while the installed model is in use."""

    active: Activation | None
    candidates: Sequence[Candidate]
    activations: Sequence[Activation]


def active(session: Session) -> Activation | None:
    return session.scalar(
        select(Activation).filter_by(undone_at=None).order_by(Activation.id.desc()).limit(1)
    )


def with_model(installed: Assessor, model: Model) -> Assessor:
    return Assessor(
        knowledge=installed.knowledge, triage_model=model, diagnosis_model=installed.diagnosis.model
    )


def current_assessor(session: Session, installed: Assessor) -> Assessor:
    standing = active(session)
    return with_model(installed, archive.model(session, standing.model, "triage")) if standing else installed


def history(clinic: Clinic, actor: Actor) -> History:
    actor.require(Permission.CHOOSE_MODEL)
    with clinic.database.reading(snapshot=True) as session:
        return History(
            active(session),
            session.scalars(
                select(Candidate).order_by(Candidate.trained_at.desc()).limit(_MOST_LISTED)
            ).all(),
            session.scalars(select(Activation).order_by(Activation.id.desc()).limit(_MOST_LISTED)).all(),
        )


def review(clinic: Clinic, actor: Actor, installed: Assessor, name: str) -> Comparison:
    """Compare a candidate with the model in use, and note the verdict for the lists that show it.

    It is always worked out afresh: the current model, the knowledge and the outcomes may all have changed.
    """
    actor.require(Permission.CHOOSE_MODEL)
    with clinic.database.reading(snapshot=True) as session:
        if (listed := session.get(Candidate, name := printable(name))) is None:
            raise NotFound("There is no such candidate.")
        current = current_assessor(session, installed)
        candidate = with_model(installed, archive.model(session, name, "triage"))
        held_out = {ecode: cases.held_out(session, current, ecode) for ecode in (1, 2)}
        mismatch = _mismatch(session, current)
    comparison = compare(current, candidate, held_out)
    comparison = replace(comparison, objections=(*comparison.objections, *mismatch))
    objections = " ".join(comparison.objections)
    if name != comparison.current and objections != listed.objections:
        with clinic.database.writing() as session:
            session.execute(update(Candidate).filter_by(name=name).values(objections=objections))
            session.execute(update(Training).filter_by(model=name).values(problem=objections))
    return comparison


def activate(
    clinic: Clinic, actor: Actor, installed: Assessor, name: str, in_place_of: str | None = None
) -> Comparison:
    """Put a candidate to use. `in_place_of` is the model that the user saw it compared with.

    Raises `Barred` if there is any objection. Nothing overrules one.
    """
    comparison = review(clinic, actor, installed, name)
    name = comparison.candidate
    if comparison.current == name:  # the button was pressed twice
        return comparison
    if in_place_of not in (None, comparison.current):
        raise Outdated("The model in use has changed since you looked. Nothing was activated.")
    with clinic.database.writing() as session:
        hold(session, "models")
        standing, objections = active(session), comparison.objections
        in_use = standing.model if standing else installed.triage.name
        if in_use == name:  # the first of two presses finished during this comparison
            return comparison
        if in_use != comparison.current:
            objections = ("The model in use changed during the comparison. Compare them again.",)
        if objections:
            audit.record(clinic, session, actor, "was refused an activation", name)
        else:
            session.add(
                Activation(
                    model=name,
                    replaced=comparison.current,
                    comparison=asdict(comparison),
                    at=clinic.now(),
                    by=actor.name,
                )
            )
            audit.record(
                clinic, session, actor, "activated a model", f"{name}, in place of {comparison.current}"
            )
    if objections:
        raise Barred(" ".join([f"{name} cannot be activated.", *objections]))
    return comparison


def undo(clinic: Clinic, actor: Actor, activation_id: int | None = None) -> Activation:
    """Go back to the model that was in use before.

    `activation_id` is the one that the user saw. Undoing it a second time changes nothing.
    """
    actor.require(Permission.CHOOSE_MODEL)
    with clinic.database.writing() as session:
        hold(session, "models")
        standing = active(session)
        if activation_id is not None and activation_id != (standing and standing.id):
            seen = session.get(Activation, activation_id) if 0 < activation_id <= LARGEST_ID else None
            # If its model has been activated again since, "it is no longer in use" would be untrue.
            if seen and seen.undone_at and seen.model != (standing and standing.model):
                return seen
            raise Outdated("The model in use has changed since you looked. Nothing was undone.")
        if standing is None:
            raise InputError("There is no activation to undo. The installed model is in use.")
        standing.undone_at, standing.undone_by = clinic.now(), actor.name
        audit.record(
            clinic, session, actor, "undid an activation", f"{standing.model}, back to {standing.replaced}"
        )
        return standing


def _mismatch(session: Session, current: Assessor) -> list[str]:
    """A command with other options than the server's would set the candidate against the wrong rival."""
    last = session.scalar(select(StoredAssessment).order_by(StoredAssessment.id.desc()).limit(1))
    if last is None:
        return []
    pairs = [
        (last.knowledge_version, current.knowledge.version),
        (last.diagnosis_model, current.diagnosis.name),
    ]
    if not active(session):
        # After an undo the latest visit may be a candidate's. What that replaced is the installed model.
        undone = select(Activation.replaced).order_by(Activation.undone_at.desc(), Activation.id).limit(1)
        was_candidate = session.get(Candidate, last.triage_model)
        pairs.append(((was_candidate and session.scalar(undone)) or last.triage_model, current.triage.name))
    return [
        f"The clinic last worked with {used}, but this comparison uses {ours}. Use the server's own "
        "knowledge and models or, if they have just changed, wait for the next visit."
        for used, ours in pairs
        if used != ours
    ]

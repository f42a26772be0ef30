"""Trains a candidate triage model on closed visits."""

from eyedesk.answers.training import LEAST_PATIENTS
from eyedesk.assessment import Assessor
from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.learning import activation, cases
from eyedesk.clinic.learning.comparison import Comparison, too_few
from eyedesk.clinic.storage import archive
from eyedesk.clinic.storage.database import hold
from eyedesk.clinic.storage.tables import Candidate
from eyedesk.errors import InputError
from eyedesk.models.folder import Model
from eyedesk.models.training import Progress, no_progress


def retrain(
    clinic: Clinic,
    actor: Actor,
    installed: Assessor,
    *,
    simulated: int | None = None,
    seed: int = 0,
    ecode: int = 1,
    progress: Progress = no_progress,
) -> Comparison:
    """Train on the visits that are not held out and on `simulated` patients. Nothing is activated."""
    from eyedesk.assessment.harness import Harness
    from eyedesk.triage.training import train

    actor.require(Permission.SEE_PATIENTS)
    actor.require(Permission.CHOOSE_MODEL)
    with clinic.database.reading(snapshot=True) as session:
        current = activation.current_assessor(session, installed)
        own, shortage = (
            cases.to_learn_from(session, current, ecode),
            too_few(cases.held_out(session, current)),
        )
    if (patients := len(set(own.patients))) < LEAST_PATIENTS:
        shortage = f"Training needs closed visits of {LEAST_PATIENTS} patients, and there are {patients}."
    if shortage:
        raise InputError(shortage)
    model = train(
        own,
        harness=Harness.of(current),
        simulated=simulated,
        seed=seed,
        ecode=ecode,
        progress=progress,
        under_triage_cost=current.triage.card.settings["under_triage_cost"],
    ).model
    add_candidate(clinic, actor, model)
    return activation.review(clinic, actor, installed, model.name)


def add_candidate(clinic: Clinic, actor: Actor, model: Model) -> None:
    """The model must not have been trained on a held-out patient."""
    actor.require(Permission.CHOOSE_MODEL)
    with clinic.database.writing() as session:
        hold(session, "models")
        archive.keep_model(session, model.name, archive.pack_model(model), clinic.now())
        session.merge(Candidate(name=model.name, trained_at=clinic.now(), origin=str(model.card.origin)))
        audit.record(clinic, session, actor, "trained a candidate", f"{model.name}, on {model.card.origin}")

"""Trains a triage or diagnosis candidate for a clinic, and puts it through the gate."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy.orm import Session

from eyedesk.answers.cases import Cases
from eyedesk.answers.training import LEAST_PATIENTS
from eyedesk.assessment import Assessor
from eyedesk.assessment.harness import Harness
from eyedesk.clinic import audit
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.models import activation, cases
from eyedesk.clinic.models.gate import MEASURES, Review, too_few
from eyedesk.clinic.storage import archive
from eyedesk.errors import InputError
from eyedesk.jobs import get_job
from eyedesk.models.job import Trained

if TYPE_CHECKING:
    from eyedesk.models.report import Report


def retrain(
    clinic: Clinic, actor: Actor, installed: Assessor, job: str, table: Path | None = None, **options: Any
) -> tuple[Trained, Review]:
    """Train on a table or, with none, on the closed visits that are not held out. Nothing is activated.

    `options` are those of the job's `train`.
    """
    actor.require(Permission.SEE_PATIENTS)
    actor.require(Permission.CHOOSE_MODEL)
    label: cases.Label = (
        "condition" if job == "diagnosis" else "ecode_2" if options.get("ecode") == 2 else "ecode_1"
    )
    with clinic.database.reading(snapshot=True) as session:
        current = activation.current_assessor(session, installed)
        own = table or _closed_visits(session, current, label)
    cost = getattr(current, job).card.settings["under_triage_cost"]
    trained = get_job(job, Harness.of(current)).train(own, under_triage_cost=cost, **options)
    model, packed = trained.model, archive.pack_model(trained.model)
    with clinic.database.writing() as session:
        activation.add_candidate(clinic, session, model, packed, retrained=table is None)
        audit.record(clinic, session, actor, "trained a candidate", f"{model.name}, on {model.card.origin}")
    review = activation.review(clinic, actor, installed, model.name)
    return replace(trained, report=_with_review(trained.report, review)), review


def _closed_visits(session: Session, current: Assessor, label: cases.Label) -> Cases:
    own = cases.to_learn_from(session, current, label)
    if (patients := len(set(own.patients))) < LEAST_PATIENTS:
        raise InputError(
            f"Training needs closed visits of {LEAST_PATIENTS} patients, and there are {patients}."
        )
    if shortage := too_few(cases.held_out(session, current)):
        raise InputError(shortage)
    return own


def _with_review(report: "Report", review: Review) -> "Report":
    """Put the gate's verdict, and the counts behind it, ahead of a candidate's own scores."""
    from eyedesk.models.report import Section, Table

    tables = [
        Table(
            trial.title,
            ("Cases", "Model in use", "Candidate"),
            [
                (MEASURES[name], f"{count:,}", f"{trial.candidate[name]:,}")
                for name, count in trial.current.items()
            ],
        )
        for trial in review.trials
    ]
    dated = f"This is how it compared with {review.current} when it was trained. Activation compares again."
    report = replace(
        report, sections=[Section("Against the model in use", [dated, *tables]), *report.sections]
    )
    if not review.objections:
        return report
    bar = " ".join(["This candidate was barred from use.", *review.objections])
    others = [warning for warning in report.warnings if warning not in bar]
    return replace(report, title=f"A barred {review.job} model", warnings=[bar, *others])

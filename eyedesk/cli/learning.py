"""`eyedesk retrain`, `models` and `explain`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from eyedesk.cli.clinic import WHERE, open_clinic
from eyedesk.cli.options import (
    FOLDER,
    NEW_FOLDER,
    ecode_option,
    note,
    progress_bars,
    seed_option,
    with_assessor,
)
from eyedesk.cli.train import MOST_SIMULATED
from eyedesk.errors import InputError

if TYPE_CHECKING:
    from eyedesk.assessment import Assessor
    from eyedesk.clinic.models.gate import Review

_EPILOG = f"Give the same knowledge and models as the server has. {WHERE}"


@click.command(epilog=_EPILOG)
@click.argument("job", type=click.Choice(["triage", "diagnosis"]), default="triage")
@click.option(
    "--simulated",
    type=click.IntRange(0, MOST_SIMULATED),
    metavar="N",
    help="Simulated patients to add to the visits.  [default: as many as the bundled model had]",
)
@seed_option
@ecode_option("I")
@with_assessor
def retrain(assessor: "Assessor", job: str, ecode: int, **options: Any) -> None:
    """Train a candidate on closed visits, and compare it with the model in use. The default job is triage."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.models import retraining

    if job == "triage":
        options["ecode"] = ecode
    elif ecode == 2:
        raise click.UsageError("--ecode is for triage; diagnosis learns each visit's condition")
    with progress_bars() as progress:
        _, review = retraining.retrain(
            open_clinic(), COMMAND_LINE, assessor, job, progress=progress, **options
        )
    _show(review)


@click.group()
def models() -> None:
    """Choose the models that the clinic's server uses, for any job. The server needs no restart."""


@models.command("list", epilog=_EPILOG)
@with_assessor
def list_models(assessor: "Assessor") -> None:
    """Show the models in use, and the candidates with whatever barred them."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.models import activation

    histories = activation.history(open_clinic(), COMMAND_LINE)
    for job, history in histories.items():
        served = [used.activation.candidate for used in history.in_use if not used.objection]
        for model in served:
            click.echo(f"In use: {model.name}{f' for {model.subject}' if model.subject else ''}")
        if not served and job in assessor.models:
            click.echo(f"In use: {assessor.models[job]} (installed)")
        for used in history.in_use:
            if used.objection:
                click.echo(f"  {used.activation.model} is activated, but not served. {used.objection}")
    for candidate in (each for history in histories.values() for each in history.candidates):
        click.echo(
            f"{candidate.name}  trained {candidate.trained_at:%Y-%m-%d %H:%M} UTC on {candidate.origin}"
        )
        if candidate.objections:
            click.echo(f"  Barred when last reviewed. {candidate.objections}")
        elif candidate.objections is None:
            click.echo(f"  To see whether it is barred: eyedesk models compare {candidate.name}")


@models.command(epilog=_EPILOG)
@click.argument("name")
@with_assessor
def compare(assessor: "Assessor", name: str) -> None:
    """Say whether a candidate may be activated, and how it compares with the model in use."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.models import activation

    _show(activation.review(open_clinic(), COMMAND_LINE, assessor, name))


@models.command(epilog=_EPILOG)
@click.argument("name")
@with_assessor
def activate(assessor: "Assessor", name: str) -> None:
    """Put a candidate to use, unless it failed its held-out test or misses more emergencies."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.models import activation

    _show_activated(activation.activate(open_clinic(), COMMAND_LINE, assessor, name))


@models.command(epilog=_EPILOG)
@click.argument("folder", type=FOLDER)
@with_assessor
def use(assessor: "Assessor", folder: Path) -> None:
    """Add the model in FOLDER to the candidates, and activate it."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.models import adopt
    from eyedesk.models.folder import load_model, read_card

    model = load_model(folder, read_card(folder).job)
    _show_activated(adopt(open_clinic(), COMMAND_LINE, model, installed=assessor))


@models.command(epilog=WHERE)
@click.argument("name", default="triage", metavar="[NAME|JOB]")
def undo(name: str) -> None:
    """Go back from a model in use to the one before it. With no argument, that is triage's."""
    _undo(name, all_the_way=False)


@models.command(epilog=WHERE)
@click.argument("name", metavar="NAME|JOB")
def withdraw(name: str) -> None:
    """Go back from a model in use to the installed one or, for a tool, to none."""
    _undo(name, all_the_way=True)


def _undo(name: str, *, all_the_way: bool) -> None:
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.models import activation
    from eyedesk.jobs import JOBS

    clinic = open_clinic()
    if name in JOBS:
        with clinic.database.reading() as session:
            names = list(activation.activated(session, name).values())
        if not names:
            raise InputError(f"There is no activation to undo for {name}.")
        if len(names) > 1:
            raise InputError(f"Several {name} models are in use. Name one of {', '.join(names)}.")
        name = names[0]
    if (before := activation.undo(clinic, COMMAND_LINE, name, all_the_way=all_the_way)) is None:
        raise InputError(f"{name} is not in use.")
    click.echo(f"Went back from {name} to {before}." if before else f"{name} is no longer in use.")


@click.command(epilog=WHERE)
@click.argument("visit", type=click.IntRange(1))
@click.option(
    "--save", type=NEW_FOLDER, help="Keep each assessment's knowledge and models in this new folder."
)
def explain(visit: int, save: Path | None) -> None:
    """Repeat a VISIT's assessments with the knowledge and models of their day."""
    from tempfile import TemporaryDirectory

    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.visits.explanation import replay

    if save and save.exists():
        raise InputError(f"{save} already exists; choose another name")
    with nullcontext(save) if save else TemporaryDirectory(prefix="eyedesk-") as folder:
        for each in replay(open_clinic(), COMMAND_LINE, visit, Path(folder)):
            stored, result = each.stored, each.result
            lines = [
                f"Models {' and '.join(result.models.values())}; knowledge {result.knowledge_version}",
                f"Recommended {result.level}, decided by {result.decided_by.replace('_', ' ')}",
                *(f"Flag {flag.id} ({flag.level}): {flag.rule}" for flag in result.flags),
                f"Weighed most: {'; '.join(map(str, result.weighed_most)) or 'nothing'}",
                f"Level given: {stored.level} ({stored.basis.replace('_', ' ')}) {stored.reason}".strip(),
                "This matches the record."
                if each.agrees
                else f"This DIFFERS from the record, which says {stored.recommended}.",
                *([f"Saved in {each.folder}"] if save else []),
            ]
            click.echo("\n  ".join([f"Assessed {stored.at:%Y-%m-%d %H:%M} UTC by {stored.by}", *lines]))


def _show(review: "Review") -> None:
    from eyedesk.clinic.models.gate import MEASURES

    click.echo(f"Candidate: {review.candidate}\nCurrent:   {review.current or 'none'}")
    for trial in review.trials:
        click.echo(f"\n{trial.title:<60}{'current':>8}{'candidate':>11}")
        for measure, old in trial.current.items():
            worse = "  worse" * (measure in trial.failures)
            click.echo(f"  {MEASURES[measure]:<58}{old:>8,}{trial.candidate[measure]:>11,}{worse}")
    if review.objections:
        click.echo("\n".join(["\nIt cannot be activated.", *review.objections]))
    else:
        gate = " It misses no more emergencies." if review.trials else ""
        click.echo("\n".join([f"\nIt passed its held-out test.{gate}", *review.cautions]))
        click.echo(f"To use it: eyedesk models activate {review.candidate}")


def _show_activated(review: "Review") -> None:
    for caution in review.cautions:
        note(f"Caution: {caution}")
    click.echo(f"{review.candidate} is now in use. To go back: eyedesk models undo {review.candidate}")


COMMANDS = (retrain, models, explain)

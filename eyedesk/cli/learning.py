"""`eyedesk retrain`, `models` and `explain`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eyedesk.cli.clinic import WHERE, open_clinic
from eyedesk.cli.options import FOLDER, NEW_FOLDER, ecode_option, progress_bars, seed_option, with_assessor
from eyedesk.cli.train import MOST_SIMULATED
from eyedesk.errors import InputError

if TYPE_CHECKING:
    from eyedesk.assessment import Assessor
    from eyedesk.clinic.learning.comparison import Comparison

_EPILOG = f"Give the same knowledge and models as the server has. {WHERE}"


@click.command(epilog=_EPILOG)
@click.option(
    "--simulated",
    type=click.IntRange(0, MOST_SIMULATED),
    metavar="N",
    help="Simulated patients to add to the visits.  [default: as many as the bundled model had]",
)
@seed_option
@ecode_option("I")
@with_assessor
def retrain(assessor: "Assessor", simulated: int | None, seed: int, ecode: int) -> None:
    """Train a candidate triage model on closed visits, and compare it with the current one."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.learning import retraining

    with progress_bars() as progress:
        comparison = retraining.retrain(
            open_clinic(),
            COMMAND_LINE,
            assessor,
            simulated=simulated,
            seed=seed,
            ecode=ecode,
            progress=progress,
        )
    _show(comparison)


@click.group()
def models() -> None:
    """Choose the models that the clinic's server uses."""


@models.command("list", epilog=_EPILOG)
@with_assessor
def list_models(assessor: "Assessor") -> None:
    """Show the models in use, and the candidates with whatever barred them."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.learning import activation
    from eyedesk.clinic.trainings import tool_models

    clinic = open_clinic()
    history = activation.history(clinic, COMMAND_LINE)
    click.echo(f"In use: {history.active.model if history.active else f'{assessor.triage.name} (installed)'}")
    for used in tool_models.in_use(clinic):
        click.echo(f"In use: {used.model}{f' for {used.subject}' if used.subject else ''}")
    for candidate in history.candidates:
        click.echo(
            f"{candidate.name}  trained {candidate.trained_at:%Y-%m-%d %H:%M} UTC on {candidate.origin}"
        )
        if candidate.objections:
            click.echo(f"  Barred when last compared. {candidate.objections}")
        elif candidate.objections is None:
            click.echo(f"  To see whether it is barred: eyedesk models compare {candidate.name}")


@models.command(epilog=_EPILOG)
@click.argument("name")
@with_assessor
def compare(assessor: "Assessor", name: str) -> None:
    """Compare a candidate with the model now in use."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.learning import activation

    _show(activation.review(open_clinic(), COMMAND_LINE, assessor, name))


@models.command(epilog=_EPILOG)
@click.argument("name")
@with_assessor
def activate(assessor: "Assessor", name: str) -> None:
    """Put a candidate to use, unless it misses more emergencies. The server needs no restart."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.learning import activation

    comparison = activation.activate(open_clinic(), COMMAND_LINE, assessor, name)
    click.echo(f"{comparison.candidate} is now in use. To go back: eyedesk models undo")


@models.command(epilog=WHERE)
def undo() -> None:
    """Go back to the model that was in use before the last activation."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.learning import activation

    undone = activation.undo(open_clinic(), COMMAND_LINE)
    click.echo(f"Went back from {undone.model} to {undone.replaced}.")


@models.command(epilog=WHERE)
@click.argument("folder", type=FOLDER)
def use(folder: Path) -> None:
    """Give the staff's pages and the API a retreatment, lens or acuity model. The server needs no restart."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.trainings import adopt
    from eyedesk.models.folder import load_model, read_card

    model = load_model(folder, read_card(folder).job)
    adopt(open_clinic(), COMMAND_LINE, model)
    click.echo(f"{model.name} is now in use. To stop: eyedesk models withdraw {model.name}")


@models.command(epilog=WHERE)
@click.argument("name")
def withdraw(name: str) -> None:
    """Stop using a retreatment, lens or acuity model."""
    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.trainings import tool_models

    if not tool_models.withdraw(open_clinic(), COMMAND_LINE, name):
        raise InputError(f"{name} is not in use.")
    click.echo(f"{name} is no longer in use.")


@click.command(epilog=WHERE)
@click.argument("visit", type=click.IntRange(1))
@click.option(
    "--save", type=NEW_FOLDER, help="Keep each assessment's knowledge and models in this new folder."
)
def explain(visit: int, save: Path | None) -> None:
    """Repeat a VISIT's assessments with the knowledge and models of their day."""
    from tempfile import TemporaryDirectory

    from eyedesk.clinic.access.roles import COMMAND_LINE
    from eyedesk.clinic.learning.explanation import replay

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


def _show(comparison: "Comparison") -> None:
    from eyedesk.clinic.learning.comparison import MEASURES

    click.echo(f"Candidate: {comparison.candidate}\nCurrent:   {comparison.current}")
    for trial in comparison.trials:
        title = f"{trial.cases.capitalize()} ({trial.size:,}; {trial.emergencies:,} red): {trial.judged_by}"
        click.echo(f"\n{title:<60}{'current':>8}{'candidate':>11}")
        for measure, label in MEASURES.items():
            old, new = getattr(trial.current, measure), getattr(trial.candidate, measure)
            click.echo(f"  {label:<58}{old:>8,}{new:>11,}{'  worse' * (measure in trial.failures)}")
    if comparison.objections:
        click.echo("\n".join(["\nIt cannot be activated.", *comparison.objections]))
    else:
        click.echo("\n".join(["\nIt misses no more emergencies.", *comparison.cautions]))
        click.echo(f"To use it: eyedesk models activate {comparison.candidate}")


COMMANDS = (retrain, models, explain)

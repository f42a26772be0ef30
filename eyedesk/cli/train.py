"""`eyedesk train`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from eyedesk import extras
from eyedesk.cli.mapping import mapping_option
from eyedesk.cli.options import (
    FILE,
    FOLDER,
    ecode_option,
    knowledge_option,
    note,
)
from eyedesk.cli.reporting import trains

if TYPE_CHECKING:
    from eyedesk.answers.cases import JobName
    from eyedesk.models.job import Progress, Trained

MOST_SIMULATED = 1_000_000


@click.group()
def train() -> None:
    """Train a model, and score it on held-out patients."""


def _training_options(command: Callable[..., "Trained"]) -> Callable[..., "Trained"]:
    options = [
        click.argument("file", type=FILE, required=False),
        click.option("--with-simulated", is_flag=True, help="Add the simulated cohort to FILE's rows."),
        click.option(
            "--simulated",
            type=click.IntRange(100, MOST_SIMULATED),
            metavar="N",
            help="Use this many simulated patients, beside FILE's rows if it is given.",
        ),
        click.option(
            "--under-triage-cost",
            type=click.FloatRange(1, 100),
            help="How many times worse a level too low is than a level too high.",
        ),
        mapping_option,
        knowledge_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@train.command()
@trains("triage")
@_training_options
@ecode_option("I")
@click.option(
    "--diagnosis-model",
    type=FOLDER,
    envvar="EYEDESK_DIAGNOSIS_MODEL",
    help="The diagnosis model that it will run beside, if not the bundled one.",
)
@click.option("--smote/--no-smote", default=True, help="Balance each training fold (the default).")
def triage(**options: Any) -> "Trained":
    """Train the triage ensemble. FILE has answers and a column `urgency` or `condition`.

    With no FILE and no options, this rebuilds the bundled model.
    """
    return _train("triage", **options)


@train.command()
@trains("diagnosis")
@_training_options
def diagnosis(**options: Any) -> "Trained":
    """Train the diagnosis network. FILE has answers and a column `condition`.

    With no FILE and no options, this rebuilds the bundled model.
    """
    return _train("diagnosis", **options)


def _train(
    job: "JobName",
    *,
    file: Path | None,
    mapping: Path | None,
    progress: "Progress",
    with_simulated: bool,
    simulated: int | None,
    knowledge: Path | None,
    diagnosis_model: Path | None = None,
    **options: Any,
) -> "Trained":
    from eyedesk.answers.cases import read_cases
    from eyedesk.assessment.harness import Harness
    from eyedesk.jobs import get_job
    from eyedesk.knowledge import load_knowledge

    if mapping and not file:
        raise click.UsageError("--mapping is for a FILE")
    extras.require("train")
    harness = Harness(load_knowledge(knowledge), diagnosis_model=diagnosis_model)
    # Read here, so that what is left out is told before the training and not after it.
    own = read_cases(file, harness.knowledge, job, options.get("ecode", 1), note, mapping) if file else None
    if file and not with_simulated:
        simulated = simulated or 0
    given = {name: value for name, value in options.items() if value is not None}
    return get_job(job, harness).train(own, simulated=simulated, progress=progress, **given)

"""`eyedesk evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from eyedesk.cli.mapping import mapping_option
from eyedesk.cli.options import FILE, ecode_option, note, progress_bars, seed_option, with_any_assessor
from eyedesk.cli.reporting import reports
from eyedesk.cli.train import MOST_SIMULATED

if TYPE_CHECKING:
    from eyedesk.answers.cases import Cases, JobName
    from eyedesk.assessment import Assessor
    from eyedesk.models.report import Report

simulated_option = click.option(
    "--simulated",
    type=click.IntRange(1, MOST_SIMULATED),
    metavar="N",
    help="In place of FILE, use this many simulated patients that no training has seen.",
)


@click.group()
def evaluate() -> None:
    """Measure a model on patients whose outcome is known."""


@evaluate.command()
@click.argument("file", type=FILE, required=False)
@mapping_option
@simulated_option
@ecode_option("II")
@click.option(
    "--folds",
    type=click.IntRange(2, 50),
    metavar="K",
    help="Cross-validate: score each of K folds with a network trained on the others alone.",
)
@seed_option
@with_any_assessor
@reports
def triage(
    file: Path | None,
    mapping: Path | None,
    simulated: int | None,
    ecode: int,
    folds: int | None,
    seed: int,
    assessor: "Assessor",
) -> "Report":
    """Score the flags alone, the network alone and both.

    FILE has answers and a column `urgency` or `condition`. Rows that share a `patient` are one patient's.
    """
    return _evaluate(
        "triage",
        assessor,
        _cases(assessor, "triage", file, mapping, simulated, seed, ecode),
        ecode=ecode,
        folds=folds,
        seed=seed,
    )


@evaluate.command()
@click.argument("file", type=FILE, required=False)
@mapping_option
@simulated_option
@seed_option
@with_any_assessor
@reports
def diagnosis(
    file: Path | None, mapping: Path | None, simulated: int | None, seed: int, assessor: "Assessor"
) -> "Report":
    """Score the first diagnosis and the first three.

    FILE has answers and a column `condition`. Rows whose condition is `other` are left out.
    """
    return _evaluate("diagnosis", assessor, _cases(assessor, "diagnosis", file, mapping, simulated, seed))


def _evaluate(job: "JobName", assessor: "Assessor", cases: "Cases", **options: Any) -> "Report":
    from eyedesk.assessment.harness import Harness
    from eyedesk.jobs import get_job

    model = getattr(assessor, job).model
    with progress_bars() as progress:
        return get_job(job, Harness.of(assessor)).evaluate(cases, model, progress=progress, **options)


def _cases(
    assessor: "Assessor",
    job: "JobName",
    file: Path | None,
    mapping: Path | None,
    simulated: int | None,
    seed: int,
    ecode: int = 2,
) -> "Cases":
    from eyedesk.answers.cases import read_cases
    from eyedesk.answers.scoring import unseen_patients

    if file and not simulated:
        return read_cases(file, assessor.knowledge, job, ecode, note, mapping)
    if simulated and not file and not mapping:
        return unseen_patients(assessor.knowledge, job, simulated, seed, ecode)
    raise click.UsageError("give either FILE or --simulated N; --mapping is for a FILE")

"""`eyedesk triage` and `eyedesk diagnose`: a table in, a table out."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from eyedesk.cli.mapping import mapping_option
from eyedesk.cli.options import FILE, note, with_assessor
from eyedesk.cli.rows import counting_rows, output_option

if TYPE_CHECKING:
    from eyedesk.assessment import Assessor


@click.command()
@click.argument("file", type=FILE)
@output_option
@mapping_option
@with_assessor
def triage(file: Path, output: Path, mapping: Path | None, assessor: "Assessor") -> None:
    """Give each row of a CSV or Excel file a level, with its reasons.

    Columns are answer ids, several values are joined by |, and an empty cell is unknown. A column
    `complaint` may hold the patient's words. A row that cannot be read gets its error in place of a level,
    and the exit status is then 1.
    """
    _run("triage", file, output, mapping, assessor)


@click.command()
@click.argument("file", type=FILE)
@output_option
@mapping_option
@with_assessor
def diagnose(file: Path, output: Path, mapping: Path | None, assessor: "Assessor") -> None:
    """Give each row of a CSV or Excel file its three likeliest conditions.

    The file is as for `eyedesk triage`.
    """
    _run("diagnosis", file, output, mapping, assessor)


def _run(
    job: Literal["triage", "diagnosis"], file: Path, output: Path, mapping: Path | None, assessor: "Assessor"
) -> None:
    from eyedesk.assessment.batch import assess_file

    with counting_rows(file) as tally:
        levels = assess_file(assessor, job, file, output, note=note, tally=tally, mapping=mapping)
        note(f"Wrote {output}: {', '.join(f'{count:,} {level}' for level, count in levels.items())}.")
        note(f"Models: {', '.join(assessor.models.values())}. Not clinically validated.")

"""What the commands that turn a table into a table share: the output, progress, and the exit status."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from eyedesk.cli.options import NEW_FILE, QUIET_SECONDS, note
from eyedesk.tabular.batch import ERROR, Tally

output_option = click.option(
    "--output", "-o", type=NEW_FILE, required=True, help="A .csv or .xlsx file to write."
)


@contextmanager
def counting_rows(source: Path | None) -> Iterator[Tally]:
    """Show progress, and exit with 1 if any row failed."""
    shown = time.monotonic()

    def progress(rows: int) -> None:
        nonlocal shown
        if time.monotonic() - shown > QUIET_SECONDS:
            shown = time.monotonic()
            note(f"{rows:,} rows so far")

    yield (tally := Tally(progress))
    if tally.failed:
        for problem in tally.first_problems:
            note(f"Error: {source}, {problem}" if source else f"Error: {problem}")
        note(f"{tally.failed:,} of {tally.rows:,} rows were NOT assessed; see the column '{ERROR}'.")
        sys.exit(1)

"""`eyedesk rules`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from eyedesk.cli import rule_files, rules_learn
from eyedesk.cli.options import NEW_FILE, note, with_assessor

if TYPE_CHECKING:
    from eyedesk.answers.cases import JobName
    from eyedesk.assessment import Assessor


@click.group()
def rules() -> None:
    """Export, learn, check and run if-then rules."""


@rules.command()
@click.argument("job", type=click.Choice(["triage", "diagnosis"]))
@click.option(
    "--format",
    default="text",
    show_default=True,
    help="One of text, markdown, csv, json, dmn, jsonlogic, jdm and svg.",
)
@click.option("--output", "-o", type=NEW_FILE, help="The file to write; without it, the rules are printed.")
@with_assessor
def export(job: "JobName", format: str, output: Path | None, assessor: "Assessor") -> None:
    """Write the triage or diagnosis rules, for people to read or for another engine to run."""
    from eyedesk.assessment.rule_sets import readable_names, rule_set
    from eyedesk.rules import export
    from eyedesk.tabular.writing import replacing

    chosen = rule_set(assessor, job)
    text = export(chosen, format.lower(), readable_names(assessor.knowledge))
    if output is None:
        click.echo(text, nl=False)
        return
    with replacing(output) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
    note(f"Wrote {len(chosen.rules)} rules to {output}.")


rules.add_command(rules_learn.learn)
rules.add_command(rule_files.check)
rules.add_command(rule_files.run)

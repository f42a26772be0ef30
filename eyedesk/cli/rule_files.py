"""Commands for any rule file: check it, and run it on a table."""

import json
from pathlib import Path

import click

from eyedesk.cli.options import note
from eyedesk.cli.rows import counting_rows, output_option

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("rule_file", type=_FILE)
@click.option("--overlaps", is_flag=True, help="Also list the rules whose order settles a disagreement.")
def check(rule_file: Path, overlaps: bool) -> None:
    """Look for shadowed or conflicting rules and a missing default. Exits with 1 if there are any."""
    from eyedesk import rules

    rule_set = rules.load(rule_file)
    findings = rules.check(rule_set)
    for finding in findings:
        if finding.is_fault or overlaps:
            click.echo(f"{rule_file}: {finding.message}")
            if finding.example is not None:
                click.echo(f"  for example: {json.dumps(finding.example, ensure_ascii=False)}")
    faults = sum(finding.is_fault for finding in findings)
    hint = " (--overlaps lists them)" if len(findings) > faults and not overlaps else ""
    click.echo(f"Rules: {len(rule_set.rules)}. Faults: {faults}. Overlaps: {len(findings) - faults}{hint}.")
    if faults:
        click.get_current_context().exit(1)


@click.command()
@click.argument("rule_file", type=_FILE)
@click.argument("table", type=_FILE)
@output_option
def run(rule_file: Path, table: Path, output: Path) -> None:
    """Apply a rule file to a CSV or Excel table, and write each row's outcome and the rule that fired."""
    from eyedesk.rules import load
    from eyedesk.rules.batch import run_table
    from eyedesk.tabular.writing import protect_inputs

    protect_inputs(output, rule_file, table)
    with counting_rows(table) as tally:
        summary = run_table(load(rule_file), table, output, tally)
        if summary.absent:
            note(f"No column, so unknown in every row: {', '.join(summary.absent)}")
        if summary.unanswered:
            note(f"Rows that answer nothing the rules test: {summary.unanswered:,}")
        if summary.repeated_ids:
            note(summary.repeated_ids)
        note(f"Rows decided: {tally.rows - tally.failed:,}. Written to {output}.")

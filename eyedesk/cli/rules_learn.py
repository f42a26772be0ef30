"""The command that learns rules from any labelled table."""

from pathlib import Path

import click

from eyedesk.cli.options import FILE, NEW_FILE, note, seed_option
from eyedesk.errors import InputError


@click.command()
@click.argument("table", type=FILE)
@click.option("--target", required=True, metavar="COLUMN", help="The column to predict.")
@click.option(
    "--max-rules", type=click.IntRange(2, 500), default=12, show_default=True, help="Counting the default."
)
@click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out. May be repeated.")
@click.option("--category", multiple=True, metavar="COLUMN", help="Take numbers as codes. May be repeated.")
@seed_option
@click.option("--output", "-o", type=NEW_FILE, help="Also write the rules to this file.")
@click.option(
    "--format",
    "format_name",
    metavar="FORMAT",
    help="Any export format, such as json or dmn. By default the output's suffix decides.",
)
def learn(
    table: Path,
    target: str,
    max_rules: int,
    ignore: tuple[str, ...],
    category: tuple[str, ...],
    seed: int,
    output: Path | None,
    format_name: str | None,
) -> None:
    """Learn a few if-then rules from a CSV or Excel table, and measure them on held-out rows."""
    from eyedesk.rules import export
    from eyedesk.rules.extraction.learning import learn_rules
    from eyedesk.tabular.writing import protect_inputs, replacing

    format_name = _format(format_name, output)
    protect_inputs(output, table)
    rule_set, warnings = learn_rules(
        table, target, max_rules=max_rules, ignore=ignore, categories=category, seed=seed
    )
    click.echo(export(rule_set, "text" if output else format_name), nl=False)
    for warning in warnings:
        note(warning)
    if output:
        with replacing(output) as draft:
            draft.write_text(export(rule_set, format_name), encoding="utf-8", newline="")
        note(f"Written to {output}.")


def _format(chosen: str | None, output: Path | None) -> str:
    """Settled before learning, so that a slip costs no wait."""
    from eyedesk.rules import FORMATS

    if chosen is None and output:
        fitting = [name for name in FORMATS if output.name.lower().endswith(FORMATS[name].suffix)]
        chosen = max(fitting, key=lambda name: len(FORMATS[name].suffix), default="")
    if chosen is not None and chosen not in FORMATS:
        raise InputError(f"give --format as one of: {', '.join(FORMATS)}")
    return chosen or "text"

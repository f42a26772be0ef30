"""`eyedesk mapping`, and the option that uses its file."""

from pathlib import Path

import click

from eyedesk.cli.options import FILE, NEW_FILE, knowledge_option, note

mapping_option = click.option(
    "--mapping", type=FILE, help="What FILE's own headings and words mean; `eyedesk mapping` drafts it."
)


@click.command()
@click.argument("file", type=FILE)
@click.option("--output", "-o", type=NEW_FILE, default="mapping.yaml", show_default=True)
@knowledge_option
def mapping(file: Path, output: Path, knowledge: Path | None) -> None:
    """Draft a file that maps a clinic's own table to eyedesk's words.

    What is not certain is left for you to fill in. If the output exists, its entries are kept.
    """
    from eyedesk.answers.mapping import load_mapping
    from eyedesk.answers.mapping_draft import draft_mapping
    from eyedesk.cli.reporting import check_output
    from eyedesk.knowledge import load_knowledge
    from eyedesk.tabular.writing import replacing

    check_output(output, file, (".yaml", ".yml"))
    known = load_knowledge(knowledge)
    draft = draft_mapping(file, known, load_mapping(output, known) if output.exists() else None)
    with replacing(output) as written:
        written.write_text(str(draft), encoding="utf-8")
    note(f"Wrote {output}. Check it, and then use it with --mapping {output}")
    if left := draft.left_open:
        note(
            f"First fill in the lines marked FILL IN: {', '.join(f'{n} under {s}' for s, n in left.items())}."
        )

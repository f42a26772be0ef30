"""`eyedesk knowledge`."""

import shutil
from pathlib import Path

import click

from eyedesk.cli.options import FOLDER, NEW_FOLDER
from eyedesk.errors import InputError


@click.group()
def knowledge() -> None:
    """Copy, check and print the questions, flags, advice and conditions."""


@knowledge.command()
@click.argument("folder", type=NEW_FOLDER)
def copy(folder: Path) -> None:
    """Put a copy of the bundled knowledge in a new FOLDER, to edit."""
    from eyedesk.knowledge.loader import BUNDLED

    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty; choose a new folder")
    try:
        shutil.copytree(BUNDLED, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    click.echo(f"Edit the files in {folder}, check them with `eyedesk knowledge check {folder}`,")
    click.echo(f"and use them with --knowledge {folder}")


@knowledge.command()
@click.argument("folder", type=FOLDER)
def check(folder: Path) -> None:
    """Report mistakes in FOLDER by file and entry, and what the models lack for it."""
    from eyedesk.answers.cohort.histories import read_histories
    from eyedesk.assessment import Assessor
    from eyedesk.web.language import languages

    assessor = Assessor.from_environment(knowledge=folder)
    known = assessor.knowledge
    read_histories(known)
    counts = f"{len(known.questions)} questions, {len(known.flags)} flags, {len(known.conditions)} conditions"
    counts += f", {len(languages(known))} languages"
    click.echo(f"No mistakes found: {counts}. Version {known.version}.")
    for caution in assessor.cautions:
        click.echo(f"Caution: {caution}")


@knowledge.command()
@click.argument("folder", type=FOLDER, required=False, envvar="EYEDESK_KNOWLEDGE")
def reference(folder: Path | None) -> None:
    """Print the answers, flags and conditions as Markdown tables."""
    from eyedesk.knowledge import load_knowledge
    from eyedesk.knowledge.reference import reference_page

    click.echo(reference_page(load_knowledge(folder)), nl=False)

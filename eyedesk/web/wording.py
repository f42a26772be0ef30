"""Lists the English that needs translating, and keeps .po files in step with it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from eyedesk.assessment.interviewing.phrases import PHRASES
from eyedesk.errors import InputError
from eyedesk.knowledge import load_knowledge
from eyedesk.web.language import locale_of, page_translations, read_catalog

_SOURCES = (("**.py", "python"), ("**.html", "jinja2.ext:babel_extract"))


def page_wording() -> Iterator[str]:
    """Every text marked with `_()` in this package's code and templates, and the interview's own."""
    yield from PHRASES
    options = {"**.html": {"silent": "false", "newstyle_gettext": "true"}}
    for _file, _line, text, *_ in extract_from_dir(Path(__file__).parent, _SOURCES, options):
        yield str(text)


def update_translations(path: Path, wording: Iterable[str]) -> list[str]:
    """Give a .po file, new or old, exactly these entries, and return those that have no translation yet."""
    template = Catalog(project="eyedesk", version="")
    for text in wording:
        template.add(text)
    header = "# A translation of eyedesk. docs/patient-form.md explains this file."
    catalog = read_catalog(path) if path.exists() else Catalog(path.stem, header_comment=header, fuzzy=False)
    # A near match is no translation: "Do not rinse" is very like "Rinse".
    catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=110, no_location=True, ignore_obsolete=True)
    return [str(message.id) for message in catalog if message.id and (message.fuzzy or not message.string)]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("language")
def translate(folder: Path, language: str) -> None:
    """Start or update a knowledge FOLDER's translation into LANGUAGE, and list what it lacks."""
    try:
        path = folder / "translations" / f"{locale_of(language)}.po"
        # The pages' own wording goes in the clinic's file too, unless eyedesk comes with it.
        bundled = page_translations(path.stem)
        pages = [text for text in page_wording() if text not in bundled]
        missing = update_translations(path, [*load_knowledge(folder).wording(), *pages])
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo("\n".join([*missing, f"{path}: {len(missing)} to translate"]))


if __name__ == "__main__":
    translate()

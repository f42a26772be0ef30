"""The lenses that a clinic can choose from: those it keeps, and those it has trained a model for."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from pydantic import TypeAdapter

from eyedesk.clinic import documents
from eyedesk.clinic.access.credentials import digest
from eyedesk.errors import InputError
from eyedesk.iol import Lens
from eyedesk.iol.job import JOB
from eyedesk.iol.learning.served import LearnedLens
from eyedesk.web.staff import current_actor, current_clinic
from eyedesk.web.trainings import models_in_use

MOST_LENSES = 5000
SIMULATED = "These constants were fitted to simulated eyes. Never use them for a patient."
_DOCUMENT = "lens constants"
_LENSES = TypeAdapter(list[Lens])


def kept() -> list[Lens]:
    """List the lenses that the clinic has imported or typed in."""
    return _parsed(documents.read(current_clinic(), _DOCUMENT))


@lru_cache(maxsize=2)
def _parsed(content: bytes | None) -> list[Lens]:
    return _LENSES.validate_json(content) if content else []


class StaleForm(InputError):
    """Keeping a lens would replace constants that the form's page never showed."""

    def __init__(self, stored: Lens) -> None:
        super().__init__(f"{stored.name} has other constants, which were kept after the page was opened.")
        self.stored = stored


def keep(new: Sequence[Lens], shown: Collection[str] | None = None) -> None:
    """Keep lenses. An IOLCon lens replaces its earlier download; any other, the typed one of its name.

    With `shown`, raises `StaleForm` rather than replace different constants whose key is not in it.
    """

    def identity(lens: Lens) -> tuple[str, str]:
        return lens.iolcon_id, "" if lens.iolcon_id else lens.name.casefold()

    replacements = {identity(lens): lens for lens in new}

    def edit(lenses: list[Lens]) -> list[Lens]:
        for old in lenses:
            lens = replacements.get(identity(old))
            if (
                lens
                and shown is not None
                and old.key not in shown
                and replace(lens, source=old.source) != old
            ):
                raise StaleForm(old)
        return [*(lens for lens in lenses if identity(lens) not in replacements), *new]

    _change(edit)


def remove(key: str) -> Lens | None:
    """Remove the lens with this key and return it, or None if it has already been changed or removed."""
    gone = next((lens for lens in kept() if lens.key == key), None)
    if gone:
        _change(lambda lenses: [lens for lens in lenses if lens.key != key])
    return gone


def imported_key(lenses: Sequence[Lens]) -> str:
    """Return a key that changes whenever any of the imported lenses does."""
    return digest(" ".join(lens.key for lens in lenses if lens.iolcon_id))


def remove_imported(shown: str) -> None:
    """Remove the imported lenses, or raise `InputError` if `shown` is no longer their `imported_key`."""

    def edit(lenses: list[Lens]) -> list[Lens]:
        staying = [lens for lens in lenses if not lens.iolcon_id]
        if staying != lenses and imported_key(lenses) != shown:
            raise InputError("The imported lenses have changed since you opened the list. Open it again.")
        return staying

    _change(edit)


def _change(change: Callable[[list[Lens]], list[Lens]]) -> None:
    def edit(content: bytes | None) -> bytes:
        lenses = change(_parsed(content))
        if len(lenses) > MOST_LENSES:
            raise InputError(f"A clinic can keep at most {MOST_LENSES:,} sets of constants.")
        lenses.sort(key=lambda lens: (lens.maker.casefold(), lens.model.casefold(), lens.source))
        return _LENSES.dump_json(lenses)

    documents.change(current_clinic(), current_actor(), _DOCUMENT, edit)


def learned_models() -> list[LearnedLens]:
    """List the activated lens models."""
    return list(models_in_use(JOB).values())


def on_offer(models: Sequence[LearnedLens]) -> dict[str, Lens]:
    """Return every lens that can be chosen, by key, and those with a learned model first."""
    lenses = kept()
    return {lens.key: lens for lens in (*(_trained(model, lenses) for model in models), *lenses)}


def namesake(name: str, lenses: Sequence[Lens]) -> Lens:
    """Return a lens with no constants, and the powers and limits of any kept lens of that name."""
    found = {
        (lens.powers, lens.cautions, lens.refusal)
        for lens in lenses
        if lens.iolcon_id and lens.is_called(name)
    } or {(lens.powers, (), "") for lens in lenses if lens.is_called(name)}
    powers, cautions, refusal = found.pop() if len(found) == 1 else ((), (), "")
    return Lens(name, {}, powers, cautions=cautions, refusal=refusal)


def _trained(model: LearnedLens, lenses: Sequence[Lens]) -> Lens:
    lens = namesake(model.lens, lenses)
    return replace(
        lens,
        constants={
            name: round(value, 4) for each in model.constants.values() for name, value in each.items()
        },
        source=f"optimised on the {'simulated ' if model.simulated else ''}eyes that trained {model.name}",
        cautions=(*lens.cautions, *[SIMULATED] * model.simulated),
    )

"""Merges a reassessment with whatever colleagues have saved since its form was opened."""

from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from eyedesk.clinic import edits, visits
from eyedesk.clinic.access.credentials import digest
from eyedesk.clinic.edits import OPENED
from eyedesk.clinic.examination import FREE_TEXT, Examination
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.storage.tables import Visit
from eyedesk.knowledge import Knowledge
from eyedesk.web.intake.form import ANSWER, IntakeForm, Values, stored_values

SETTLE = "settle-"  # before the name of a field that both have changed

Entry = str | frozenset[str]


@dataclass(frozen=True)
class Clash:
    """A field that both have changed. `chosen` is one of the `options`, or empty until the nurse picks."""

    name: str
    options: dict[str, Entry]
    chosen: str


@dataclass(frozen=True)
class Merged:
    """A merged form. `values` are what saving would store, and `theirs` the colleagues' changes in it."""

    values: Values
    by: str
    theirs: dict[str, Entry]
    clashes: list[Clash]


def merge(form: IntakeForm, visit: Visit) -> Merged | None:
    """Merge the form with the visit as it now stands. Returns None if nobody has changed the visit."""
    knowledge, version = form.knowledge, form.values.get("version", 0, type=int)
    if version == visit.version:
        return None
    seen = next((a for a in reversed(visit.assessments) if a.version <= version), visit.assessments[0])
    then = stored_values(knowledge, seen, visit.patient)
    for name in PatientDetails.model_fields:
        then[name] = form.values.get(OPENED + name, then.get(name, ""))
    now = stored_values(knowledge, visit.latest, visit.patient)
    opened, mine, stored = (_entries(knowledge, values) for values in (then, form.values, now))
    merged, clashing = edits.merge(opened, mine, stored)
    clashes = [_clash(form, name, stored[name], mine[name]) for name in clashing]
    merged |= {clash.name: clash.options[clash.chosen] for clash in clashes if clash.chosen}
    values = MultiDict(form.values)
    values.poplist("none")  # already turned into answers, and must not deny what a colleague has blanked
    for name, entry in merged.items():
        values.setlist(name, [entry] if isinstance(entry, str) else sorted(entry - {"none"} or entry))
    theirs = {n: entry for n, entry in stored.items() if n not in clashing and entry != opened[n]}
    return Merged(values, visits.last_changed_by(visit), theirs, clashes)


def _clash(form: IntakeForm, name: str, theirs: Entry, mine: Entry) -> Clash:
    # A choice names what was on offer, so that it lapses if a colleague changes the field once more.
    offer = digest(str(theirs))[:8]
    options = {f"theirs {offer}": theirs, f"mine {offer}": mine}
    if name in FREE_TEXT and theirs and mine:
        options[f"both {offer}"] = f"{theirs}{FREE_TEXT[name]}{mine}"
    chosen = form.values.get(SETTLE + name, "")
    return Clash(name, options, chosen if chosen in options else "")


def _entries(knowledge: Knowledge, values: Values) -> dict[str, Entry]:
    """Put every field in a form in which one that was not touched compares equal."""
    several = {ANSWER + id for id, question in knowledge.questions.items() if question.several}
    names = [
        *PatientDetails.model_fields,
        *Examination.model_fields,
        *(ANSWER + id for id in knowledge.questions),
    ]
    return {
        name: frozenset(filter(None, values.getlist(name)))
        if name in several
        else values.get(name, "").replace("\r\n", "\n").strip()
        for name in names
    }

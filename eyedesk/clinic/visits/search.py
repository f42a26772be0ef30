"""Finds visits by name, date of birth, hospital number, hand-in code or visit number."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, settings
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.dates import WRITTEN_DATE, DateOrder, parse_date
from eyedesk.clinic.fields import printable
from eyedesk.clinic.patients import index
from eyedesk.clinic.storage.tables import LARGEST_ID, Patient, Visit
from eyedesk.clinic.visits.hand_ins import as_code
from eyedesk.clinic.visits.states import State

MOST_FOUND = 25
_RECENT_VISITS = 1000  # among which any starts of names match, such as `jo sm`
_LONGEST_QUERY = 200

Conditions = list[ColumnElement[bool]]


@dataclass(frozen=True, slots=True)
class Found:
    """The visits that a search found.

    `more`: there may be further matches. `by_code`: the visit whose hand-in code was typed.
    `near` has the ids of those visits, at the end, whose patient's name is one typo from what was typed.
    """

    visits: list[Visit]
    more: bool
    by_code: Visit | None = None
    near: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Query:
    """Typed text as the words of a name, the key of any date of birth in it, and a hospital number."""

    names: list[str]
    born: str | None
    number: str

    @classmethod
    def read(cls, text: str, date_order: DateOrder) -> "_Query":
        if written := WRITTEN_DATE.search(text):
            with suppress(ValueError):
                born = index.birth_key(parse_date(written[0], date_order))
                return cls(index.words(text.replace(written[0], " ")), born, index.number_key(text))
        return cls(index.words(text), None, index.number_key(text))


def find(
    clinic: Clinic, actor: Actor, text: str, state: State | None = None, *, before: int | None = None
) -> Found:
    """List the newest visits that match. With no text, the newest in that state with ids `before` this."""
    actor.require(Permission.SEE_PATIENTS)
    text = printable(text)[:_LONGEST_QUERY]
    in_state = [Visit.state == state] if state else []
    with clinic.database.reading() as session:
        more, by_code, near = False, None, set[int]()
        if text:
            if code := as_code(text):
                by_code = session.scalar(select(Visit).filter_by(code=code))
            exact, near, more = _matching(session, text, in_state)
            ids = [*sorted(exact, reverse=True), *sorted(near, reverse=True)][: MOST_FOUND + 1]
            matches = session.scalars(select(Visit).where(Visit.id.in_(ids)))
            listed = sorted(matches, key=lambda visit: ids.index(visit.id))
        else:
            newest = select(Visit).where(*in_state).order_by(Visit.id.desc()).limit(MOST_FOUND + 1)
            if before is not None:
                newest = newest.where(Visit.id < min(abs(before), LARGEST_ID))
            listed = list(session.scalars(newest))
        visits = list(dict.fromkeys([*filter(None, [by_code]), *listed]))
    audit.record_list(clinic, actor, "searched", visits[:MOST_FOUND])
    return Found(visits[:MOST_FOUND], more or len(visits) > MOST_FOUND, by_code, near)


def _matching(session: Session, text: str, in_state: Conditions) -> tuple[set[int], set[int], bool]:
    """Return the ids of the visits that match and of those that nearly do, and whether there may be more."""
    query = _Query.read(text, settings.stored(session).date_order)
    if not query.names and not query.born:
        return set(), set(), False
    exact = _recent(session, query, in_state)
    if number := re.fullmatch(r"(?:visit\s*|#)?([0-9]{1,9})", text, re.IGNORECASE):
        exact.update(session.scalars(select(Visit.id).where(Visit.id == int(number[1]), *in_state)))
    if len(exact) > MOST_FOUND:
        return exact, set(), True  # nothing older could be among the newest
    names, starts = ([], [query.born, query.number]) if query.born else (query.names, [query.number])
    candidates, more = index.look_up(session, names, starts)
    is_exact = {
        patient.id: likeness for patient in candidates if (likeness := _is_exact(patient, query)) is not None
    }
    theirs = select(Visit.id, Visit.patient_id).where(Visit.patient_id.in_(is_exact), *in_state)
    older = session.execute(theirs).all()
    exact |= {visit_id for visit_id, patient_id in older if is_exact[patient_id]}
    return exact, {visit_id for visit_id, _ in older} - exact, more


def _recent(session: Session, query: _Query, in_state: Conditions) -> set[int]:
    def has(start: str) -> ColumnElement[bool]:
        return Patient.search_text.contains(f" {start}", autoescape=True)

    named = [or_(and_(*map(has, query.names)), has("".join(query.names)))] if query.names else []
    matches = or_(and_(*named, *([has(query.born)] if query.born else [])), has(query.number))
    last = session.scalar(select(func.max(Visit.id))) or 0
    # A subquery for each visit, not a join, which a planner might start from the million patients.
    is_match = select(matches).where(Patient.id == Visit.patient_id).scalar_subquery()
    recent = select(Visit.id).where(Visit.id > last - _RECENT_VISITS, is_match, *in_state)
    return set(session.scalars(recent.order_by(Visit.id.desc()).limit(MOST_FOUND + 1)))


def _is_exact(patient: index.Entry, query: _Query) -> bool | None:
    """Return True if the patient matches, False if they nearly do, and None if they do not."""
    if f" {query.number}" in patient.search_text:
        return True
    if query.born and f" {query.born}" not in patient.search_text:
        return None
    if index.starts_match(patient, query.names):
        return True
    return False if index.nearly_matches(patient, query.names) else None

"""Works out whom an intake is for. It never guesses: a doubt becomes a question for whoever typed it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from math import isclose
from typing import Any, Literal

from rapidfuzz.distance import OSA
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from eyedesk.clinic.fields import Fields
from eyedesk.clinic.patients import facts, index, register
from eyedesk.clinic.patients.details import PatientDetails, age_on, details_of
from eyedesk.clinic.storage.tables import Patient, Visit

MOST_OFFERED = 5
# People round their age, and staff estimate it.
_AGES_AGREE_WITHIN_YEARS, _AGES_AGREE_WITHIN_SHARE = 2, 0.15
_NOT_NAMES = {"unknown", "male", "female", "man", "woman", "baby"}


class Identity(Fields):
    """Says which patient an intake is for. A hospital number and a matching name join their record.

    Otherwise `patient_id` names the record, or `new_patient` says that there is none. Where `patient`
    differs from that record, `record` says whether to keep the record as it is or to correct it.
    """

    patient: PatientDetails
    patient_id: int | None = None
    new_patient: bool = False
    record: Literal["keep", "correct"] | None = None


@dataclass(frozen=True)
class Recognition:
    """The record that an intake was matched to, and how the two differ.

    `patient` is None for someone new. `changes` are the details that saving would write on the record.
    `doubts` are the typed details that differ from the record and that nobody has said what to do about. A
    page asks about them. Any of the `problems` stops a save by any route.
    """

    patient: Patient | None
    changes: dict[str, Any] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PossibleDuplicate:
    """A known patient who may be the one being typed. Staff must confirm or reject a `strong` match."""

    patient: Patient
    age: float | None
    reason: str
    strong: bool


def recognise(
    session: Session, identity: Identity, age: float | None, now: datetime, visit: Visit | None = None
) -> Recognition:
    """Find the record for a new visit or, given the `visit`, for its reassessment. `age` is as typed."""
    own = visit.patient if visit else None
    shared = visit is not None and register.is_shared(session, visit)
    patient = _choose(session, identity, own, shared)
    typed = {name: value for name, value in identity.patient if name in identity.patient.model_fields_set}
    if patient is not own:
        # A blank says nothing of another patient, and nor does what is left over from the wrong one.
        wrong = own and patient and (shared or not same_name(own.name, patient.name))
        left_over = dict(details_of(own)) if own and wrong else {}
        typed = {name: value for name, value in typed.items() if value and value != left_over.get(name)}

    holder = register.holder_of(session, typed.get("number", ""))
    if holder and (holder is patient or (patient and identity.record == "keep")):
        del typed["number"]  # if it is theirs, it may be that of a record that was merged into theirs
    elif holder and (holder is not own or shared):
        problem = "this number belongs to a patient with another name or date of birth; say whose visit it is"
        return Recognition(patient, problems={"number": problem})
    if patient is None:
        return Recognition(None)

    differing = {name: value for name, value in typed.items() if value != dict(details_of(patient))[name]}
    if patient is own and not shared:
        return Recognition(patient, differing)
    if patient is not own and _is_their_name(session, patient, differing.get("name"), identity):
        del differing["name"]
    conflicts = _conflicts(patient, differing, vouched=patient is not own or holder is patient)
    if "born" not in conflicts and not _ages_agree(
        _typed_age(identity.patient, age, now), age_of(patient, now)
    ):
        conflicts.append("age")
    # An edit through a visit may be meant for a namesake, so a person is asked even about a phone number.
    doubts = list(dict.fromkeys([*(differing if patient is own else ()), *conflicts]))
    return _settled(patient, differing, doubts, conflicts, identity.record)


def _conflicts(patient: Patient, differing: dict[str, Any], *, vouched: bool) -> list[str]:
    """List the differences that could mean another person.

    If something besides the visit has `vouched` for who they are, filling a blank or respelling does not.
    """
    return [
        name
        for name, value in differing.items()
        if name != "phone"
        and not (
            vouched and (same_name(patient.name, value) if name == "name" else not getattr(patient, name))
        )
    ]


def _settled(
    patient: Patient, differing: dict[str, Any], doubts: list[str], conflicts: list[str], record: str | None
) -> Recognition:
    if record == "correct":
        # The typed age can only count once the date of birth that belies it has gone.
        return Recognition(patient, ({"born": None} if "age" in conflicts else {}) | differing)
    unsettled = doubts if record == "keep" else conflicts
    changes = {name: value for name, value in differing.items() if name not in unsettled}
    if record == "keep":
        return Recognition(patient, changes)
    wording = "differs from the patient's record; say whether to correct or keep it, or whose visit this is"
    return Recognition(patient, changes, doubts, dict.fromkeys(conflicts, wording))


def likely_duplicates(
    session: Session, details: PatientDetails, age: float | None, now: datetime, *, but: Patient | None = None
) -> list[PossibleDuplicate]:
    """List the known patients who may be this one, the likeliest first."""
    names = [] if set(index.words(details.name)) <= _NOT_NAMES else index.words(details.name)
    # One name alone would offer every Smith.
    searched = names if len(names) > 1 else []
    candidates, _ = index.look_up(session, searched, [index.birth_key(details.born)] if details.born else [])
    holder, age = register.holder_of(session, details.number), _typed_age(details, age, now)
    found = [PossibleDuplicate(holder, age_of(holder, now), "Same hospital number", True)] if holder else []
    listed = {patient.id for patient in (holder, but) if patient}
    alike = [
        (entry, reason)
        for entry in candidates
        if entry.id not in listed and (reason := _resemblance(entry, details, names))
    ]
    alike.sort(key=lambda pair: (pair[0].born != details.born, -pair[0].id))
    reasons = {entry.id: reason for entry, reason in alike[: 4 * MOST_OFFERED]}
    whole = select(Patient).where(Patient.id.in_(reasons)).options(selectinload(Patient.facts))
    for patient in session.scalars(whole.order_by(Patient.id.desc())) if reasons else ():
        if _ages_agree(age, their_age := age_of(patient, now)):
            same_birth = details.born is not None and patient.born == details.born
            same_age = age is not None and their_age is not None and not (details.born and patient.born)
            numbered_apart = bool(details.number and patient.number)
            strong = not numbered_apart and (
                same_birth or (same_age and same_name(patient.name, details.name))
            )
            found.append(PossibleDuplicate(patient, their_age, reasons[patient.id], strong))
    found = [each for each in found if not but or each.patient.id != but.id]
    return sorted(found, key=lambda each: not each.strong)[:MOST_OFFERED]


def age_of(patient: Patient, now: datetime) -> float | None:
    """Work out a patient's age from their date of birth, or else from an age that they once gave."""
    if patient.born:
        return age_on(now.date(), patient.born)
    given = (fact for fact in facts.current(patient.facts, now) if fact.name == "age")
    return next((float(facts.value_on(fact, now)) for fact in given), None)


def same_name(one: str, other: str) -> bool:
    """Say whether two names agree, apart from order, spacing or a middle name. Twins share a surname."""
    ours, theirs = index.words(one), index.words(other)
    if set(ours) == set(theirs) or "".join(ours) == "".join(theirs):
        return True
    return (set(ours) < set(theirs) or set(theirs) < set(ours)) and len(set(ours) & set(theirs)) > 1


def may_be_one_person(one: Patient, other: Patient) -> bool:
    """Say whether two records agree in name, and differ in no date of birth or number."""
    pairs = ((one.born, other.born), (one.number, other.number))
    return same_name(one.name, other.name) and not any(a and b and a != b for a, b in pairs)


def _choose(session: Session, identity: Identity, own: Patient | None, shared: bool) -> Patient | None:
    details = identity.patient
    if identity.patient_id is not None:
        return register.load(session, identity.patient_id)
    if identity.new_patient:
        return None
    holder = register.holder_of(session, details.number)
    if holder:
        return holder if holder is own or _is_same_person(session, holder, details) else own
    # Another number with another name or birthday: the visit was filed under the wrong patient.
    renumbered = own and details.number and (shared or own.number) and identity.record is None
    return None if own and renumbered and not _is_same_person(session, own, details) else own


def _is_same_person(session: Session, patient: Patient, details: PatientDetails) -> bool:
    if patient.born and details.born and patient.born != details.born:
        return False
    return any(same_name(each.name, details.name) for each in register.known_as(session, patient))


def _is_their_name(session: Session, patient: Patient, name: str | None, identity: Identity) -> bool:
    """Say whether this is one of the patient's names or, once they have been picked, the start of one."""
    if name is None:
        return False
    theirs = index.words(patient.name)
    begun = all(any(word.startswith(start) for word in theirs) for start in index.words(name))
    known_as = register.known_as(session, patient)
    return (begun and identity.patient_id is not None) or any(same_name(e.name, name) for e in known_as)


def _resemblance(patient: index.Entry, details: PatientDetails, names: list[str]) -> str | None:
    named_alike = bool(names) and (
        index.nearly_matches(patient, names) or same_name(patient.name, details.name)
    )
    if details.born and patient.born == details.born:
        if named_alike:
            return "Same date of birth, and a name like this"
        # A surname can change, so one name in common is enough.
        shares_a_name = any(len(name) > 2 and name in index.words(patient.name) for name in names)
        return "Same date of birth, and one name" if shares_a_name else None
    if details.born and patient.born and not _is_a_typo(details.born, patient.born):
        return None
    return "A name like this" if named_alike else None


def _is_a_typo(one: date, other: date) -> bool:
    swapped = (one.year, one.month, one.day) == (other.year, other.day, other.month)
    return swapped or OSA.distance(one.isoformat(), other.isoformat()) == 1


def _typed_age(details: PatientDetails, age: float | str | None, now: datetime) -> float | None:
    return age_on(now.date(), details.born) if details.born else None if isinstance(age, str) else age


def _ages_agree(one: float | None, other: float | None) -> bool:
    return (
        one is None
        or other is None
        or isclose(one, other, rel_tol=_AGES_AGREE_WITHIN_SHARE, abs_tol=_AGES_AGREE_WITHIN_YEARS)
    )

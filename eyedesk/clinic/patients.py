"""Finds or makes the patient whom a visit is for, and keeps their search keys up to date."""

import re
import unicodedata
from datetime import date
from itertools import permutations

from sqlalchemy import select
from sqlalchemy.orm import Session

from eyedesk.clinic.database import hold
from eyedesk.clinic.intake import PatientDetails
from eyedesk.clinic.tables import Patient, SearchKey, Visit
from eyedesk.errors import FieldError

_MOST_WORDS = 6
_LONGEST_WORD = 40


def words(text: str) -> list[str]:
    """Without case, accents or apostrophes, so that `o'neill` finds O’Néill."""  # noqa: RUF002
    decomposed = unicodedata.normalize("NFKD", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "")).casefold()
    plain = "".join(c for c in decomposed if not unicodedata.category(c).startswith("M") and c != "'")
    return [word[:_LONGEST_WORD] for word in re.findall(r"[^\W_]+", plain)]


def birth_key(born: date) -> str:
    return f"@{born.isoformat()}"


def number_key(number: str) -> str:
    return f"#{''.join(words(number))}"


def search_terms(details: PatientDetails) -> tuple[str, set[str]]:
    """The text in which any word's start can be found, and the keys that the index holds.

    Every ordered pair of names is a key, so that two common names together are still one short index scan.
    """
    names = words(details.name)
    exact = [birth_key(details.born)] if details.born else []
    if details.number:
        exact.append(number_key(details.number))
    pairs = [" ".join(pair) for pair in permutations(names[:_MOST_WORDS], 2)] or names
    return " " + " ".join(names + exact), {*pairs, *exact}


def details_of(patient: Patient) -> PatientDetails:
    return PatientDetails.model_construct(
        name=patient.name, born=patient.born, number=patient.number or "", phone=patient.phone
    )


def holder_of(session: Session, number: str) -> Patient | None:
    if not number:
        return None
    hold(session, f"patient {number}")
    return session.scalar(select(Patient).filter_by(number=number))


def is_someone_else(session: Session, visit: Visit, details: PatientDetails) -> bool:
    """Whether the visit was filed under the wrong patient, whose other visits must keep their details."""
    patient = visit.patient
    if patient.number in (None, details.number) or same_person(patient, details):
        return False
    another = select(Visit.id).where(Visit.patient_id == patient.id, Visit.id != visit.id).limit(1)
    return session.scalar(another) is not None


def identify(session: Session, details: PatientDetails, known: Patient | None = None) -> Patient:
    """The holder of this hospital number, or else `known`, or else a new patient, with these details."""
    holder = holder_of(session, details.number)
    if holder and holder is not known:
        if not same_person(holder, details):
            raise FieldError(number="this number belongs to a patient with another name or date of birth")
        kept = {"born": details.born or holder.born, "phone": details.phone or holder.phone}
        details = details.model_copy(update=kept)
    patient = holder or known or Patient()
    patient.name, patient.born, patient.phone = details.name, details.born, details.phone
    patient.number = details.number or None
    patient.search_text, keys = search_terms(details)
    present = {key.key: key for key in patient.search_keys}
    patient.search_keys = [present.get(key) or SearchKey(key=key) for key in sorted(keys)]
    session.add(patient)
    return patient


def same_person(patient: Patient, details: PatientDetails) -> bool:
    """Guards against joining two people. Twins share a surname and a birthday, so that is not enough."""
    if patient.born and details.born and patient.born != details.born:
        return False
    ours, theirs = set(words(patient.name)), set(words(details.name))
    return ours == theirs or ((ours < theirs or theirs < ours) and len(ours & theirs) > 1)

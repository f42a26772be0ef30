"""What stays true of a patient between visits: allergies, medicines, an only eye, history and operations.

A fact counts in every assessment until somebody withdraws it. Leaving it out, or denying it, does not.
`findings` here are answers and examination fields together, by name.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from eyedesk.clinic import examination
from eyedesk.clinic.patients.details import age_after
from eyedesk.clinic.patients.index import words
from eyedesk.clinic.storage.tables import Fact, Patient
from eyedesk.knowledge import Knowledge

Findings = Mapping[str, Any]
Statements = list[tuple[str, str]]

FREE_TEXT = tuple(name for name in examination.FREE_TEXT if name != "note")  # a note is about one visit
YES_OR_NO = ("only_seeing_eye", "contact_lenses", "allergy")
SEVERAL = ("eye_surgery", "eye_history", "systemic", "medicines_taken", "other_risks")
# These change by themselves, so the newest answer replaces the last.
REPLACED = ("pregnant", "surgery_elapsed", "surgery_days", "sex", "age")
_IN_ORDER = (*FREE_TEXT, *YES_OR_NO, *SEVERAL, *REPLACED)
GUARDED = ("drug_allergies", "only_seeing_eye")

_TWO_MONTHS = timedelta(days=61)
# How long an answer may still be true after it was given. The rest do not lapse.
_LASTS = {
    "medicines_taken new_medicine": _TWO_MONTHS,
    "other_risks hospital_stay": _TWO_MONTHS,
    "other_risks sexual_infection": _TWO_MONTHS,
    "surgery_elapsed under_2_months": _TWO_MONTHS,
    "surgery_days": _TWO_MONTHS,
    "pregnant yes": timedelta(weeks=46),  # the question includes six weeks after the birth
    "pregnant no": timedelta(0),
}
_DENIAL = re.compile(
    r"(no|none|nil|not|un)? ?(known)? ?(drug)? ?(allergies|medicines|medications?)?|nkd?a|n a"
)


def statements(findings: Findings) -> Statements:
    """Pick out the lasting facts, as names and values: one for each allergy, operation and so on."""
    return list(dict.fromkeys(_statements(findings)))


def _statements(findings: Findings) -> Iterator[tuple[str, str]]:
    for name in _IN_ORDER:
        if (found := findings.get(name)) in (None, "", "not_sure"):
            continue
        if name in FREE_TEXT:
            yield from ((name, item) for item in _items(found))
        elif name in SEVERAL:
            yield from ((name, option) for option in (found if isinstance(found, list) else ()))
        elif name in REPLACED or found == "yes":
            yield name, str(found)


def current(recorded: Iterable[Fact], now: datetime) -> list[Fact]:
    """List the facts that count, each as it was last recorded. Any allergy outweighs "None known"."""
    standing = sorted((fact for fact in recorded if not fact.withdrawn_at), key=lambda fact: fact.at)
    newest = {_subject(fact): fact for fact in standing}.values()
    affirmed = {fact.name for fact in newest if not _denies(fact)}
    counted = [f for f in newest if not _has_lapsed(f, now) and not (_denies(f) and f.name in affirmed)]
    return sorted(counted, key=lambda fact: _IN_ORDER.index(fact.name))


def of(patient: Patient, now: datetime) -> list[Fact]:
    """List a patient's facts for showing. A date of birth makes an age that they once gave needless."""
    return [fact for fact in current(patient.facts, now) if not (fact.name == "age" and patient.born)]


def needs_clinician(fact: Fact) -> bool:
    """Say whether only a named clinician may withdraw this."""
    return fact.name in GUARDED and not _denies(fact)


def value_on(fact: Fact, now: datetime) -> str | float:
    """Return the fact's value or, for an age or a count of days, what it has become."""
    days = max((now - fact.at).days, 0)
    if fact.name == "age":
        return age_after(float(fact.value), days) if days else float(fact.value)
    return float(fact.value) + days if fact.name == "surgery_days" else fact.value


def completed(typed: Findings, facts: Iterable[Fact], now: datetime, knowledge: Knowledge) -> dict[str, Any]:
    """Add to what was typed whatever the record knows besides."""
    findings = dict(typed)
    for fact in facts:
        name, value, given = fact.name, value_on(fact, now), findings.get(fact.name)
        if name in FREE_TEXT:
            items = _items(given or "")
            if not any(_says(item, fact) for item in items):
                findings[name] = "; ".join([*(item for item in items if not _is_denial(item)), fact.value])
        elif not _is_asked(knowledge, name, value):
            continue
        elif name in SEVERAL:
            findings[name] = list(dict.fromkeys([*(given if isinstance(given, list) else ()), value]))
        elif name in YES_OR_NO or (given in (None, "not_sure") and not _is_outdated(fact, typed)):
            findings[name] = value
    return findings


def record(
    patient: Patient, findings: Findings, now: datetime, by: str, visit_id: int | None, known: Statements
) -> None:
    """Add the facts among these findings to the record, except those `known` from the same source."""
    for name, value in statements(findings):
        if (name, value) not in known:
            patient.facts.append(Fact(visit_id=visit_id, name=name, value=value, at=now, by=by))
            patient.version += 1


def corrected(recorded: Iterable[Fact], before: Findings, after: Findings) -> list[Fact]:
    """Pick out those of one visit's own facts that it now answers otherwise. A blank corrects nothing."""
    dropped = set(statements(before)) - set(statements(after))
    return [
        fact
        for fact in recorded
        if (fact.name, fact.value) in dropped
        and after.get(fact.name) not in (None, "", "not_sure")
        and not needs_clinician(fact)
    ]


def repeats_of(fact: Fact) -> list[Fact]:
    """List every time that the patient's record says this."""
    same = (other for other in fact.patient.facts if _subject(other) == _subject(fact))
    return [other for other in same if fact.name not in REPLACED or other.value == fact.value]


def withdraw(wrong: Iterable[Fact], now: datetime, by: str, reason: str) -> None:
    """Mark facts as withdrawn, with who withdrew them and why."""
    for fact in wrong:
        if not fact.withdrawn_at:
            fact.withdrawn_at, fact.withdrawn_by, fact.withdrawn_because = now, by, reason
            fact.patient.version += 1


def without(findings: Findings, withdrawn: Iterable[Fact]) -> dict[str, Any]:
    """Take withdrawn facts out of what was typed."""
    left = dict(findings)
    for fact in withdrawn:
        found = left.pop(fact.name, None)
        if fact.name in FREE_TEXT:
            found = "; ".join(item for item in _items(found or "") if item != fact.value)
        elif isinstance(found, list):
            found = [option for option in found if option != fact.value]
        if found not in (None, "", []) and str(found) != fact.value:
            left[fact.name] = found
    return left


def _items(text: str) -> list[str]:
    # Not at commas, which also set off a dose or a reaction from its drug.
    return [item.strip() for item in re.split(r"[;\n]", text) if item.strip()]


def _is_denial(text: str) -> bool:
    return bool(_DENIAL.fullmatch(" ".join(words(text))))


def _denies(fact: Fact) -> bool:
    return fact.name in FREE_TEXT and _is_denial(fact.value)


def _subject(fact: Fact) -> tuple[str, ...]:
    """Return the key under which facts count as one fact, said again."""
    return (fact.name,) if fact.name in REPLACED or _denies(fact) else (fact.name, *words(fact.value))


def _says(item: str, fact: Fact) -> bool:
    """Say whether a typed item already covers a fact, as "Penicillin (rash)" does "penicillin"."""
    return _denies(fact) or words(item)[: len(words(fact.value))] == words(fact.value)


def _has_lapsed(fact: Fact, now: datetime) -> bool:
    lasts = _LASTS.get(f"{fact.name} {fact.value}", _LASTS.get(fact.name))
    return lasts is not None and now - fact.at >= lasts


def _is_outdated(fact: Fact, typed: Findings) -> bool:
    """Say whether today's answers may speak of another operation than the one that this fact dates."""
    if (fact.name, fact.value) == ("surgery_elapsed", "over_2_months"):
        return isinstance(typed.get("eye_surgery"), list) or "surgery_days" in typed
    return fact.name == "surgery_days" and typed.get("surgery_elapsed") == "over_2_months"


def _is_asked(knowledge: Knowledge, name: str, value: str | float) -> bool:
    """Say whether the clinic's knowledge, which may have changed, still takes this answer."""
    question = knowledge.questions.get(name)
    if question and question.range:
        return question.range[0] <= float(value) <= question.range[1]
    return question is not None and value in question.options

"""What the record remembers of a patient from one visit to the next."""

import pytest

from eyedesk.clinic import visits
from eyedesk.clinic.assessments import reassess
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.patients import records
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.errors import FieldError
from tests.clinic.samples import CLINICIAN, GREEN, NURSE, OTHER_NURSE, WELL, arrive, close, intake, trail

KNOWN = {"drug_allergies": "Penicillin", "medicines": "Timolol", "only_seeing_eye": "yes"}
HISTORY = {"eye_surgery": ["retina"], "contact_lenses": "yes", "systemic": ["diabetes"]}
GLARE = GREEN | {"glare": "yes", "vision_duration": "over_1_month", "vision_onset": "gradual"}


def on_record(clinic):
    return {(fact.name, fact.value): fact for fact in records.get(clinic, NURSE, 1).facts}


def returning(clinic, answers=GREEN, **examination):
    return arrive(clinic, answers, examination=examination, number="H1")


@pytest.mark.parametrize("route", [{"number": "h-1"}, {"patient_id": 1}])
def test_a_returning_patients_facts_count_even_if_they_are_denied(clinic, route):
    close(clinic, arrive(clinic, GREEN | HISTORY, examination=KNOWN, number="H1"))
    close(clinic, returning(clinic))
    visit = arrive(clinic, GLARE, examination={"drug_allergies": "NKDA"}, **route)
    assert KNOWN.items() <= visit.latest.examination.items()
    assert HISTORY.items() <= visit.latest.answers.items()
    assert "only_seeing_eye" in [flag["id"] for flag in visit.latest.result["flags"]]
    assert on_record(clinic)["drug_allergies", "Penicillin"].by == "Test Nurse"


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        ("Penicillin", "Latex", "Latex; Penicillin"),
        ("penicillin", "Penicillin (rash)", "Penicillin (rash)"),
        ("None known", "Latex", "Latex"),
        ("Penicillin", "No known drug allergies", "Penicillin"),
        ("Penicillin", "Not penicillin", "Not penicillin; Penicillin"),
        ("Nil", "", "Nil"),
    ],
)
def test_allergies_add_up(sqlite_clinic, first, second, shown):
    close(sqlite_clinic, returning(sqlite_clinic, drug_allergies=first))
    assert returning(sqlite_clinic, drug_allergies=second).latest.examination["drug_allergies"] == shown


@pytest.mark.parametrize("born_known", [True, False])
def test_a_known_baby_is_triaged_at_its_age(sqlite_clinic, clock, born_known):
    ageless = {id: answer for id, answer in WELL.items() if id != "age"}
    born = clock().date() if born_known else None
    close(sqlite_clinic, arrive(sqlite_clinic, ageless | {"age": 0}, number="H1", born=born))
    clock.advance(days=20)
    visit = returning(sqlite_clinic, ageless | {"fever": "yes"})
    assert (visit.age, visit.level) == (0.055, "red")


@pytest.mark.parametrize(
    ("days", "carried"),
    [
        (4, {"surgery_elapsed": "under_2_months", "surgery_days": 6, "pregnant": "yes"}),
        (90, {"pregnant": "yes"}),
        (400, {}),
    ],
)
def test_what_passes_with_time_is_carried_only_while_it_may_be_true(sqlite_clinic, clock, days, carried):
    operated = {"eye_surgery": "cataract", "surgery_elapsed": "under_2_months", "surgery_days": 2}
    close(sqlite_clinic, returning(sqlite_clinic, GREEN | operated, pregnant="yes"))
    clock.advance(days=days)
    answers = returning(sqlite_clinic, {"itching": "yes"}).latest.answers
    assert {
        id: answers[id] for id in ("surgery_elapsed", "surgery_days", "pregnant") if id in answers
    } == carried


def test_an_old_operations_date_is_not_given_to_a_new_one(sqlite_clinic):
    close(
        sqlite_clinic, returning(sqlite_clinic, {"eye_surgery": "retina", "surgery_elapsed": "over_2_months"})
    )
    answers = returning(sqlite_clinic, {"eye_surgery": "cataract"}).latest.answers
    assert (set(answers["eye_surgery"]), "surgery_elapsed" in answers) == ({"cataract", "retina"}, False)


def test_a_reassessment_corrects_its_own_facts_but_no_allergy_and_not_by_a_blank(sqlite_clinic):
    returning(sqlite_clinic, GREEN | HISTORY, **KNOWN)
    corrected = {"drug_allergies": "None", "medicines": "Latanoprost", "only_seeing_eye": "no"}
    again = intake({"contact_lenses": "no", "itching": "yes"}, examination=corrected)
    visit = reassess(sqlite_clinic, NURSE, 1, again, version=1)
    assert visit.latest.examination == KNOWN | {"medicines": "Latanoprost"}
    assert (visit.latest.answers["contact_lenses"], visit.latest.answers["systemic"]) == ("no", ["diabetes"])


def test_only_a_named_clinician_withdraws_an_allergy(clinic):
    close(clinic, returning(clinic, drug_allergies="penicillin"))
    returning(clinic, drug_allergies="Penicillin; Latex")
    allergy = on_record(clinic)["drug_allergies", "Penicillin"].id
    with pytest.raises(NotAllowed, match="named clinician"):
        records.withdraw_fact(clinic, NURSE, 1, allergy, "Tolerated")
    with pytest.raises(FieldError, match="say why"):
        records.withdraw_fact(clinic, CLINICIAN, 1, allergy, " ")
    for _ in range(2):
        records.withdraw_fact(clinic, CLINICIAN, 1, allergy, "Tolerated")
    assert [visits.get(clinic, NURSE, id).latest.examination["drug_allergies"] for id in (1, 2)] == [
        "penicillin",
        "Latex",
    ]
    assert {fact.withdrawn_by for fact in records.get(clinic, NURSE, 1).withdrawn} == {CLINICIAN.signature}
    assert len(trail(clinic, action="withdrew")) == 1


def test_withdrawing_a_longer_entry_leaves_the_allergy_that_it_began_with(sqlite_clinic):
    for typed in ("Penicillin", "Penicillin, latex"):
        close(sqlite_clinic, returning(sqlite_clinic, drug_allergies=typed))
    longer = on_record(sqlite_clinic)["drug_allergies", "Penicillin, latex"]
    records.withdraw_fact(sqlite_clinic, CLINICIAN, 1, longer.id, "Latex was wrong")
    assert ("drug_allergies", "Penicillin") in on_record(sqlite_clinic)


def test_an_old_booking_meets_the_record_at_check_in(sqlite_clinic, clock):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, GLARE).id, "booked", version=1)
    clock.advance(days=8)
    records.add_facts(sqlite_clinic, NURSE, 1, {"only_seeing_eye": "yes"}, Examination())
    for _ in range(2):
        assert visits.move(sqlite_clinic, NURSE, 1, "waiting", version=2).level == "orange"


def test_a_change_to_the_record_can_raise_an_open_visit_and_never_lowers_one(sqlite_clinic, clock):
    assert arrive(sqlite_clinic, GLARE).level != "orange"
    records.add_facts(sqlite_clinic, OTHER_NURSE, 1, {"only_seeing_eye": "yes"}, Examination())
    visit = visits.get(sqlite_clinic, NURSE, 1)
    assert (visit.level, visit.latest.basis, visit.latest.by) == ("orange", "recalculated", "Second Nurse")
    records.withdraw_fact(
        sqlite_clinic, CLINICIAN, 1, on_record(sqlite_clinic)["only_seeing_eye", "yes"].id, "No"
    )
    assert visits.get(sqlite_clinic, NURSE, 1).level == "orange"

    arrive(sqlite_clinic, GREEN | {"fever": "yes"}, "Test Baby")
    records.correct(sqlite_clinic, NURSE, 2, PatientDetails(name="Test Baby", born=clock().date()))
    assert visits.get(sqlite_clinic, NURSE, 2).level == "red"

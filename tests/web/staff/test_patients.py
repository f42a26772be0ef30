"""Recognising a patient at intake, and the pages that put right who is who. Without JavaScript."""

import pytest

from eyedesk.clinic import visits
from eyedesk.clinic.patients import records
from tests.clinic.samples import GREEN, NURSE, RED, arrive, close, set_up
from tests.web.staff.mishaps import double_click


@pytest.fixture(autouse=True)
def known(sqlite_clinic):
    found = {"drug_allergies": "Penicillin", "pressure_left": 50}
    answers = RED | {"contact_lenses": "yes"}
    close(sqlite_clinic, arrive(sqlite_clinic, answers, examination=found, born="12/3/1950", number="H1"))


def take_in(nurse, **entries):
    nurse.follow("New patient")
    nurse.fill(q_chemical_splash="yes", **entries).press("Update")
    return nurse


def save(nurse, status=200, **entries):
    nurse.fill(**entries).press("Update")
    return nurse.press("Save", status)


def test_facts_appear_as_soon_as_the_number_is_typed(nurse):
    assert (
        "Drug allergies: Penicillin (Test Nurse" in take_in(nurse, name="Test Patient", number="h1").page.text
    )
    assert "Drug allergies Penicillin" in " ".join(nurse.press("Save").texts("//dt | //dd"))


def test_a_new_visit_for_a_known_patient_carries_no_symptom_over(nurse, sqlite_clinic):
    nurse.open("/staff/visits/1")
    assert "Wears contact lenses: Yes" in nurse.follow("New visit").text
    names = ("born", "pressure_left", "q-chemical_splash")
    assert [nurse.value(name) or "" for name in names] == ["12 Mar 1950", "", ""]
    assert "Other visits" in nurse.press("Save").text
    assert visits.get(sqlite_clinic, NURSE, 2).latest.answers["contact_lenses"] == "yes"


@pytest.mark.parametrize(("who", "patient_id"), [("1", 1), ("new", 2)])
def test_a_likely_duplicate_must_be_answered(nurse, sqlite_clinic, who, patient_id):
    page = take_in(nurse, name="Test Patient", born="12/3/1950").press("Save", 422)
    assert page.errors == ["Patient: this patient may be known already; say whose visit it is"]
    assert "Penicillin" not in page.text
    nurse.fill(who=who).press("Update")
    double_click(nurse, "Save")
    assert visits.get(sqlite_clinic, NURSE, 2).patient_id == patient_id


def test_a_returning_patient_with_a_new_surname_is_taken_in(nurse, sqlite_clinic):
    take_in(nurse, name="Test Married", number="H1").press("Save", 422)
    assert save(nurse, 422, who="1").errors[0].startswith("Patient's record: what you typed differs")
    save(nurse, record="correct 1")
    assert visits.get(sqlite_clinic, NURSE, 1).patient.name == "Test Married"


def test_an_age_that_does_not_fit_the_record_is_asked_about(nurse):
    assert take_in(nurse, name="Test Patient", number="H1", q_age="38").press("Save", 422).errors
    assert "born 12 Mar 1950" in save(nurse, record="keep ").text


def test_a_choice_made_for_one_patient_never_renames_another(nurse, sqlite_clinic):
    close(sqlite_clinic, arrive(sqlite_clinic, name="Test Twin", born="12/3/1950"))
    take_in(nurse, name="Test Married", born="12/3/1950").fill(who="1").press("Update")
    save(nurse, 422, record="correct 1", who="2")
    assert [records.get(sqlite_clinic, NURSE, id).changes for id in (1, 2)] == [[], []]


def test_editing_a_shared_record_from_a_visit_asks_whose_it_is(nurse, sqlite_clinic):
    arrive(sqlite_clinic, {"itching": "yes"}, patient_id=1)
    nurse.open("/staff/visits/2/reassess")
    save(nurse, 422, name="Test Middle Patient", born="1/1/1990", number="")
    save(nurse, who="new")
    first, second = (visits.get(sqlite_clinic, NURSE, id).patient for id in (1, 2))
    assert (first.name, first.number, second.born.year) == ("Test Patient", "H1", 1990)


def test_even_a_phone_number_is_asked_about(nurse, sqlite_clinic):
    arrive(sqlite_clinic, {"itching": "yes"}, patient_id=1)
    nurse.open("/staff/visits/2/reassess")
    save(nurse, 422, phone="0200")
    assert "Phone 0200" in save(nurse, record="correct ").text


def test_a_nurse_corrects_a_record_but_cannot_withdraw_an_allergy(nurse, sqlite_clinic):
    set_up(sqlite_clinic, date_order="month_first")
    page = nurse.open("/staff/patients/1")
    assert "born Mar 12, 1950" in page.text
    assert "Only a clinician can withdraw this" in page.text
    assert nurse.fill(born="13/3/1950", name="Test Married").press("Save the", 422).errors
    nurse.fill(born="3/13/1950")
    assert "born Mar 13, 1950" in double_click(nurse, "Save the").text
    nurse.fill(drug_allergies="Latex", history="eye_surgery retina")
    double_click(nurse, "Add")
    nurse.press("Withdraw it", 422)
    nurse.fill(reason="Stopped").press("Withdraw it")
    record = records.get(sqlite_clinic, NURSE, 1)
    assert (record.patient.name, str(record.patient.born)) == ("Test Married", "1950-03-13")
    assert [fact.value for fact in record.facts] == ["Penicillin", "Latex", "retina"]
    assert [fact.value for fact in record.patient.facts].count("Latex") == 1


def test_a_nurse_merges_undoes_and_moves(nurse, sqlite_clinic):
    arrive(sqlite_clinic, born="12/3/1950")
    assert "may be the same person" in nurse.open("/staff/visits/2").text
    nurse.open("/staff/patients/2/merge")
    nurse.follow("Compare")
    nurse.press("Merge", 422)
    assert double_click(nurse.fill(keep="1"), "Merge").heading == "Patient 1"
    assert nurse.open("/staff/patients/2").heading == "Patient 1"
    assert "Visit 2" not in double_click(nurse, "Undo").text

    nurse.open("/staff/visits/2")
    nurse.follow("Move to")
    nurse.fill(text="H1").press("Search")
    assert "Penicillin" in double_click(nurse, "Move it here").text


def test_lists_tell_namesakes_apart_by_age(nurse, sqlite_clinic):
    for age in (82, 24):
        arrive(sqlite_clinic, GREEN | {"age": age}, "Test Namesake")
    for page in (nurse.follow("Queue"), nurse.fill(text="namesake").press("Search")):
        assert "Test Namesake 82 y" in page.text
        assert "Test Namesake 24 y" in page.text

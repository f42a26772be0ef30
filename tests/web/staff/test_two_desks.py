"""Two people with the same visit open, and what the handover then says. Without JavaScript."""

import pytest

from eyedesk.clinic import visits
from eyedesk.clinic.assessments import create_visit
from tests.clinic.samples import GREEN, NURSE, OTHER_NURSE, PASSWORD, RED, arrive, employ, intake
from tests.web.staff.mishaps import double_click


@pytest.fixture
def desks(nurse, desk_of, sqlite_clinic):
    create_visit(sqlite_clinic, NURSE, intake(), state="expected")
    both = nurse, desk_of("nurse", "second")
    for desk in both:
        desk.open("/staff/visits/1/reassess")
    return both


def save(desk, **entries):
    desk.fill(**entries).press("Update")
    return desk.press("Save")


def test_edits_to_different_fields_merge(desks, sqlite_clinic):
    first, second = desks
    save(first, drug_allergies="Penicillin", pressure_left="45", phone="0100", q_systemic="diabetes")
    page = second.fill(medicines="Timolol", q_systemic="thyroid", name="Test Renamed").press("Save", 422)
    assert page.errors == ["Level: these answers make it red; save again to accept that"]
    assert "Pressure, left: 45" in page.texts("//*[@id='changes']//li")
    assert "Test Nurse made meanwhile were kept" in second.press("Save").text
    visit = visits.get(sqlite_clinic, NURSE, 1)
    kept = {"drug_allergies": "Penicillin", "pressure_left": 45, "medicines": "Timolol"}
    assert kept.items() <= visit.latest.entered.items()
    assert visit.latest.answers["systemic"] == ["diabetes", "thyroid"]
    assert (visit.patient.name, visit.patient.phone) == ("Test Renamed", "0100")


def test_a_real_conflict_is_settled_field_by_field(desks, sqlite_clinic):
    first, second = desks
    save(first, pressure_left="18", pressure_right="18")
    second.fill(pressure_left="19", pressure_right="19").press("Update")
    for _ in range(2):
        assert [e.partition(":")[0] for e in second.press("Save", 422).errors] == [
            "Pressure, right",
            "Pressure, left",
        ]
    theirs, mine = second.page.root.xpath("//input[@name='settle-pressure_left']/@value")
    save(second, settle_pressure_left=theirs, settle_pressure_right=mine)
    found = visits.get(sqlite_clinic, NURSE, 1).latest.examination
    assert (found["pressure_left"], found["pressure_right"]) == (18, 19)


def test_a_stale_form_does_not_bring_back_someone_who_left(desks, sqlite_clinic):
    visits.move(sqlite_clinic, OTHER_NURSE, 1, "left_unseen", version=1)
    assert desks[0].fill(phone="0100").press("Save").heading == "Visit 1: green, left unseen"
    assert save(desks[1], medicines="Timolol").heading == "Visit 1: green, left unseen"


def test_a_reassessment_survives_a_double_click_and_being_changed_after_back(desks, sqlite_clinic):
    desk = desks[0]
    path, fields = desk.fill(medicines="Timolol").submission("Save")
    double_click(desk, "Save")
    fields["phone"] = "0100"
    desk.post(path, fields)
    visit = visits.get(sqlite_clinic, NURSE, 1)
    assert (len(visit.assessments), visit.state, visit.patient.phone) == (3, "waiting", "0100")


def test_the_handover_shows_a_withdrawn_flag_and_who_signed_it_off(nurse, sqlite_clinic):
    employ(sqlite_clinic, "clinician")
    arrive(sqlite_clinic, RED)
    nurse.open("/staff/visits/1/reassess")
    page = nurse.fill(q_chemical_splash="", level="green", reason="A slip").press("Save", 422)
    assert page.errors[0].startswith("Sign-off")
    nurse.fill(level="").press("Save")
    handover = nurse.follow("Handover").text
    assert "Chemical splash: raised earlier in this visit" in handover
    assert "No clinician has signed it off" in handover
    assert "None found" not in handover
    nurse.open("/staff/visits/1/reassess")
    nurse.fill(level="green", reason="A slip", signer="clinician", signer_password=PASSWORD).press("Save")
    assert "Signed down to green by Test Clinician (clinician): A slip" in nurse.follow("Handover").text


def test_a_closed_visit_leads_with_its_outcome_which_can_be_corrected_in_place(desk_of, sqlite_clinic):
    arrive(sqlite_clinic, GREEN)
    desk = desk_of("clinician")
    desk.open("/staff/visits/1/close")
    desk.page.root.xpath("//textarea")[0].value = "Review in a week"
    desk.fill(condition="other", diagnosis="Rare", urgency="yellow", treatment="none")
    double_click(desk, "Save")
    page = desk.follow("Handover")
    assert page.texts("//main//h2")[0] == "Outcome"
    assert ("Review in a week" in page.text, "Differential" in page.text) == (True, False)
    desk.open("/staff/visits/1/close")
    names = ("condition", "diagnosis", "urgency", "treatment", "note")
    assert [desk.value(name) for name in names] == ["other", "Rare", "yellow", "none", "Review in a week"]

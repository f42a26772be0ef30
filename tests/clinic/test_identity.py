"""Who a visit is for: joining, renaming, moving and merging."""

from datetime import date

import pytest

from eyedesk.clinic import queue, visits
from eyedesk.clinic.access.roles import COMMAND_LINE
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.models import cases
from eyedesk.clinic.patients import merges, records
from eyedesk.clinic.patients.details import PatientDetails, details_of
from eyedesk.clinic.storage import erasure
from eyedesk.clinic.storage.tables import Patient
from eyedesk.clinic.visits import search
from eyedesk.clinic.visits.drafts import preview_intake
from eyedesk.errors import FieldError, InputError
from tests.clinic.samples import (
    CLINICIAN,
    GREEN,
    NURSE,
    ORANGE,
    OTHER_NURSE,
    RED,
    arrive,
    close,
    intake,
    trail,
)

ITCH = {"itching": "yes"}
FIRST = {"name": "Test Patient", "born": date(1950, 2, 1), "number": "H1", "phone": "0100"}


def known(clinic, allergy="Penicillin", **details):
    return close(clinic, arrive(clinic, ITCH, examination={"drug_allergies": allergy}, **FIRST | details))


def details(clinic, patient_id):
    return dict(details_of(records.get(clinic, NURSE, patient_id).patient))


def allergies(clinic, patient_id):
    return [f.value for f in records.get(clinic, NURSE, patient_id).facts if f.name == "drug_allergies"]


def found(clinic, text):
    return [visit.id for visit in search.find(clinic, NURSE, text).visits]


def test_a_returning_patient_is_known_by_their_number(clinic):
    known(clinic)
    second = arrive(clinic, ITCH, "PATIENT, Tést", number="h-1")
    assert (second.patient_id, details(clinic, 1)) == (1, FIRST)
    assert [visit.id for visit in visits.others(clinic, NURSE, second)] == [1]


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"name": "Twin Patient", "born": "1/2/1950"}, "number"),
        ({"born": "2/2/1950"}, "number"),
        ({"answers": {"age": 38}}, "age"),
        ({"new_patient": True}, "number"),
    ],
)
def test_a_mistyped_number_does_not_join_two_people(sqlite_clinic, typed, problem):
    known(sqlite_clinic)
    with pytest.raises(FieldError) as refusal:
        arrive(sqlite_clinic, number="H1", **{"answers": ITCH} | typed)
    assert list(refusal.value.problems) == [problem]


def test_a_new_surname_is_written_only_when_said_to_be_one(sqlite_clinic):
    known(sqlite_clinic)
    married = {"answers": ITCH, "name": "Test Married", "number": "H1", "patient_id": 1}
    with pytest.raises(FieldError, match="name: differs"):
        arrive(sqlite_clinic, **married)
    assert (
        close(sqlite_clinic, arrive(sqlite_clinic, record="keep", **married)).patient.name == "Test Patient"
    )
    assert arrive(sqlite_clinic, record="correct", **married).patient.name == "Test Married"
    assert found(sqlite_clinic, "married") == found(sqlite_clinic, "test patient") == [3, 2, 1]
    assert [entry.detail for entry in trail(sqlite_clinic, action="corrected a patient")] == ["name"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ({"name": "patient, test", "born": "1/2/1950"}, [True]),
        ({"name": "Test Patinet", "born": "1/2/1950"}, [True]),
        ({"name": "Test Married", "born": "1/2/1950"}, [True]),
        ({"name": "Someone Else", "number": "H1"}, [True]),
        ({"name": "Test Patient", "born": "2/1/1950"}, [False]),
        ({"name": "Test Patient", "born": "1/2/1950", "number": "H2"}, [False]),
        ({"name": "Test Patient"}, [False]),
        ({"name": "Test Patient", "answers": {"age": 24}}, []),
        ({"name": "Test Patient", "born": "9/9/1949"}, []),
        ({"name": "Someone Else", "born": "1/2/1950"}, []),
    ],
)
def test_likely_duplicates_are_offered_and_the_strong_ones_marked(sqlite_clinic, typed, offered):
    known(sqlite_clinic)
    _, likenesses = preview_intake(sqlite_clinic, NURSE, intake(**{"answers": ITCH} | typed))
    assert [each.strong for each in likenesses] == offered
    assert len(trail(sqlite_clinic, record="H1", action="similar")) == len(offered)


@pytest.mark.parametrize("state", ["waiting", "expected"])
def test_one_patient_holds_one_place_and_loses_no_finding(clinic, state):
    create_visit(clinic, NURSE, intake(RED, number="H1", examination={"note": "One"}), state=state)
    for _ in range(3):
        visit = arrive(clinic, ITCH, number="H1", examination={"note": "Two"})
    assert [(row.visit.id, row.visit.level) for row in queue.current(clinic, NURSE).waiting] == [(1, "red")]
    assert (visit.latest.answers["chemical_splash"], visit.latest.answers["itching"]) == ("yes", "yes")
    assert visit.latest.examination["note"] == "One\nTwo"


def test_an_added_intake_is_not_played_down_by_the_earlier_one(sqlite_clinic):
    found = {"eye": "right", "acuity_right": "6/6", "note": "a" * 1500}
    arrive(sqlite_clinic, GREEN, examination=found, number="H1")
    visit = arrive(
        sqlite_clinic, {"flashes": "yes"}, examination={"acuity_left": "HM", "note": "b" * 1500}, number="H1"
    )
    assert (visit.latest.answers["acuity"], visit.latest.answers["itching"]) == (0.005, "yes")
    assert ("other_duration" in visit.latest.answers, len(visit.latest.examination["note"])) == (False, 1500)


def test_a_visit_that_was_left_waiting_does_not_absorb_a_later_attendance(sqlite_clinic, clock):
    arrive(sqlite_clinic, RED, number="H1")
    clock.advance(days=2)
    assert arrive(sqlite_clinic, number="H1").level == "green"


@pytest.mark.parametrize("route", ["move", "reassess"])
def test_a_referral_that_a_namesake_was_added_to_goes_back_to_its_patient(clinic, clock, route):
    referral = intake(RED | {"age": 76}, examination={"drug_allergies": "Penicillin"}, **FIRST)
    create_visit(clinic, NURSE, referral, state="expected")
    clock.advance(minutes=5)
    arrive(clinic, ITCH, examination={"drug_allergies": "Latex"}, patient_id=1)
    namesake = intake(ITCH, examination={"drug_allergies": "Latex"}, born="1/1/1990", number="H2")
    if route == "move":
        merges.move_visit(clinic, NURSE, 1, namesake.patient, version=2)
    else:
        reassess(clinic, NURSE, 1, namesake, version=2)
    assert (details(clinic, 1), allergies(clinic, 1), allergies(clinic, 2)) == (
        FIRST,
        ["Penicillin"],
        ["Latex"],
    )
    assert visits.get(clinic, NURSE, 1).latest.examination["drug_allergies"] == "Latex"
    (chased,) = queue.current(clinic, NURSE).alerts
    assert (chased.patient_id, chased.state, chased.immediate) == (1, "expected", True)


def test_a_patients_only_visit_cannot_turn_them_into_someone_else(sqlite_clinic):
    arrive(sqlite_clinic, ITCH, **FIRST)
    records.add_facts(sqlite_clinic, NURSE, 1, {}, Examination(drug_allergies="Penicillin"))
    moved = reassess(sqlite_clinic, NURSE, 1, intake(ITCH, "Other Person", number="H2"), version=2)
    assert (details(sqlite_clinic, 1), allergies(sqlite_clinic, 1)) == (FIRST, ["Penicillin"])
    assert (moved.patient_id, moved.latest.examination) == (2, {})


def test_a_mistyped_number_leaves_no_record_behind(clinic):
    known(clinic, phone="")
    arrive(clinic, ITCH, number="H11", phone="0200")
    reassess(clinic, NURSE, 2, intake(ITCH, number="H1", phone="0200"), version=1)
    with clinic.database.reading() as session:
        assert [patient.phone for patient in session.query(Patient)] == ["0200"]


def test_a_baby_is_assessed_at_the_age_that_the_nurse_stands_by(sqlite_clinic, clock):
    fever = {"fever": "yes"}
    known(sqlite_clinic, name="Baby Test", born=None)
    named = arrive(sqlite_clinic, fever, "Oliver Test", born=clock().date(), patient_id=1, record="keep")
    assert (named.level, named.patient.name, named.patient.born) == ("red", "Baby Test", clock().date())
    known(sqlite_clinic, number="H2")
    corrected = arrive(sqlite_clinic, fever | {"age": 0.05}, number="H2", record="correct")
    assert (corrected.level, corrected.patient.born) == ("red", None)


def test_undoing_a_merge_brings_back_an_allergy_withdrawn_for_one_of_the_two(sqlite_clinic):
    for number in ("H1", "H2"):
        known(sqlite_clinic, number=number)
    merges.merge(sqlite_clinic, NURSE, 1, 2)
    records.withdraw_fact(sqlite_clinic, CLINICIAN, 1, 1, "Tolerated")
    merges.undo(sqlite_clinic, NURSE, 1)
    assert allergies(sqlite_clinic, 1) == allergies(sqlite_clinic, 2) == ["Penicillin"]


def test_an_old_visit_cannot_give_a_waiting_patient_a_second_place(sqlite_clinic):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, number="H1").id, "booked", version=1)
    arrive(sqlite_clinic, number="H1")
    with pytest.raises(FieldError, match="already waiting, as visit 2"):
        visits.move(sqlite_clinic, NURSE, 1, "waiting", version=2)


@pytest.mark.parametrize("first", [{"number": ""}, {"number": "", "born": None}, {}])
def test_correcting_a_misfiled_visit_leaves_the_other_patient_alone(clinic, first):
    known(clinic, **first)
    before, latex = details(clinic, 1), {"drug_allergies": "Latex"}
    arrive(clinic, ITCH, examination=latex, patient_id=1, phone="0200")
    namesake = {"examination": latex, "born": "3/4/1988", "number": "H2", "phone": "0200"}
    if before["born"] is None:  # nothing shows whether this is a correction or another person
        with pytest.raises(FieldError, match="say whether to correct"):
            reassess(clinic, NURSE, 2, intake(ITCH, **namesake), version=1)
        namesake["new_patient"] = True
    moved = reassess(clinic, NURSE, 2, intake(ITCH, **namesake), version=1)
    assert (details(clinic, 1), allergies(clinic, 1)) == (before, ["Penicillin"])
    assert (moved.patient.number, moved.patient.phone, allergies(clinic, 2)) == ("H2", "0200", ["Latex"])
    assert moved.latest.examination == latex


def test_a_moved_visit_takes_its_own_facts_and_is_assessed_with_the_right_patients(clinic, clock):
    known(clinic, number="", born=None)
    known(clinic, "Sulfa", name="Test Baby", born=clock().date(), number="H2")
    latex = {"drug_allergies": "Latex"}
    arrive(clinic, {"fever": "yes"}, examination=latex, patient_id=1, number="H9", phone="0200")
    for _ in range(2):
        moved = merges.move_visit(clinic, NURSE, 3, 2, version=1)
    assert (moved.level, moved.latest.examination["drug_allergies"]) == ("red", "Latex; Sulfa")
    assert details(clinic, 1) == FIRST | {"number": "", "born": None}
    assert (allergies(clinic, 1), records.get(clinic, NURSE, 1).changes, found(clinic, "H9")) == (
        ["Penicillin"],
        [],
        [],
    )
    assert [entry.action for entry in trail(clinic, action="moved a visit")] == [
        "moved a visit here",
        "moved a visit away",
    ]


def test_a_closed_visit_can_be_moved_to_a_new_patient_and_sheds_the_wrong_ones_facts(sqlite_clinic):
    known(sqlite_clinic)
    misfiled = close(sqlite_clinic, arrive(sqlite_clinic, ITCH, number="H1"))
    for _ in range(2):
        moved = merges.move_visit(
            sqlite_clinic, NURSE, 2, PatientDetails(name="Other"), version=misfiled.version
        )
    assert (moved.patient_id, moved.level, details(sqlite_clinic, 1)) == (2, misfiled.level, FIRST)
    assert (moved.latest.examination, moved.age) == ({}, None)


@pytest.mark.parametrize("kept_number", ["", "H1"])
def test_a_merge_joins_everything_and_its_undoing_parts_it_again(clinic, kept_number):
    known(clinic, number=kept_number, born=None)
    known(clinic, "Latex", name="Test Maiden", number="H2", phone="0200")
    records.add_facts(clinic, NURSE, 2, {}, Examination(drug_allergies="Sulfa"))
    before = [(details(clinic, id), allergies(clinic, id)) for id in (1, 2)]
    for _ in range(2):
        merges.merge(clinic, NURSE, 1, 2)
    assert details(clinic, 2) == FIRST | {"number": kept_number or "H2"}
    assert allergies(clinic, 1) == ["Penicillin", "Latex", "Sulfa"]
    assert found(clinic, "maiden") == found(clinic, "H2") == [2, 1]
    assert arrive(clinic, ITCH, "Test Maiden", number="H2").patient_id == 1
    for _ in range(2):
        merges.undo(clinic, OTHER_NURSE, 1)
    assert [(details(clinic, id), allergies(clinic, id)) for id in (1, 2)] == before
    assert (found(clinic, "maiden"), found(clinic, "test patient")) == ([2], [3, 1])
    assert [len(trail(clinic, record="H2", action=action)) for action in ("merged", "undid")] == [1, 1]


def test_merges_are_undone_last_first_and_erased_together(clinic):
    for number in ("H1", "H2", "H3"):
        known(clinic, number=number)
    merges.merge(clinic, NURSE, 2, 3)
    merges.merge(clinic, NURSE, 1, 2)
    with pytest.raises(InputError, match="Undo that merge first"):
        merges.undo(clinic, NURSE, 1)
    erasure.erase(clinic, COMMAND_LINE, erasure.find_patient(clinic, COMMAND_LINE, number="H3")[0].id)
    with clinic.database.reading() as session:
        assert session.query(Patient).count() == 0


def test_a_patient_who_may_have_been_learnt_from_is_never_held_out_after_a_merge(sqlite_clinic):
    for number in range(10):
        close(sqlite_clinic, arrive(sqlite_clinic, ORANGE if number % 2 else GREEN))
    merges.merge(sqlite_clinic, NURSE, 5, 4)
    with sqlite_clinic.database.reading() as session:
        assert list(cases.held_out(session, sqlite_clinic.assessor()).patients) == ["patient 10"]


def test_corrections_from_two_desks_merge_and_a_clash_is_named(sqlite_clinic):
    known(sqlite_clinic)
    for change in ({"phone": "0200"}, {"name": "Test Married"}, {"name": "Test Married"}):
        records.correct(sqlite_clinic, NURSE, 1, PatientDetails(**FIRST | change), opened=FIRST)
    assert details(sqlite_clinic, 1) == FIRST | {"phone": "0200", "name": "Test Married"}
    with pytest.raises(FieldError, match="phone: somebody has just made this 0200"):
        records.correct(sqlite_clinic, NURSE, 1, PatientDetails(**FIRST | {"phone": "0300"}), opened=FIRST)

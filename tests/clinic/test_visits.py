from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import text

from eyedesk.clinic import queue, visits
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.errors import Conflict, NotAllowed, NotFound, StorageError
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.storage.tables import Patient
from eyedesk.clinic.visits import hand_ins, search
from eyedesk.clinic.visits.decisions import Override
from eyedesk.clinic.visits.outcomes import Outcome, close_visit
from eyedesk.errors import FieldError
from tests.clinic.samples import (
    ADMINISTRATOR,
    CLINICIAN,
    GREEN,
    NURSE,
    ORANGE,
    OTHER_NURSE,
    RED,
    arrive,
    close,
    intake,
    set_up,
    trail,
)

LOWER = Override(level="yellow", reason="Only tap water")


def at_once(count, job):
    with ThreadPoolExecutor(count) as pool:
        futures = [pool.submit(job, number) for number in range(count)]
    return [future.exception() or future.result() for future in futures]


def test_a_visit_keeps_all_that_is_needed_to_explain_it(clinic):
    made = arrive(
        clinic, ORANGE | {"systemic": ["diabetes"]}, examination={"eye": "left", "acuity_left": "6/12"}
    )
    stored = visits.get(clinic, NURSE, made.id).latest
    again = clinic.assessor().assess(stored.answers)
    assert stored.answers["acuity"] == 0.5
    assert stored.result == again.to_dict()
    assert (stored.triage_model, stored.diagnosis_model) == tuple(again.models.values())
    assert (stored.knowledge_version, stored.by) == (again.knowledge_version, "Test Nurse")


def test_a_double_submit_makes_one_visit(clinic):
    clinic.database.check()
    made = at_once(6, lambda _: create_visit(clinic, NURSE, intake(number="A1"), key="once"))
    assert {visit.id for visit in made} == {1}
    assert len(queue.current(clinic, NURSE).waiting) == 1


def test_a_used_form_with_another_patient_in_it_is_not_taken_for_a_double_submit(clinic):
    create_visit(clinic, NURSE, intake(name="First"), key="form")
    with pytest.raises(Conflict, match="already saved"):
        create_visit(clinic, NURSE, intake(name="Second"), key="form")


def test_of_nurses_editing_at_once_one_saves_and_the_rest_are_told(clinic):
    visit = arrive(clinic)
    results = at_once(
        6, lambda n: reassess(clinic, OTHER_NURSE, visit.id, intake(name=f"Name {n}"), version=1)
    )
    refused = [str(result) for result in results if isinstance(result, Conflict)]
    assert refused == ["Second Nurse changed this visit after you opened it."] * 5
    assert len(visits.get(clinic, NURSE, visit.id).assessments) == 2


def test_a_reassessment_sent_twice_is_saved_once(clinic):
    visit = arrive(clinic)
    for _ in range(2):
        saved = reassess(clinic, NURSE, visit.id, intake(RED), version=1, key="again")
    assert [assessment.level for assessment in saved.assessments] == ["green", "red"]


def test_an_override_needs_a_reason(sqlite_clinic):
    with pytest.raises(FieldError, match="reason"):
        create_visit(sqlite_clinic, NURSE, intake(), override=Override(level="red", reason=" "))


@pytest.mark.parametrize("signer", [None, OTHER_NURSE, ADMINISTRATOR, replace(CLINICIAN, staff_id=None)])
@pytest.mark.parametrize("found", [intake(RED), intake(ORANGE), intake(examination={"pressure_left": 45})])
def test_only_a_named_clinician_can_go_below_a_flag(sqlite_clinic, signer, found):
    with pytest.raises(FieldError, match="a clinician must sign off"):
        create_visit(sqlite_clinic, NURSE, found, override=LOWER, signer=signer)
    assert not queue.current(sqlite_clinic, NURSE).waiting


def test_a_sign_off_is_recorded_under_the_clinicians_name(clinic):
    stored = create_visit(clinic, NURSE, intake(RED), override=LOWER, signer=CLINICIAN).latest
    assert (stored.recommended, stored.level, stored.basis) == ("red", "yellow", "overridden")
    assert stored.signed_off_by == "Test Clinician (clinician)"
    assert [entry.action for entry in trail(clinic, by="clinician")] == ["signed off a level"]


@pytest.mark.parametrize(
    ("first", "override"), [(RED, None), (GREEN, Override(level="red", reason="Unwell"))]
)
def test_recalculation_never_lowers_a_level_that_a_person_set(sqlite_clinic, first, override):
    visit = create_visit(sqlite_clinic, NURSE, intake(first), override=override)
    for version in (1, 2):
        visit = reassess(sqlite_clinic, NURSE, visit.id, intake(GREEN), version=version)
        assert (visit.level, visit.latest.recommended, visit.latest.basis) == ("red", "green", "kept")
    assert (
        reassess(
            sqlite_clinic, NURSE, visit.id, intake(GREEN), version=3, override=LOWER, signer=CLINICIAN
        ).level
        == "yellow"
    )


def test_a_lowering_outlasts_a_corrected_name_but_not_a_new_finding(sqlite_clinic):
    visit = create_visit(sqlite_clinic, CLINICIAN, intake(RED), override=LOWER)
    assert (
        reassess(sqlite_clinic, NURSE, visit.id, intake(RED, "Other Spelling"), version=1).level == "yellow"
    )
    assert reassess(sqlite_clinic, NURSE, visit.id, intake(RED | {"gritty": "yes"}), version=2).level == "red"


@pytest.mark.parametrize(
    ("flagged", "withdrawn"),
    [
        (intake(RED), intake(GREEN)),
        (intake(RED), intake({id: answer for id, answer in GREEN.items() if id != "chemical_splash"})),
        (intake(examination={"pressure_left": 45}), intake()),
        (intake(ORANGE), intake(GREEN)),
    ],
)
def test_a_flag_stays_on_its_visit_when_its_answer_is_withdrawn(sqlite_clinic, flagged, withdrawn):
    visit = create_visit(sqlite_clinic, NURSE, flagged)
    level, immediate = visit.level, visit.immediate
    for version in (1, 2):
        with pytest.raises(FieldError, match="a clinician must sign off"):
            reassess(sqlite_clinic, NURSE, 1, withdrawn, version=version, override=LOWER)
        visit = reassess(sqlite_clinic, NURSE, 1, withdrawn, version=version)
        assert (visit.level, visit.immediate, visit.summary[:8]) == (level, immediate, "Earlier:")
    visit = reassess(sqlite_clinic, NURSE, 1, withdrawn, version=3, override=LOWER, signer=CLINICIAN)
    assert (visit.level, visit.immediate, "Earlier" in visit.summary) == ("yellow", False, False)


def test_a_sign_off_reaches_only_as_far_down_as_it_went(sqlite_clinic):
    arrive(sqlite_clinic, RED)
    reassess(sqlite_clinic, CLINICIAN, 1, intake(), version=1, override=LOWER)
    assert reassess(sqlite_clinic, NURSE, 1, intake(GREEN | {"dryness": "yes"}), version=2).level == "yellow"
    with pytest.raises(FieldError, match="asks for yellow"):
        reassess(
            sqlite_clinic, NURSE, 1, intake(), version=3, override=Override(level="green", reason="Well")
        )
    assert reassess(sqlite_clinic, NURSE, 1, intake(RED), version=3).level == "red"


@pytest.mark.parametrize("table", ["assessments", "visit_events"])
def test_the_database_itself_keeps_a_visits_history_unchanged(clinic, table):
    arrive(clinic)
    with pytest.raises(StorageError) as refusal, clinic.database.writing() as session:
        session.execute(text(f"UPDATE {table} SET version = 9"))
    assert "never changed" in str(refusal.value.__context__)


def test_text_that_a_database_cannot_hold_is_dropped(clinic):
    assert arrive(clinic, name="Zoë\x00 \ud800'; --").patient.name == "Zoë '; --"


def test_moves_follow_the_states_and_a_stale_one_is_refused(clinic):
    visit = arrive(clinic)
    for _ in range(2):
        assert visits.move(clinic, NURSE, visit.id, "seen", version=1).version == 2
    with pytest.raises(Conflict):
        visits.move(clinic, OTHER_NURSE, visit.id, "left_unseen", version=1)
    for state in ("left_unseen", "closed"):
        with pytest.raises(FieldError, match="cannot be marked"):
            visits.move(clinic, NURSE, visit.id, state, version=2)
    with pytest.raises(NotFound):
        visits.get(clinic, NURSE, 10**30)


@pytest.mark.parametrize(
    ("answers", "outcome", "labels"),
    [
        (GREEN, {"condition": "acute_angle_closure", "treatment": "other"}, ("red", "red")),
        (ORANGE, {"condition": "dry_eye", "treatment": "none"}, ("green", "orange")),
        (GREEN, {"condition": "dry_eye", "treatment": "urgent_operation"}, ("red", "red")),
        (
            GREEN,
            {"condition": "other", "diagnosis": "Rare", "urgency": "yellow", "treatment": "none"},
            ("yellow",) * 2,
        ),
    ],
)
def test_closing_gives_both_labels(sqlite_clinic, answers, outcome, labels):
    visit = close_visit(
        sqlite_clinic, CLINICIAN, arrive(sqlite_clinic, answers).id, Outcome(**outcome), version=1
    )
    assert (visit.state, (visit.ecode_1, visit.ecode_2)) == ("closed", labels)


def test_only_a_clinician_closes_and_a_correction_keeps_the_first_outcome(clinic):
    visit, outcome = arrive(clinic), Outcome(condition="dry_eye", treatment="none")
    with pytest.raises(NotAllowed):
        close_visit(clinic, NURSE, visit.id, outcome, version=1)
    with pytest.raises(FieldError, match=r"diagnosis.*urgency"):
        close_visit(clinic, CLINICIAN, visit.id, Outcome(condition="other", treatment="none"), version=1)
    for _ in range(2):  # a double click
        close_visit(clinic, CLINICIAN, visit.id, outcome, version=1)
    with pytest.raises(FieldError, match="closed"):
        reassess(clinic, NURSE, visit.id, intake(), version=2)
    visit = close_visit(
        clinic, CLINICIAN, visit.id, Outcome(condition="chalazion", treatment="none"), version=2
    )
    assert (visit.condition, [event.kind for event in visit.events]) == (
        "chalazion",
        ["waiting", *["closed"] * 2],
    )


def test_a_hand_in_is_found_by_its_code_and_joins_the_known_patient_on_arrival(clinic):
    known = close(clinic, arrive(clinic, number="AB123"))
    set_up(clinic, accept_hand_ins=True)
    details = PatientDetails(name="Test Patient", number="AB123")
    with pytest.raises(FieldError, match="consent"):
        hand_ins.hand_in(clinic, details, RED, consent=False, address="here")
    codes = {hand_ins.hand_in(clinic, details, RED, consent=True, address="here", key="k") for _ in range(2)}
    assert len(codes) == 1
    visit = search.find(clinic, NURSE, hand_ins.spaced(codes.pop()).lower()).by_code
    assert (visit.state, visit.level, visit.patient.number) == ("expected", "red", None)
    visit = reassess(clinic, NURSE, visit.id, intake(ORANGE, number="AB123"), version=1, arrived=True)
    assert (visit.state, visit.level, visit.patient_id) == ("waiting", "red", known.patient_id)
    with clinic.database.reading() as session:
        assert session.query(Patient).count() == 1


def test_the_trail_says_who_saw_and_changed_a_visit_and_nothing_of_the_patient(clinic):
    visit = arrive(clinic, name="Private Name")
    arrive(clinic)
    for _ in range(3):
        queue.current(clinic, OTHER_NURSE)
    visits.get(clinic, CLINICIAN, visit.id)
    reassess(clinic, NURSE, visit.id, intake(RED, "Private Renamed"), version=1)
    assert [(e.actor, e.action, e.detail) for e in trail(clinic, record=f"visit {visit.id}")] == [
        ("nurse", "reassessed a visit", "changed name, findings (5)"),
        ("nurse", "corrected a patient", "name"),
        ("clinician", "saw a visit", ""),
        ("second", "saw the queue", "visits 1 2"),
        ("nurse", "created a visit", ""),
    ]

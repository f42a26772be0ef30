"""Intake, the queue and the visit, without JavaScript."""

import pytest

from eyedesk import Assessor
from eyedesk.clinic import queue, visits
from eyedesk.clinic.visits import search
from eyedesk.web.current import model_in_use, provide_assessor
from tests import released
from tests.clinic.samples import (
    GREEN,
    NURSE,
    ORANGE,
    PASSWORD,
    RED,
    WELL,
    arrive,
    employ,
    set_up,
)
from tests.web.patients import go_through, healthy
from tests.web.staff.desk import Desk


def verdict(desk):
    return desk.page.texts("//*[contains(@class, 'verdict')]")[0]


@pytest.fixture
def form(nurse):
    nurse.follow("New patient")
    return nurse.fill(name="Test Patient")


def test_every_answer_can_be_given(form, knowledge):
    names = set(form.page.root.xpath("//input/@name"))
    unasked = {id for id in knowledge.questions if names.isdisjoint({id, f"q-{id}"})}
    assert unasked == {"examined"}


def test_the_nurse_is_told_of_safeguarding_and_of_minutes_that_matter(form):
    page = form.fill(q_age="6 weeks", q_red_eye="blood_patch", q_chemical_splash="yes").press("Update")
    assert "Follow your safeguarding route" in page.text
    assert "Immediate: minutes matter" in page.text


def test_staff_are_told_what_an_old_model_lacks(app, nurse):
    assert "out of date" not in nurse.open("/staff/queue").text
    old = Assessor(diagnosis_model=released.DIAGNOSIS_MODEL)
    provide_assessor(app, lambda: old)
    assert "does not know the conditions retrobulbar_haemorrhage" in nurse.open("/staff/queue").text


def test_only_none_of_these_turns_unknown_into_no(form, sqlite_clinic):
    form.fill(q_flashes="yes", none="sight").press("Update")
    form.press("Save")
    answers = visits.get(sqlite_clinic, NURSE, 1).latest.answers
    assert (answers["flashes"], answers["floaters"], "chemical_splash" in answers) == ("yes", "no", False)
    assert "Not known: Chemical in the eye" in form.page.text


def test_a_level_is_not_accepted_unseen(form):
    assert form.fill(pressure_left="48", q_age="60").press("Save", 422).errors == [
        "Level: these answers make it red; save again to accept that"
    ]
    assert form.press("Save").heading == "Visit 1: red, waiting"
    assert "Very high pressure" in form.follow("Queue").text


def test_a_wrong_entry_is_named_and_kept_and_hides_no_emergency(form):
    form.fill(name="", born="31/2/1960", acuity_right="0.3", q_pain_score="11", q_stroke_signs="yes")
    page = form.press("Save", 422)
    assert [error.partition(":")[0] for error in page.errors] == [
        "Name",
        "Date of birth",
        "Acuity, right",
        "Pain out of 10",
    ]
    assert "is 0.3 decimal or logMAR?" in page.text
    assert (verdict(form), form.value("born")) == ("Red: emergency", "31/2/1960")
    page = form.fill(name="Unknown", born="", acuity_scale="logmar", q_pain_score="").press("Save")
    assert "Right 0.3; left not recorded (bare numbers are logMAR)" in page.text


def test_an_empty_form_makes_no_visit(form):
    assert "at least one answer" in form.press("Save", 422).errors[0]


def test_a_pain_score_is_not_dropped_because_pain_was_denied(form, sqlite_clinic):
    form.fill(none="pain", q_pain_score="8").press("Update")
    assert verdict(form) == "Orange: urgent"


def test_a_double_submit_makes_one_visit_and_a_reused_form_loses_no_patient(form, sqlite_clinic):
    form.fill(q_chemical_splash="yes").press("Update")
    path, fields = form.submission("Save")
    assert {form.post(path, fields).heading for _ in range(2)} == {"Visit 1: red, waiting"}
    fields["name"] = "Second Patient"
    assert "will make a separate visit" in form.post(path, fields, 409).errors[0]
    assert form.press("Save").heading == "Visit 2: red, waiting"


def test_going_below_a_red_flag_needs_a_clinicians_own_password(form, sqlite_clinic):
    employ(sqlite_clinic, "clinician")
    page = form.fill(q_chemical_splash="yes", level="green").press("Save", 422)
    assert [error.partition(":")[0] for error in page.errors] == ["Reason", "Sign-off"]
    for signer, password in (("clinician", "a guess"), ("nurse", PASSWORD)):
        page = form.fill(reason="Only water", signer=signer, signer_password=password).press("Save", 422)
        assert page.errors[0].startswith("Sign-off")
        assert password not in page.response.text
    page = form.fill(signer="clinician", signer_password=PASSWORD).press("Save")
    assert "Signed off below a red flag by Test Clinician (clinician)" in page.text
    assert "Overridden by Test Nurse; eyedesk gave red" in page.text


def test_reassessing_with_no_change_changes_nothing(nurse, sqlite_clinic):
    found = {
        "eye": "left",
        "acuity_left": "0.3",
        "acuity_scale": "logmar",
        "ph_left": 7.25,
        "medicines": "A; B",
    }
    answers = WELL | {"flashes": "yes", "systemic": ["diabetes"], "pain_score": 2, "eye_pain": "dull"}
    arrive(sqlite_clinic, answers, examination=found | {"note": "One\nTwo"}, born="3/2/1960", number="A1")
    nurse.open("/staff/visits/1/reassess")
    nurse.press("Save")
    first, second = visits.get(sqlite_clinic, NURSE, 1).assessments
    assert (second.answers, second.examination) == (first.answers, first.examination)


def test_an_implied_no_does_not_survive_its_branch_opening(nurse, sqlite_clinic):
    arrive(sqlite_clinic, GREEN)
    nurse.open("/staff/visits/1/reassess")
    nurse.fill(q_eye_pain="dull").press("Update")
    nurse.press("Save")
    assert "pain_on_movement" not in visits.get(sqlite_clinic, NURSE, 1).latest.answers


def test_the_handover_leads_with_the_red_flags(nurse, sqlite_clinic):
    arrive(sqlite_clinic, RED, examination={"eye": "right", "only_seeing_eye": "yes"})
    page = nurse.open("/staff/visits/1/handover")
    assert page.texts("//main//h2")[0] == "Red flags"
    assert all(words in page.text for words in ("Chemical splash", "Right. ONLY SEEING EYE", "simulated"))
    assert "Allergies: no" not in page.text


def test_an_urgent_patient_who_leaves_is_chased(nurse, sqlite_clinic, clock):
    arrive(sqlite_clinic, RED)
    clock.advance(minutes=6)
    assert "Overdue" in nurse.follow("Queue").text
    stale = nurse.submission("Seen")
    assert "Urgent patients to chase (1)" in nurse.press("Left unseen").text
    assert "changed this visit" in nurse.post(*stale).text
    assert nurse.follow("Search").root.xpath("//*[@id='alert-count'][not(@hidden)]")
    nurse.open("/staff/visits/1")
    nurse.press("Clear the alert", 422)
    assert "Phoned" in nurse.fill(action_taken="Phoned").press("Clear the alert").text
    assert "to chase" not in nurse.follow("Queue").text


def test_a_clinician_closes_a_visit(desk_of, sqlite_clinic):
    arrive(sqlite_clinic, ORANGE)
    desk = desk_of("clinician")
    desk.fill(text="patient").press("Search")
    desk.follow("Test Patient")
    desk.follow("Close")
    assert desk.fill(condition="dry_eye").press("Save", 422).errors == ["Treatment: this is needed"]
    assert "ECode I is green, and ECode II is orange" in desk.fill(treatment="other").press("Save").text
    assert desk.open("/staff/visits/1/reassess").heading == "Visit 1: orange, closed"


@pytest.mark.parametrize(
    ("language", "offer", "send", "no_waiting"),
    [
        ("en", "Send your", "Send my", "Do not wait for a reply"),
        ("es", "Enviar sus", "Enviar mis", "No espere una respuesta"),
    ],
)
def test_a_patient_hands_in_and_the_nurse_opens_it(
    app, nurse, sqlite_clinic, language, offer, send, no_waiting
):
    set_up(sqlite_clinic, accept_hand_ins=True)
    model_in_use(app).refresh()
    patient = Desk(app)
    patient.open(f"/?lang={language}")
    advice = patient.post("/questions", patient.fill(chemical_splash="yes").page.fields()).heading
    assert no_waiting in patient.press(offer).text
    assert len(patient.fill(send_name="Test Patient").press(send, 422).errors) == 1
    assert not queue.current(sqlite_clinic, NURSE).hand_ins
    submission = patient.fill(send_consent="yes").submission(send)
    (code,) = {patient.post(*submission).texts("//*[@class='hand-in-code']")[0] for _ in range(2)}
    assert (patient.page.heading, no_waiting in patient.page.text) == (advice, True)
    assert not patient.client._cookies

    nurse.fill(text=code.lower()).press("Search")
    assert (nurse.value("name"), nurse.value("q-chemical_splash")) == ("Test Patient", "yes")
    assert nurse.press("Save").heading == "Visit 1: red, waiting"


def test_hand_ins_are_off_until_turned_on_and_the_patient_gets_back_to_the_advice(visitor, app, knowledge):
    result = go_through(visitor, healthy(knowledge, itching="yes")).result
    assert "Send your answers" not in result.text
    patient = Desk(app)
    assert "Nothing has been sent" in patient.post("/send", result.fields(), 403).text
    assert patient.press("Go back").heading == result.heading


def test_an_override_cannot_lower_a_level_that_nobody_saw(desk_of):
    desk = desk_of("clinician")
    desk.follow("New patient")
    desk.fill(name="Test Patient", q_age="60").press("Update")
    page = desk.fill(level="orange", reason="Looks unwell", pressure_left="48").press("Save", 422)
    assert page.errors == ["Level: these answers make it red; save again to lower it to orange"]
    assert desk.press("Save").heading == "Visit 1: orange, waiting"


def test_someone_who_left_rejoins_the_queue_only_when_said_to_be_here(nurse, sqlite_clinic):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, RED).id, "left_unseen", version=1)
    nurse.open("/staff/visits/1/reassess")
    assert "not among those waiting" in nurse.fill(phone="0100").press("Save").text
    assert queue.count_alerts(sqlite_clinic, NURSE) == 1
    nurse.open("/staff/visits/1/reassess")
    path, fields = nurse.submission("Save")
    fields["where"] = ""
    assert nurse.post(path, fields).heading == "Visit 1: red, waiting"


def test_every_unclosed_visit_can_be_reached_from_the_queue(nurse, sqlite_clinic, monkeypatch):
    monkeypatch.setattr(queue, "MOST_LISTED", 2)
    monkeypatch.setattr(search, "MOST_FOUND", 2)
    for name in ("Oldest", "Middle", "Newest"):
        visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, name=name).id, "seen", version=1)
    assert "Oldest" not in nurse.follow("Queue").text
    nurse.follow("Search those seen")
    assert "Oldest" in nurse.follow("Older visits").text


def test_a_malformed_origin_is_refused_without_a_traceback(app):
    assert app.test_client().post("/staff/intake", headers={"Origin": "http://["}).status_code == 400

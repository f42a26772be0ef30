"""What the patient meets in sending their answers ahead, and what the nurse then sees."""

import pytest

from eyedesk.clinic import queue
from eyedesk.web.current import model_in_use
from tests.clinic.samples import NURSE, set_up
from tests.web.patients import go_through, healthy
from tests.web.visitor import Visitor

CODE = "//*[@class='hand-in-code']"


@pytest.fixture
def patient(app, sqlite_clinic):
    set_up(sqlite_clinic, accept_hand_ins=True)
    model_in_use(app).refresh()
    visitor = Visitor(app)
    visitor.open()
    return visitor


def send(patient, name="Test Patient", **details):
    patient.press("Send your answers")
    return patient.fill(send_name=name, send_consent="yes", **details).press()


def senders(clinic):
    return [visit.patient.name for visit in queue.current(clinic, NURSE).hand_ins]


def test_going_back_correcting_the_name_and_reloading_make_one_visit(patient, sqlite_clinic):
    first = patient.fill(chemical_splash="yes").page.fields()
    patient.press()
    code = send(patient).texts(CODE)
    patient.post("/questions", first)  # as the browser's Back does
    assert "not kept" not in patient.page.text
    patient.press("Send your answers")
    corrected = patient.fill(send_name="Right Name", send_consent="yes").page.fields()
    assert [patient.post("/send", corrected).texts(CODE) for _ in range(3)] == [code] * 3
    assert senders(sqlite_clinic) == ["Right Name"]


def test_a_name_is_not_changed_once_staff_have_taken_the_record_over(patient, nurse, sqlite_clinic):
    patient.fill(chemical_splash="yes").press()
    patient.press("Send your answers")
    fields = patient.fill(send_name="Test Patient", send_consent="yes").page.fields()
    (code,) = patient.press().texts(CODE)
    nurse.fill(text=code).press("Search")
    nurse.press("Save")
    fields["send-name"] = "Someone Else"
    assert patient.post("/send", fields).texts(CODE) == [code]
    assert "Someone Else" not in nurse.open("/staff/visits/1").text


def test_the_code_page_prints_and_switches_language_and_offers_no_second_send(patient):
    patient.fill(chemical_splash="yes").press()
    page = send(patient)
    assert page.root.xpath("//button[@data-print]")
    assert "Send your answers" not in page.text
    spanish = patient.press("Español")
    assert (spanish.root.get("lang"), spanish.texts(CODE)) == ("es", page.texts(CODE))


def test_changed_answers_lose_the_code_and_can_be_sent_again(patient, sqlite_clinic):
    patient.fill(chemical_splash="yes").press()
    code = send(patient).texts(CODE)
    patient.press("Back")
    assert not patient.fill(stroke_signs="yes").press().texts(CODE)
    assert send(patient).texts(CODE) != code


def test_switching_language_sends_nothing_and_keeps_the_name(patient, sqlite_clinic):
    patient.fill(chemical_splash="yes").press()
    patient.press("Send your answers")
    page = patient.fill(send_name="Test Patient", send_consent="yes").press("Español")
    assert (page.fields()["send-name"], senders(sqlite_clinic)) == ("Test Patient", [])


@pytest.mark.parametrize(
    ("phone", "status"),
    [("call me", 422), ("12", 422), ("0" * 16, 422), ("+44 (0)20 7946-0123", 200), ("", 200)],
)
def test_a_phone_number_must_be_one(patient, phone, status):
    patient.fill(chemical_splash="yes").press()
    patient.press("Send your answers")
    fields = patient.fill(send_name="Test Patient", send_phone=phone, send_consent="yes").page.fields()
    assert len(patient.post("/send", fields, status).errors) == (status == 422)


def test_the_nurse_reads_the_patients_own_words_age_and_sight_test_as_they_were_written(
    patient, nurse, knowledge
):
    record = healthy(
        knowledge, who="child", age="10 days", acuity="6/9", watering="yes", complaint="<i>Watery</i> eye"
    )
    go_through(patient, record)
    (code,) = send(patient).texts(CODE)
    page = nurse.fill(text=code).press("Search")
    assert (nurse.value("q-age"), nurse.value("q-acuity")) == ("10 days", "6/9")
    assert "In the patient's own words: <i>Watery</i> eye" in page.text

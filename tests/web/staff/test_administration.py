"""The settings, the audit trail, and records that cannot be written."""

import pytest

from eyedesk.clinic import Clinic, Database, queue, settings, visits
from eyedesk.clinic.access import tokens
from eyedesk.clinic.patients import records
from eyedesk.web import create_app
from eyedesk.web.current import model_in_use
from tests.clinic.samples import ADMINISTRATOR, CLINICIAN, NURSE, OTHER_NURSE, RED, arrive, set_up, trail
from tests.web.staff.mishaps import read_only
from tests.web.visitor import Visitor


@pytest.fixture
def administrator(desk_of):
    return desk_of("administrator")


def advice(app):
    patient = Visitor(app)
    patient.open()
    return patient.fill(stroke_signs="yes").press()


def test_the_clinics_name_and_numbers_reach_patients_even_without_the_database(
    app, administrator, sqlite_clinic, assessor
):
    administrator.follow("Settings")
    assert administrator.fill(emergency_number="soon").press("Save", 422).errors == [
        "Emergency number: write a phone number, in digits"
    ]
    administrator.fill(name="Test Clinic", emergency_number="999", time_zone="europe/london").press("Save")
    assert administrator.value("time_zone") == "Europe/London"
    reply = app.test_client().post("/api/v1/assess", json={"answers": RED}).json
    assert reply["advice"]["emergency_number"] == "999"

    sqlite_clinic.database.close()
    sqlite_clinic.database.file.write_text("not a database " * 100)
    restarted = create_app(assessor, {"CLINIC": Clinic(Database(sqlite_clinic.database.url))})
    model_in_use(restarted).start_up()
    for page in map(advice, (app, restarted)):
        assert page.title.endswith("Test Clinic")
        assert "tel:999" in page.root.xpath("//a/@href")


def test_a_stale_settings_form_reverses_nothing(administrator, sqlite_clinic):
    administrator.follow("Settings")
    set_up(sqlite_clinic, accept_hand_ins=True, wait_red=1, wait_green=100)
    page = administrator.fill(wait_red="2", phone="0100").press("Save", 422)
    assert page.errors[0].startswith("Red: somebody has just made this 1")
    administrator.press("Save")
    wanted = settings.Settings(accept_hand_ins=True, wait_red=2, wait_green=100, phone="0100")
    assert settings.current(sqlite_clinic) == wanted


def test_an_administrator_learns_who_opened_a_record_from_its_hospital_number(
    administrator, sqlite_clinic, clock
):
    arrive(sqlite_clinic, name="Private Name", number="H7003")
    arrive(sqlite_clinic)
    secret = tokens.issue(sqlite_clinic, ADMINISTRATOR, tokens.NewToken(name="Records system", role="nurse"))
    visits.get(sqlite_clinic, tokens.authenticate(sqlite_clinic, secret), 1)
    records.get(sqlite_clinic, CLINICIAN, 1)
    queue.current(sqlite_clinic, OTHER_NURSE)
    visits.get(sqlite_clinic, NURSE, 2)

    def who(**wanted):
        administrator.follow("Audit trail")
        page = administrator.fill(**wanted).press("Filter")
        assert "Private" not in page.text
        return page.texts("//tbody/tr/td[2]")

    token = "Records system (token 1)"
    assert who(record="h 7003", lists="yes") == ["second", "clinician", token, "nurse"]
    assert who(record="H7003", action="SAW") == ["clinician", token]
    assert who(record="Visit 2") == who(record="2") == ["nurse", "nurse"]
    assert who(by="records") == [token]
    today = f"{clock().astimezone():%d %b %Y}"
    assert (who(by="second", since=today, until=today), who(until="1/1/2020")) == (["second"], [])
    for wrong in ({"record": "7003"}, {"record": "nonsense"}, {"by": "nobody"}, {"since": "soon"}):
        administrator.follow("Audit trail")
        page = administrator.fill(**wrong).press("Filter", 422)
        assert (len(page.errors), page.texts("//tbody/tr")) == (1, [])


def test_records_that_cannot_be_written_are_reported_and_can_still_be_read(app, nurse, sqlite_clinic, caplog):
    arrive(sqlite_clinic, RED)
    with read_only(sqlite_clinic):
        health = app.test_client().get("/health/clinic")
        assert (health.status_code, health.json["database"]) == (503, "read_only")
        assert "nothing can be saved" in nurse.follow("Queue").text
        assert "Chemical splash" in nurse.follow("Test Patient").text
    assert "saw a visit" in caplog.text
    assert "nothing can be saved" not in nurse.follow("Queue").text
    assert [entry.actor for entry in trail(sqlite_clinic, action="saw a visit")] == ["nurse"]
    assert app.test_client().get("/health/clinic").status_code == 200

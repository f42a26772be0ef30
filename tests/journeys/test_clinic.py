"""A nurse, a clinician and an administrator at work, and the patient who sends their answers ahead."""

import pytest
from playwright.sync_api import expect

from eyedesk.clinic import visits
from eyedesk.clinic.assessments import reassess
from eyedesk.clinic.patients import records
from eyedesk.web import create_app
from eyedesk.web.accounts.views import greeting
from eyedesk.web.current import model_in_use
from tests.clinic.samples import (
    NURSE,
    ORANGE,
    OTHER_NURSE,
    PASSWORD,
    RED,
    arrive,
    close,
    employ,
    intake,
    set_up,
)
from tests.journeys.conftest import PHONE
from tests.journeys.patient import choose, heading, leave_by, press
from tests.web.serving import running

DESK = {"width": 1366, "height": 768}
SLOWLY = {"timeout": 15_000}


@pytest.fixture
def site(serve, sqlite_clinic, quick_passwords):
    set_up(sqlite_clinic, accept_hand_ins=True)
    app = create_app(sqlite_clinic.assessor(), {"CLINIC": sqlite_clinic})
    model_in_use(app).refresh()
    return serve(app)


@pytest.fixture
def sign_in(open_page, site, sqlite_clinic):
    def signed_in(role, path="/staff", viewport=DESK):
        page = open_page(site + path, viewport=viewport)
        page.clock.install()
        page.get_by_label("Username").fill(employ(sqlite_clinic, role).handle)
        page.get_by_label("Password").fill(PASSWORD)
        press(page)
        return page

    return signed_in


def follow(page, link):
    with page.expect_navigation():
        page.get_by_role("link", name=link).first.click()


def mark(page, question, answer):
    page.get_by_role("radiogroup", name=question).get_by_role("radio", name=answer, exact=True).check()


def keys(page, text):
    """Type it, with | for Tab."""
    for number, part in enumerate(text.split("|")):
        if number:
            page.keyboard.press("Tab")
        page.keyboard.type(part)


def test_a_nurse_triages_by_keyboard_and_prints_the_handover(sign_in, check_accessible, sqlite_clinic):
    page = sign_in("nurse", "/staff/intake")
    page.get_by_text("The full grid").click()
    page.get_by_label("Name", exact=True).focus()
    keys(page, "Test Patient|H123|4/5/1958||f\nPenicillin||nnr0.3|6/6|")
    expect(page.locator("#acuity_right-error")).to_contain_text("decimal or logMAR", **SLOWLY)
    keys(page, "l||||gritty\nforeign\n")
    expect(page.locator(".verdict")).to_have_text("Orange: urgent", **SLOWLY)
    expect(page.locator("#ask-next")).to_have_text("Chemical in the eye")
    expect(page.get_by_role("heading", name="Differential")).to_be_visible()
    check_accessible(page)
    keys(page, "bleach")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("is still in Find a symptom")).to_be_visible()
    page.get_by_label("Find a symptom").clear()
    keys(page, "\nxxxxxxx11yn")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")

    assert heading(page) == "Visit 1: orange, waiting"
    saved = visits.get(sqlite_clinic, NURSE, 1).latest
    assert saved.result["open_questions"] == []
    expected = {"sex": "female", "acuity": 10**-0.3, "other_duration": "under_1_day", "other_worsening": "no"}
    assert expected.items() <= saved.answers.items()
    assert (saved.examination["eye"], saved.examination["drug_allergies"]) == ("right", "Penicillin")
    check_accessible(page)
    follow(page, "Handover summary")
    check_accessible(page)
    assert b"/Count 1\n" in page.pdf(format="A4")


def test_none_of_these_spares_what_was_marked_and_can_be_taken_back(sign_in):
    page = sign_in("nurse", "/staff/intake")
    page.get_by_text("The full grid").click()
    expect(page.get_by_role("heading", name="Sight: details")).to_be_hidden()
    mark(page, "Flashes of light", "Yes")
    expect(page.get_by_role("heading", name="Sight: details")).to_be_visible(**SLOWLY)
    for tick, floaters in ((True, "no"), (False, "")):
        page.get_by_role("checkbox", name="None of the others").set_checked(tick)
        chosen = [page.locator(f"[name=q-{id}]:checked").input_value() for id in ("flashes", "floaters")]
        assert chosen == ["yes", floaters]

    page.get_by_label("Find a symptom").fill("red")
    expect(page.locator("#found")).to_contain_text("goes to: Red eye")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[name=q-red_eye][value=marked]")).to_be_checked()


def test_nothing_typed_is_lost_to_a_sign_out_a_dead_server_or_a_colleague(
    sign_in, check_accessible, sqlite_clinic, clock
):
    arrive(sqlite_clinic, ORANGE)
    page = sign_in("nurse", "/staff/visits/1/reassess")
    with page.expect_response("**/result"):
        page.get_by_label("Medicines").fill("Timolol")
        page.get_by_label("Medicines").blur()

    clock.advance(minutes=20)
    page.clock.run_for(15_000)
    expect(page.get_by_role("dialog")).to_be_visible(**SLOWLY)
    for _ in range(3):
        page.keyboard.press("Escape")
    expect(page.get_by_label("Medicines")).to_be_hidden()
    check_accessible(page)
    page.get_by_label("Your password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden(**SLOWLY)

    page.route("**/reassess", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved. The server cannot be reached.")

    found = {"ph_left": 9, "medicines": "Aspirin"}
    reassess(sqlite_clinic, OTHER_NURSE, 1, intake(ORANGE, examination=found), version=1)
    page.clock.run_for(10_000)
    expect(page.locator("#changes")).to_contain_text("Second Nurse changed this visit", **SLOWLY)
    expect(page.locator(".verdict")).to_have_text("Red: emergency")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".error-summary")).to_be_focused(**SLOWLY)
    check_accessible(page)
    page.get_by_label("Both: Aspirin; Timolol").check()
    press(page, "Save")
    examination = visits.get(sqlite_clinic, NURSE, 1).latest.examination
    assert (examination["medicines"], examination["ph_left"]) == ("Aspirin; Timolol", 9)


def test_an_open_page_follows_the_record_unless_that_would_lose_typing(sign_in, sqlite_clinic):
    arrive(sqlite_clinic)
    page = sign_in("nurse", "/staff/visits/1/handover")
    page.evaluate("() => { window.print = () => (window.printed = document.title); }")
    reassess(sqlite_clinic, OTHER_NURSE, 1, intake(ORANGE), version=1)
    page.get_by_role("button", name="Print").click()
    expect(page.locator("#freshness")).to_contain_text("has been updated")
    assert page.evaluate("window.printed") is None
    page.get_by_role("button", name="Print").click()
    page.wait_for_function("() => window.printed")
    assert page.evaluate("window.printed").startswith("Handover: visit 1, orange")

    follow(page, "Back to the visit")
    page.get_by_label("Note, if any").fill("Half a note")
    reassess(sqlite_clinic, OTHER_NURSE, 1, intake(RED), version=2)
    page.clock.run_for(10_000)
    expect(page.locator("#freshness")).to_contain_text("This page is out of date")
    expect(page.get_by_label("Note, if any")).to_have_value("Half a note")


@pytest.mark.postgres
def test_a_nurse_takes_in_a_returning_patient_on_postgres_with_two_workers(
    open_page, postgres, open_clinic, check_accessible
):
    clinic = open_clinic(url := postgres.new_database())
    known = {"drug_allergies": "Penicillin", "only_seeing_eye": "yes"}
    close(clinic, arrive(clinic, name="Tést Ødegård", examination=known, born="12/3/1950"))
    close(clinic, arrive(clinic, name="Test Duplicate", born="12/3/1950", number="H7003"))
    employ(clinic, "nurse")
    with running("serve", "--workers", "2", until="running at", EYEDESK_DATABASE_URL=url) as (site, _):
        page = open_page(f"{site}/staff/intake", viewport=DESK)
        page.get_by_label("Username").fill("nurse")
        page.get_by_label("Password").fill(PASSWORD)
        press(page)
        page.get_by_text("The full grid").click()
        page.get_by_label("Name", exact=True).focus()
        keys(page, "Test Odegard||12 Mar 1950|")
        page.get_by_label("Tést Ødegård").check()
        expect(page.locator("#known")).to_contain_text("Drug allergies: Penicillin (Test Nurse")
        mark(page, "Blurred, dim or lost sight", "Yes")
        expect(page.locator("#result")).to_contain_text("Only seeing eye")
        check_accessible(page)
        press(page, "Save")

        follow(page, "Tést Ødegård")
        check_accessible(page)
        follow(page, "Test Duplicate")
        page.get_by_label("Tést Ødegård").check()
        check_accessible(page)
        press(page, "Merge the records")
        follow(page, "Queue")
        expect(page.get_by_role("row", name="Ødegård")).to_contain_text("born 12 Mar 1950 · No. H7003")
        press(page, "Seen")
        page.context.close()
    assert [visit.id for visit in records.get(clinic, NURSE, 1).visits] == [3, 2, 1]
    assert visits.get(clinic, NURSE, 3).state == "seen"


def test_the_queue_refreshes_itself_but_lets_an_idle_nurse_be_signed_out(
    sign_in, check_accessible, sqlite_clinic, clock
):
    page = sign_in("nurse", viewport=PHONE)
    for name in ("Test One", "Test Two"):
        arrive(sqlite_clinic, RED, name)
    visits.move(sqlite_clinic, OTHER_NURSE, 2, "left_unseen", version=1)
    clock.advance(minutes=10)
    page.clock.run_for(15_000)
    expect(page.get_by_role("row", name="Test One")).to_contain_text("Overdue", **SLOWLY)
    expect(page.get_by_role("link", name="Alerts: 1")).to_be_visible(**SLOWLY)
    check_accessible(page)
    clock.advance(minutes=5)
    page.clock.run_for(10_000)
    expect(page.get_by_role("dialog")).to_be_visible(**SLOWLY)
    expect(page.get_by_role("link", name="Test One")).to_be_hidden()


def test_a_patient_sends_ahead_and_a_nurse_on_a_phone_checks_them_in(
    open_page, site, sign_in, check_accessible, sqlite_clinic
):
    patient = open_page(site)
    choose(patient, "Did a chemical", "Yes")
    press(patient)
    press(patient, "Send your answers")
    patient.get_by_label("full name").fill("Test Patient")
    patient.get_by_label("I agree").check()
    check_accessible(patient)
    press(patient)
    check_accessible(patient)
    expect(patient.get_by_text("Rinse your eye now")).to_be_visible()
    assert not patient.context.cookies()
    code = patient.locator(".hand-in-code").inner_text()
    leave_by(patient, "history.back()")
    expect(patient.get_by_label("full name")).to_have_value("Test Patient")
    patient.wait_for_load_state()
    press(patient)
    expect(patient.locator(".hand-in-code")).to_have_text(code)

    employ(sqlite_clinic, "clinician")
    page = sign_in("nurse", viewport=PHONE)
    page.get_by_label("Patient or code").fill(patient.locator(".hand-in-code").inner_text())
    press(page, "Search")
    mark(page, "Accept the level", "Orange")
    page.get_by_label("Reason for the override").fill("Shampoo, already rinsed")
    page.get_by_label("Clinician's username").fill("clinician")
    page.get_by_label("Their password").fill(PASSWORD)
    check_accessible(page)
    press(page, "Save")
    assert heading(page) == "Visit 1: orange, waiting"


def test_a_clinician_finds_a_patient_and_closes_the_visit(sign_in, check_accessible, sqlite_clinic):
    arrive(sqlite_clinic, ORANGE, born="3/2/1960")
    page = sign_in("clinician")
    press(page, "Seen")
    check_accessible(page)
    page.get_by_label("Patient or code").fill("3/2/1960")
    press(page, "Search")
    check_accessible(page)
    follow(page, "Test Patient")
    follow(page, "Close with a diagnosis")
    expect(page.get_by_label("name of the diagnosis")).to_be_hidden()
    page.get_by_label("Final diagnosis").select_option("other")
    page.get_by_label("name of the diagnosis").fill("Something rare")
    page.get_by_label("how soon").select_option("green")
    page.get_by_label("Continuous monitoring").check()
    check_accessible(page)
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Closed. ECode I is orange, and ECode II is orange.")
    page.set_viewport_size(PHONE)
    check_accessible(page)


def test_an_administrator_sets_up_the_clinic(open_page, site, check_accessible, sqlite_clinic):
    page = open_page(greeting(sqlite_clinic, site).split()[-1])
    page.get_by_label("Full name").fill("First Account")
    page.get_by_label("Username").fill("first")
    for box in page.get_by_label("New password").all():
        box.fill(PASSWORD)
    check_accessible(page)
    press(page)

    page.get_by_label("Full name").fill("New Nurse")
    page.get_by_label("Username", exact=True).fill("new")
    press(page, "Add")
    check_accessible(page)
    page.get_by_label("Nurse", exact=True).check()
    press(page, "Add")
    check_accessible(page)
    follow(page, "API tokens")
    page.get_by_label("System").fill("Records system")
    press(page, "Issue")
    check_accessible(page)
    page.reload()
    assert page.get_by_role("link", name="Revoke").count() == 1

    for path in ("admin/people/2", "admin/settings", "admin/audit", "password", "queue"):
        page.goto(f"/staff/{path}")
        check_accessible(page)
    assert heading(page) == "You cannot do this"
    press(page, "Sign out")
    check_accessible(page)

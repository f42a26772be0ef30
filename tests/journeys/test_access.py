"""A shared desk that locks, and the screen on the wall."""

import pytest
from playwright.sync_api import expect

from eyedesk.clinic import visits
from eyedesk.clinic.access import displays
from eyedesk.web import create_app
from tests.clinic.samples import ADMINISTRATOR, GREEN, NURSE, PASSWORD, RED, arrive, employ, trail
from tests.journeys.patient import heading, press

DESK = {"width": 1366, "height": 768}


@pytest.fixture
def site(serve, sqlite_clinic, quick_passwords):
    return serve(create_app(sqlite_clinic.assessor(), {"CLINIC": sqlite_clinic}))


def give_password(page, username):
    page.locator("#sign-in-username").fill(username)
    page.locator("#sign-in-password").fill(PASSWORD)
    page.keyboard.press("Enter")


def test_a_colleague_takes_over_a_locked_intake_whose_cookie_has_gone(
    open_page, site, sqlite_clinic, check_accessible
):
    for role in ("nurse", "administrator", "clinician"):
        employ(sqlite_clinic, role)
    arrive(sqlite_clinic, RED)
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, RED, "Other").id, "left_unseen", version=1)
    page = open_page(f"{site}/staff/visits/1/reassess", viewport=DESK)
    page.clock.install()
    give_password(page, "nurse")
    expect(page.get_by_label("Find a symptom")).to_be_visible()  # once the scripts have started
    medicines = page.get_by_label("Medicines")
    with page.expect_response("**/result"):
        medicines.fill("Timolol")
        medicines.blur()
    page.get_by_role("contentinfo").scroll_into_view_if_needed()
    expect(page.get_by_role("banner")).not_to_be_in_viewport()
    expect(page.get_by_role("link", name="Alerts: 1")).to_be_in_viewport(ratio=1)

    page.context.clear_cookies()
    page.clock.run_for(15_000)
    give_password(page, "administrator")
    expect(page.get_by_role("dialog")).to_contain_text("may not see this page")
    expect(medicines).to_be_hidden()
    check_accessible(page)

    give_password(page, "clinician")
    expect(medicines).to_be_visible()
    expect(page.get_by_role("navigation", name="Account")).to_contain_text("Test Clinician")
    assert [e for e in trail(sqlite_clinic) if (e.actor, e.visit_id) == ("clinician", 1)]
    press(page, "Save")
    assert heading(page).startswith("Visit 1")
    assert "Timolol" in page.get_by_role("main").inner_text()
    assert "Test Clinician" in page.get_by_role("main").inner_text()


def test_a_second_click_is_ignored_until_the_page_comes_back(open_page, site):
    page = open_page(f"{site}/staff/sign-in")
    # An event made by script is seen by every listener, but sends nothing.
    submit = "document.forms[0].dispatchEvent(new Event('submit', {bubbles: true, cancelable: true}))"
    assert [page.evaluate(submit), page.evaluate(submit)] == [True, False]
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    assert page.evaluate(submit)


def test_the_wall_fits_its_screen_and_says_when_it_is_stale_or_revoked(
    open_page, site, sqlite_clinic, check_accessible
):
    link = displays.add(sqlite_clinic, ADMINISTRATOR, displays.NewDisplay(name="Corridor"))
    page = open_page(f"{site}/staff/wall/link/{link}", viewport=DESK)
    page.clock.install()
    press(page)
    for number in range(40):
        arrive(sqlite_clinic, RED if number < 3 else GREEN, f"Patient {number}")
    page.clock.run_for(10_000)
    expect(page.get_by_role("listitem").nth(39)).to_be_in_viewport(ratio=1)
    check_accessible(page)

    stale = page.get_by_text("Out of date")
    expect(stale).to_be_hidden()
    page.route("**/wall", lambda route: route.abort(), times=1)
    page.clock.run_for(10_000)
    expect(stale).to_be_visible()
    page.clock.run_for(10_000)
    expect(stale).to_be_hidden()
    page.evaluate("document.getAnimations().forEach((waiting) => waiting.finish())")
    expect(stale).to_be_visible()

    displays.DISPLAYS.revoke(sqlite_clinic, ADMINISTRATOR, 1)
    page.clock.run_for(10_000)
    expect(page.get_by_role("alert")).to_contain_text("revoked")
    expect(page.get_by_role("listitem")).to_have_count(0)

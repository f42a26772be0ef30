"""A clinician reads the figures and activates a candidate, and an administrator undoes it."""

import pytest
from playwright.sync_api import expect

from eyedesk.clinic import demo
from eyedesk.web import create_app
from tests.clinic.models.samples import candidate
from tests.clinic.samples import RED
from tests.journeys.conftest import PHONE
from tests.journeys.patient import press

DESK = {"width": 1366, "height": 768}


@pytest.fixture
def sign_in(serve, open_page, sqlite_clinic, quick_passwords):
    passwords = demo.fill(sqlite_clinic, 40)
    site = serve(create_app(sqlite_clinic.assessor(), {"CLINIC": sqlite_clinic, "DEMO": True}))

    def signed_in(role, viewport):
        page = open_page(f"{site}/staff", viewport=viewport)
        page.get_by_label("Username").fill(role)
        page.get_by_label("Password").fill(passwords[role])
        press(page)
        return page

    return signed_in


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def model_answering(page):
    return page.request.post("/api/v1/assess", data={"answers": RED}).json()["models"]["triage"]


def test_a_clinician_activates_a_candidate_and_an_administrator_undoes_it(
    sign_in, check_accessible, sqlite_clinic
):
    worse, better = candidate(sqlite_clinic, red=0), candidate(sqlite_clinic, red=2)
    page = sign_in("clinician", DESK)
    installed = model_answering(page)
    follow(page, "Figures")
    expect(page.get_by_role("img")).to_have_count(4)
    page.get_by_text("Visits each day, as a table").click()
    assert (
        sum(map(int, page.get_by_label("Visits each day", exact=True).locator("td").all_inner_texts()))
        == 38  # two of the 40 are still expected
    )
    assert not page.locator("[style], style").count()
    check_accessible(page)

    follow(page, "Model")
    follow(page, worse)
    expect(page.get_by_role("heading", name="This candidate cannot be activated")).to_be_visible()
    check_accessible(page)
    follow(page, "Back")
    follow(page, better)
    check_accessible(page)
    follow(page, "Activate this model", "button")
    assert model_answering(page) == better

    page = sign_in("administrator", PHONE)
    follow(page, "Figures")
    follow(page, "52 weeks")
    assert "Visits to review" not in page.content()
    check_accessible(page)
    follow(page, "Model")
    check_accessible(page)
    follow(page, "Undo the activation", "button")
    page.get_by_text("Triage: past activations").click()
    expect(page.get_by_text("Undone by Demo administrator")).to_be_visible()
    assert model_answering(page) == installed

"""A clinician trains a model from the page, watches it finish, and puts it to use."""

import pytest
from playwright.sync_api import expect

from eyedesk.web import create_app
from tests.clinic.samples import PASSWORD, employ
from tests.journeys.patient import press
from tests.test_docs import ROOT


@pytest.mark.usefixtures("quick_passwords")
def test_a_clinician_trains_a_lens_model(serve, open_page, check_accessible, sqlite_clinic):
    employ(sqlite_clinic, "clinician")
    page = open_page(f"{serve(create_app(sqlite_clinic.assessor(), {'CLINIC': sqlite_clinic}))}/staff")
    page.get_by_label("Username").fill("clinician")
    page.get_by_label("Password").fill(PASSWORD)
    press(page)
    page.goto("/staff/training")
    check_accessible(page)

    page.get_by_role("main").get_by_role("link", name="Lens power").click()
    page.get_by_text("What goes in each column").click()
    check_accessible(page)
    page.get_by_label("File").set_input_files(ROOT / "examples/lens_outcomes.csv")
    page.get_by_label("More excluding words").fill("pterygium, ptosis")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("heading", name="The model is trained")).to_be_visible(timeout=120_000)
    check_accessible(page)

    page.get_by_role("link", name="Read how it did").click()
    expect(page.locator("body")).to_contain_text("pterygium")
    page.go_back()
    page.get_by_role("link", name="Review and activate").click()
    page.get_by_role("button", name="Activate this model").click()
    expect(page.get_by_role("status")).to_contain_text("is now in use")

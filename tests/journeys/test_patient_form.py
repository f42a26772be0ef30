from dataclasses import replace

import pytest
from playwright.sync_api import expect

from eyedesk.assessment import Assessor
from eyedesk.knowledge import load_knowledge
from eyedesk.knowledge.entries import Clinic
from eyedesk.web import create_app
from tests.journeys.patient import answer_screen, choose, go_through, heading, leave_by, press, skip_ahead
from tests.web.patients import healthy

CLINIC = Clinic(name="Riverside Eye Clinic", emergency_number="112", phone="020 7946 0123")
KNOWLEDGE = replace(load_knowledge(), clinic=CLINIC)
HAY_FEVER = {"itching": "yes", "watering": "yes", "allergy": "yes", "other_eyes": "both"}
EVERY_BRANCH = healthy(
    KNOWLEDGE,
    floaters="yes",
    flashes="yes",
    eye_pain="dull",
    pain_score=2.0,
    red_eye="mild",
    eye_surgery=["other"],
)
# A 1280 px window at 200% zoom.
ZOOMED = {"viewport": {"width": 640, "height": 400}, "device_scale_factor": 2}


@pytest.fixture(scope="module")
def app():
    return create_app(Assessor(knowledge=KNOWLEDGE))


@pytest.fixture(scope="module")
def site(serve, app):
    return serve(app)


def test_every_screen_and_its_errors_are_accessible_on_a_small_phone(open_page, site, check_accessible):
    page = open_page(site)
    while heading(page) != "Check your answers":
        check_accessible(page)
        for box in page.locator("input[type=text]").all():
            box.fill("no idea at all")
        press(page)
        expect(page.get_by_role("alert")).to_be_focused()
        check_accessible(page)
        for box in page.get_by_role("textbox").all():
            box.clear()
        answer_screen(page, EVERY_BRANCH)
        press(page)
    check_accessible(page)
    press(page)
    assert heading(page) == "Get advice today"
    check_accessible(page)


@pytest.mark.parametrize(
    ("record", "advice"),
    [
        (healthy(KNOWLEDGE, chemical_splash="yes"), "Start first aid now"),
        (healthy(KNOWLEDGE, stroke_signs="yes"), "Call an ambulance now"),
        (healthy(KNOWLEDGE, **HAY_FEVER, fever=None), "Be seen within 7 days"),
        (healthy(KNOWLEDGE, **HAY_FEVER), "Book a routine visit if it does not settle"),
        ({}, "Phone for advice now"),
    ],
    ids=["first aid", "red", "yellow", "green", "sure of nothing"],
)
def test_every_result_is_accessible(open_page, site, app, check_accessible, record, advice):
    page = open_page(site)
    skip_ahead(page, app, record)
    assert heading(page) == advice
    check_accessible(page)


def test_in_spanish_at_200_percent_with_a_doubt(open_page, site, check_accessible):
    def fits(page):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page = open_page(site, locale="es-MX", **ZOOMED)
    record = {id: answer for id, answer in EVERY_BRANCH.items() if id != "chemical_splash"}
    go_through(page, record, until="El paciente")
    expect(page.get_by_text("lave el ojo con agua corriente durante 20 minutos")).to_be_visible()
    check_accessible(page)
    go_through(page, record, on_each=fits)
    assert heading(page) == "Llame ahora para pedir consejo"
    check_accessible(page)
    press(page, "English")
    assert heading(page) == "Phone for advice now"


def test_a_chemical_splash_without_javascript(open_page, site):
    page = open_page(site, java_script_enabled=False)
    choose(page, "Did a chemical", "Yes")
    press(page)
    expect(page.get_by_text("Rinse your eye now")).to_be_in_viewport()
    assert page.get_by_role("link", name="112").first.get_attribute("href") == "tel:112"
    press(page, "Back")
    expect(page.get_by_label("Yes").first).to_be_checked()
    assert not page.context.cookies()


def test_words_are_confirmed_and_a_red_ending_is_sharpened(open_page, site, app, check_accessible):
    page = open_page(site)
    skip_ahead(page, app, healthy(KNOWLEDGE), until="What is wrong?")
    page.get_by_label("In your own words").fill("I splashed bleach in my eye and it stings")
    press(page)
    expect(page.get_by_label("Stinging")).to_be_checked()
    check_accessible(page)
    press(page)
    press(page, "Answer a few more questions")
    expect(page.get_by_text("Start first aid now")).to_be_in_viewport()
    check_accessible(page)


def test_with_only_a_keyboard(open_page, site):
    def tab_to(selector):
        for _ in range(80):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reached {selector}")

    def enter():
        # A jump within the page counts as a navigation too, so this waits for a new page to load.
        with page.expect_event("load"):
            page.keyboard.press("Enter")

    page = open_page(site)
    tab_to(".button-primary")
    enter()
    expect(page.get_by_role("alert")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#chemical_splash")).to_be_focused()
    expect(page.locator("legend").first).to_be_in_viewport()

    while heading(page) != "Check your answers":
        if page.locator("#age").count():
            tab_to("#age")
            page.keyboard.type("42")
        for name in page.eval_on_selector_all(
            "fieldset", "all => all.map(set => [...set.elements].at(-1).name)"
        ):
            wanted = page.locator(
                f"[name={name}]:is([value=no], [value=none], [value=self], [value=other][type=radio])"
            ).first
            if wanted.get_attribute("type") == "checkbox":
                tab_to(f"[name={name}][value=none]")
            else:
                tab_to(f"[name={name}]")
                while not wanted.evaluate("input => input === document.activeElement"):
                    page.keyboard.press("ArrowDown")
            page.keyboard.press("Space")
        enter()  # in a control, which must mean Continue and not Back or the language switch
        assert not page.get_by_role("alert").count()
    tab_to(".button-primary")
    enter()
    expect(page.locator(".care-card")).to_be_visible()


def test_the_browsers_back_and_forward_keep_the_answers(open_page, site):
    def arrives_at(title):
        expect(page.locator("#answers:not([data-blank]) h1")).to_have_text(title)
        page.wait_for_load_state()

    page = open_page(site)
    go_through(page, EVERY_BRANCH, until="Some details")
    leave_by(page, "history.back()")
    arrives_at("Tell us more")
    leave_by(page, "history.back()")
    arrives_at("What is wrong?")
    expect(page.get_by_label("Other sight change")).to_be_checked()
    leave_by(page, "history.forward()")
    arrives_at("Tell us more")
    press(page)
    assert heading(page) == "Some details"
    assert page.locator("[name=flashes]").input_value() == "yes"
    assert page.url == f"{site}/questions"


def test_start_again_leaves_no_answer_behind(open_page, site):
    page = open_page(site)
    go_through(page, healthy(KNOWLEDGE, stroke_signs="yes"))
    with page.expect_navigation():
        page.get_by_role("link", name="Start again").click()
    assert heading(page) == "Eye problem: safety checks"
    assert not page.locator(":checked").count()


def test_change_goes_to_its_question_and_none_of_these_clears_the_rest(open_page, site, app):
    page = open_page(site)
    skip_ahead(page, app, healthy(KNOWLEDGE, lid_swelling="yes"), until="Check your answers")
    assert page.get_by_text("newest problem").count()
    press(page, "Eyelid problem")
    expect(page.get_by_label("Swelling of the eyelid")).to_be_in_viewport()
    choose(page, "Eyelid problem", "None of these")
    expect(page.get_by_label("Swelling of the eyelid")).not_to_be_checked()
    press(page)
    assert heading(page) == "Check your answers"
    assert not page.get_by_text("newest problem").count()


def test_the_result_prints_in_black_on_one_page_without_its_buttons(open_page, site):
    page = open_page(site)
    go_through(page, healthy(KNOWLEDGE, chemical_splash="yes"))
    expect(page.get_by_role("button", name="Print")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.get_by_text("not a certified medical device")).to_be_visible()
    assert not page.get_by_role("button").count()
    assert b"/Count 1\n" in page.pdf(format="A4")


def test_an_error_page_is_accessible(open_page, site, check_accessible):
    check_accessible(open_page(f"{site}/missing"))

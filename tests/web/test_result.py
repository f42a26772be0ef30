from dataclasses import replace

import pytest

from eyedesk.assessment import DISCLAIMER, Assessor
from eyedesk.knowledge.entries import Clinic
from eyedesk.web import create_app
from tests.web.patients import go_through, healthy
from tests.web.visitor import Visitor

HAY_FEVER = {"itching": "yes", "watering": "yes", "allergy": "yes", "other_eyes": "both"}
CARD = "//*[contains(@class, 'care-card ')]"


@pytest.mark.parametrize(
    ("answers", "level", "name", "heading"),
    [
        ({"stroke_signs": "yes"}, "red", "Emergency", "Call an ambulance now"),
        ({"chemical_splash": "yes"}, "red", "Emergency", "Start first aid now"),
        ({"chemical_splash": "yes", "stroke_signs": "yes"}, "red", "Emergency", "Call an ambulance now"),
        ({"photophobia": "severe"}, "red", "Emergency", "Go to an emergency department now"),
        ({"foreign_body": "yes"}, "orange", "Urgent", "Get advice today"),
        (HAY_FEVER | {"fever": None}, "yellow", "Soon", "Be seen within 7 days"),
        (HAY_FEVER, "green", "Not urgent", "Book a routine visit if it does not settle"),
    ],
)
def test_the_card_gives_the_level_in_words_and_all_the_advice(
    visitor, assessor, knowledge, answers, level, name, heading
):
    visit = go_through(visitor, healthy(knowledge, **answers))
    page = visit.result
    assert (visit.level, page.texts("//*[@class='level']"), page.heading) == (level, [name], heading)
    assessment = assessor.assess(visit.said)
    advice = assessment.advice
    for text in (advice.when, advice.where, advice.out_of_hours, *advice.do, *advice.avoid):
        assert text in page.texts(CARD)[0]
    for text in (*advice.seek_help_sooner, assessment.reason):
        assert text in page.text
    assert not [flag.id for flag in assessment.flags if flag.level != level and flag.reason in page.text]
    for text in (DISCLAIMER, "simulated patients", *assessor.models.values()):
        assert text in page.text
    assert "%" not in page.text


def test_a_chemical_in_a_cut_eye_is_rinsed_gently_before_anything_else(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge, chemical_splash="yes", penetrating_injury="yes")).result
    assert "very gently" in page.texts(f"{CARD}//li")[0]
    assert page.heading == "Call an ambulance now"


def test_an_ambulance_is_explained_when_another_flag_gives_the_reason(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge, chemical_splash="yes", stroke_signs="yes")).result
    assert all(knowledge.flags[id].reason in page.text for id in ("chemical_splash", "stroke_signs"))


def test_doubt_about_a_stroke_has_one_colour_and_one_number(knowledge):
    clinic = Clinic(emergency_number="112", phone="0123")
    visitor = Visitor(create_app(Assessor(knowledge=replace(knowledge, clinic=clinic))))
    visitor.open()
    visit = go_through(visitor, healthy(knowledge, **HAY_FEVER, stroke_signs=None))
    assert "level-orange" in visit.result.root.xpath(f"{CARD}/@class")[0]
    assert "answers you gave: orange" in visit.result.text
    assert visit.result.root.xpath(f"{CARD}//@href") == ["tel:112"]
    assert "advice line" not in visit.result.text


def test_phone_now_leads_and_nothing_contradicts_it(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge, **HAY_FEVER, chemical_splash=None)).result
    assert page.heading == "Phone for advice now"
    assert "7 days" not in page.texts(CARD)[0]
    assert "Soon" not in page.text


def test_someone_sure_of_nothing_is_told_to_phone(visitor):
    page = go_through(visitor, {}).result
    assert page.heading == "Phone for advice now"
    assert "cannot rule them out" in page.text


def test_an_open_question_can_be_answered_from_the_result(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge, **HAY_FEVER, stroke_signs=None)).result
    assert page.texts("//*[@class='open-questions']//li") == ["Signs of a stroke"]
    visitor.press("Answer again")
    visitor.fill(stroke_signs="no").press()
    assert go_through(visitor, {}).level == "green"


def test_an_early_end_lists_no_unasked_question_and_no_guess(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge, chemical_splash="yes")).result
    assert "We stopped the questions early" in page.text
    assert not page.root.find_class("open-questions")
    assert "What it might be" not in page.text


def test_possibilities_come_in_plain_words_below_the_advice(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge, **HAY_FEVER)).result
    assert page.texts("//*[@class='possibilities']/li")[0] == "An allergy affecting the eyes"
    headings = page.texts("//h2")
    assert headings.index("What it might be") > headings.index("When to get help sooner")


def test_it_says_so_when_nothing_fits(visitor, knowledge):
    page = go_through(visitor, healthy(knowledge)).result
    assert "do not clearly fit" in page.text
    assert not page.root.find_class("possibilities")


def test_numbers_are_links_only_when_the_clinic_has_given_them(visitor, knowledge):
    record = healthy(knowledge, foreign_body="yes")
    assert "tel:" not in go_through(visitor, record).result.response.text

    clinic = Clinic(name="<Eyes & Co>", emergency_number="112", phone="+44 (0)20 7946-0123")
    visitor = Visitor(create_app(Assessor(knowledge=replace(knowledge, clinic=clinic))))
    visitor.open()
    page = go_through(visitor, record).result
    assert page.root.xpath(f"{CARD}//@href") == ["tel:112", "tel:+442079460123"]
    assert page.title.endswith("<Eyes & Co>")

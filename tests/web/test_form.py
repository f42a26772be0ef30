import random

import pytest
from werkzeug.datastructures import MultiDict

from eyedesk.answers.cohort import simulate
from eyedesk.assessment import Assessor
from eyedesk.assessment.interviewing import interviewer_for
from eyedesk.web import create_app
from tests.web.patients import go_through, healthy, is_result
from tests.web.visitor import Visitor, words

SAFE = {"chemical_splash": "no", "penetrating_injury": "no", "stroke_signs": "no"}
PATIENT, TOPICS, SYMPTOMS = "The patient", "What is wrong?", "Tell us more"
DETAILS, CHECK = "Some details", "Check your answers"
HAY_FEVER = {"itching": "yes", "watering": "yes", "other_eyes": "both", "other_duration": "1_to_4_weeks"}
MANY = {"glare": "yes", "eyelid_pain": "yes", "itching": "yes", "eye_surgery": ["other"], "acuity": 0.8}
OLD = {"vision_onset": "gradual", "vision_duration": "over_1_month", "vision_persistent": "yes"}


def to_topics(visitor, age="30", who="self"):
    visitor.fill(**SAFE).press()
    return visitor.fill(who=who, age=age).press()


def controls(page):
    return set(page.root.xpath("//input[@type!='hidden']/@name | //textarea/@name"))


def ticked(page):
    return {(box.name, box.get("value")) for box in page.root.xpath("//input[@checked]")}


def test_it_opens_with_the_safety_checks_and_then_the_patient_and_what_is_wrong(visitor):
    assert controls(visitor.page) == set(SAFE)
    assert controls(visitor.fill(**SAFE).press()) == {"who", "age"}
    page = visitor.fill(who="self", age="30").press()
    assert (page.heading, page.root.xpath("//textarea/@name")) == (TOPICS, ["complaint"])


def test_every_question_is_asked_with_nothing_chosen_and_a_way_to_be_unsure(visitor, knowledge):
    pages = go_through(visitor, {"age": 12, "examined": "yes"}).pages[:-1]
    asked = set()
    for page in pages:
        fresh = type(page)(page.response).root
        assert not fresh.xpath("//input[@checked] | //input[@type='text'][@value]")
        for group in fresh.xpath("//fieldset[not(.//@name='who')]"):
            assert group.xpath(".//input[@value='not_sure']") or "or unsure" in words(group)
        asked |= controls(page)
    assert asked >= {id for id, q in knowledge.questions.items() if q.is_complaint and not q.ask_if}


def test_hay_fever_is_short_and_meets_its_own_word_on_the_third_screen(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, **HAY_FEVER))
    asking = visit.pages[:-1]
    assert (visit.level, "Itchy" in asking[2].text) == ("green", True)
    assert len(asking) <= 5
    assert sum(len(" ".join(page.root.xpath("//main//text()")).split()) for page in asking) <= 450


def test_a_skipped_question_is_an_error_and_the_others_are_kept(visitor):
    page = visitor.fill(chemical_splash="no", stroke_signs="not_sure").press()
    assert len(page.errors) == 1
    assert page.errors[0].startswith("Was the eye cut")
    assert page.fields()["stroke_signs"] == "not_sure"
    assert "penetrating_injury" not in page.fields()


@pytest.mark.parametrize(
    ("sent", "floaters", "flashes"),
    [
        ({"floaters": "yes"}, "yes", "no"),
        ({"floaters": "yes", "list_topic_sight": "not_sure"}, "yes", "not_sure"),
        ({"list_topic_sight": "none"}, "no", "no"),
        ({"list_topic_sight": "not_sure"}, "not_sure", "not_sure"),
    ],
)
def test_what_a_checklist_means_and_that_back_shows_it_again(visitor, sent, floaters, flashes):
    to_topics(visitor)
    visitor.fill(topic_sight="yes").press()
    as_sent = ticked(visitor.fill(**sent, list_others="none").page)
    carried = visitor.press().fields()
    assert (carried["floaters"], carried["flashes"]) == (floaters, flashes)
    assert ticked(visitor.press("Back")) == as_sent


@pytest.mark.parametrize(
    "sent", [{}, {"floaters": "yes", "list_topic_sight": "none"}, {"list_topic_sight": ["none", "not_sure"]}]
)
def test_a_skipped_or_contradictory_checklist_is_an_error(visitor, sent):
    to_topics(visitor)
    visitor.fill(topic_sight="yes").press()
    assert len(visitor.fill(**sent, list_others="none").press().errors) == 1


@pytest.mark.parametrize("sent", [{}, {"complaint": " \n "}, {"complaint": "itchy " * 300}])
def test_what_is_wrong_needs_a_tick_or_some_words_but_not_too_many(visitor, sent):
    to_topics(visitor)
    assert len(visitor.fill(**sent).press().errors) == 1


@pytest.mark.parametrize(
    "age",
    ["", "not sure", "n/a", "121", "-1", "old", "1e400", "4" * 50, "3 months 1 year", '"><script>x</script>'],
)
def test_the_age_is_required_and_one_that_cannot_be_read_is_shown_back_as_text(visitor, age):
    page = to_topics(visitor, age)
    assert page.errors == ["The patient's age Enter an age, like 42 or 5 months. A guess will do"]
    assert page.fields().get("age", "") == age
    assert not page.root.xpath("//body//script")


@pytest.mark.parametrize(
    ("age", "years"),
    [("newborn", 0), ("10-day-old", 10 / 365.25), ("1 year 3 months", 1.25), ("18m", 1.5), ("1y 6m", 1.5),
     ("un mes", 1 / 12), ("Recién nacida", 0), ("1 año y 3 meses", 1.25), ("two weeks old", 14 / 365.25)],
)  # fmt: skip
def test_a_babys_age_is_understood(visitor, assessor, age, years):
    page = to_topics(visitor, age, "child")
    assert page.heading == "What is wrong with your baby?"
    assert interviewer_for(assessor).progress({"age": page.fields()["age"]}).age == pytest.approx(years)


def test_a_newborn_with_a_sticky_eye_is_seen_today_and_its_parent_is_spoken_to(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, who="child", age="newborn", discharge="yes"))
    assert visit.level == "orange"
    shown = " ".join(page.text for page in (*visit.pages, visit.result)).casefold()
    assert "if your baby gets a fever, stops feeding" in shown
    assert not [word for word in ("flash", "weld", "jaw", "speech slurs", "do you have") if word in shown]


def test_a_baby_who_turns_out_to_be_an_adult_is_asked_what_was_left_out(visitor, knowledge):
    go_through(visitor, healthy(knowledge, age=1, discharge="yes"), until=CHECK)
    visitor.press("Change: The patient's age")
    assert "flashes" in visitor.fill(age="61").press().text
    assert (
        go_through(visitor, healthy(knowledge, discharge="yes", flashes="yes", floaters="yes")).level
        != "green"
    )


def test_words_tick_boxes_for_a_person_to_confirm_and_every_other_topic_is_asked(visitor, knowledge):
    to_topics(visitor)
    page = visitor.fill(complaint="<b>Itchy</b> and watery eyes, no pain").press()
    assert ticked(page) == {("itching", "yes"), ("watering", "yes")}
    assert "You wrote: <b>Itchy</b> and watery" in page.text
    assert {"topic_pain", "topic_sight"} <= controls(page)
    page = visitor.fill(watering=[], topic_pain="yes", list_others="none").press()
    assert (page.fields()["watering"], "eye_pain" in controls(page)) == ("no", True)
    assert "<b>Itchy</b>" in go_through(visitor, healthy(knowledge)).pages[-1].text


def test_words_that_are_not_understood_are_not_taken_as_nothing_wrong(visitor):
    to_topics(visitor)
    page = visitor.fill(complaint="qwerty", list_topics="none").press()
    assert "could not match your words" in page.text
    assert "topic_sight" in controls(page)


def test_bleach_in_the_words_brings_the_safety_check_back(visitor):
    to_topics(visitor)
    assert ("chemical_splash", "yes") in ticked(visitor.fill(complaint="I got bleach in my eye").press())
    assert visitor.press().heading == "Start first aid now"


def test_changed_words_ask_again_what_they_contradict(visitor, knowledge):
    go_through(visitor, healthy(knowledge, complaint="itchy eyes", itching="yes"), until=CHECK)
    visitor.press("Change: In your own words")
    assert visitor.press().heading == CHECK
    visitor.press("Change: In your own words")
    page = visitor.fill(complaint="itchy, sticky eyes and new floaters").press()
    assert ticked(page) == {("discharge", "yes"), ("floaters", "yes")}
    assert page.fields()["itching"] == "yes"


def test_a_red_flag_does_not_wait_for_a_skipped_question(visitor):
    page = visitor.fill(chemical_splash="yes").press()
    assert page.texts("//*[@class='care-card-body']//li")[0].startswith("Rinse your eye now")


def test_a_red_ending_offers_a_few_questions_once_and_any_may_be_skipped(visitor):
    visitor.fill(**SAFE | {"chemical_splash": "yes"}).press()
    page = visitor.press("Answer a few more")
    assert "Start first aid now" in page.text
    page = visitor.fill(chemical_kind="cement", who="child", age="4").press()
    assert page.texts("//*[@class='care-card-body']//li")[0].startswith("Brush any dry powder off their face")
    assert "contact lenses" not in page.text
    assert "Answer a few more" not in page.text


def test_a_red_flag_that_a_skipped_question_could_undo_waits_for_it(visitor, knowledge):
    go_through(visitor, healthy(knowledge, eye_pain="dull"), until=DETAILS)
    assert visitor.fill(pain_score="8").press().errors
    assert is_result(visitor.fill(pain_persistent="yes").press())


def test_an_orange_flag_does_not_end_the_form(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, foreign_body="yes"))
    assert visit.pages[-1].heading == CHECK


def test_doubt_about_a_chemical_says_to_phone_at_once_and_goes_on(visitor):
    page = visitor.fill(**SAFE | {"chemical_splash": "not_sure"}).press()
    assert page.heading == PATIENT
    assert page.texts("//details[@open]/summary") == ["Phone for advice now"]


def test_a_question_about_the_problem_says_which_problem(visitor, knowledge):
    go_through(visitor, healthy(knowledge, red_eye="mild", eye_pain="dull"), until=DETAILS)
    assert "About: red eye" in visitor.page.text


def test_back_to_the_start_and_on_again_keeps_every_answer(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, **MANY), until=CHECK)
    before = visitor.page.fields()
    for page in reversed(visit.pages):
        assert visitor.press("Back").heading == page.heading
    while visitor.page.heading != CHECK:
        assert not visitor.press().errors
    assert visitor.page.fields() == before


def test_back_from_a_screen_and_on_again_shows_each_screen_in_turn(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, **MANY), until=DETAILS)
    for _ in visit.pages:
        visitor.press("Back")
    for page in visit.pages:
        assert controls(visitor.page) == controls(page)
        visitor.press()
    assert visitor.page.heading == DETAILS


def test_back_from_an_early_end_lets_a_slip_be_put_right(visitor):
    visitor.fill(**SAFE | {"stroke_signs": "yes"}).press()
    assert visitor.press("Back").fields()["stroke_signs"] == "yes"
    assert visitor.fill(stroke_signs="no").press().heading == PATIENT


def test_back_on_a_change_screen_drops_the_edit(visitor, knowledge):
    go_through(visitor, healthy(knowledge, **HAY_FEVER), until=CHECK)
    before = visitor.page.fields()
    visitor.press("Change: The patient's age")
    page = visitor.fill(age="77").press("Back")
    assert (page.heading, page.fields()) == (CHECK, before)


def test_a_change_that_opens_a_topic_asks_it_and_one_that_closes_it_drops_it(visitor, knowledge):
    go_through(visitor, healthy(knowledge, **HAY_FEVER), until=CHECK)
    visitor.press("Change: Or tick")
    assert "eye_pain" in controls(visitor.fill(topic_pain="yes").press())
    go_through(visitor, healthy(knowledge, eye_pain="dull", pain_score=3.0), until=CHECK)
    assert "pain now? 3" in visitor.page.text

    visitor.press("Change: Or tick")
    visitor.fill(topic_pain=[]).press()
    go_through(visitor, healthy(knowledge, **HAY_FEVER), until=CHECK)
    assert not {"eye_pain", "pain_score"} & visitor.page.fields().keys()


@pytest.mark.parametrize(
    ("question", "added"), [("Other sight change", "field_defect"), ("Or tick", "topic_blur")]
)
def test_a_symptom_added_by_change_is_asked_its_own_dates(visitor, knowledge, question, added):
    go_through(visitor, healthy(knowledge, glare="yes", **OLD), until=CHECK)
    visitor.press(f"Change: {question}")
    assert visitor.press().heading == CHECK

    visitor.press(f"Change: {question}")
    visitor.fill(**{added: "yes"}).press()
    new = OLD | {"vision_onset": "sudden", "vision_duration": "under_1_day"}
    assert go_through(visitor, healthy(knowledge, reduced_vision="yes", **new)).level == "red"


def test_a_topic_ticked_later_overrules_an_earlier_denial(visitor, knowledge):
    go_through(visitor, healthy(knowledge, complaint="blurry sight"), until=CHECK)
    assert visitor.page.fields()["reduced_vision"] == "no"
    visitor.press("Change: In your own words")
    assert "reduced_vision" in controls(visitor.fill(topic_blur="yes").press())


def test_a_change_that_raises_a_red_flag_gives_the_advice_at_once(visitor, knowledge):
    go_through(visitor, healthy(knowledge), until=CHECK)
    visitor.press("Change: Any new signs of a stroke")
    assert visitor.fill(stroke_signs="yes").press().heading == "Call an ambulance now"


@pytest.mark.parametrize("damage", [["maybe"], ["none", "dull"], ["not_sure", "dull"], [""], []])
def test_a_damaged_hidden_answer_is_asked_again(visitor, knowledge, damage):
    go_through(visitor, healthy(knowledge, eyelid_pain="yes"), until=CHECK)
    fields = visitor.page.fields()
    fields.setlist("eye_pain", damage)
    assert "eye_pain" in controls(visitor.post("/questions", fields))


@pytest.mark.parametrize(
    "fields",
    [{}, {"form-page": "gone"}, {"form-go": "your-result"}, {"form-go": "3", "x": "\0"},
     {"form-go": "further"}, {"form-page": "0", "form-screen": ["", "x y"]},
     {"form-go": "check-answers", "complaint": ["a", "b"]},
     {"age": ["not sure", "not_sure"], "who": "x", "form-screen": "result age"}],
)  # fmt: skip
def test_no_page_can_be_reached_without_the_questions_before_it(visitor, fields):
    first = visitor.page.heading
    assert visitor.post("/questions", MultiDict(fields)).heading == first


@pytest.mark.parametrize("age", ["not sure", "not_sure", "", "dont know"])
def test_a_damaged_hidden_age_is_asked_again(visitor, age):
    assert "age" in controls(visitor.post("/questions", SAFE | {"age": age}))


def test_answers_stay_out_of_addresses_cookies_and_logs(visitor, knowledge, caplog):
    caplog.set_level("DEBUG")
    visit = go_through(visitor, healthy(knowledge, complaint="glare and an itch", **MANY))
    for page in (*visit.pages, visit.result):
        assert "Set-Cookie" not in page.response.headers
        assert page.root.forms[0].method == "POST"
        addresses = page.root.xpath("//@href | //@action | //@formaction")
        assert {address.partition("?")[2] for address in addresses} <= {"", "lang=en"}
    assert not caplog.records


def test_the_form_gives_simulated_patients_the_level_that_assess_does(visitor, assessor, knowledge):
    levels = set()
    for record in map(knowledge.schema.record, simulate(knowledge, 30, seed=11).matrix):
        visitor.open()
        visit = go_through(visitor, record)
        assert visit.level == assessor.assess(visit.said).level
        if visit.ended_early:
            assert any(flag.level == "red" for flag in assessor.assess(visit.said).flags)
        levels.add(visit.level)
    assert levels == {"red", "orange", "yellow", "green"}


WORDS = [
    "",
    "",
    "itchy",
    "bleach in my eye",
    "blurry since yesterday, diabetic",
    "qwerty",
    "flashes, no pain",
]


def answer_at_random(page, chance):
    for group in page.root.xpath("//fieldset"):
        boxes = group.xpath(".//input")
        denials = [box for box in boxes if box.get("value") in ("no", "none")]
        chosen = denials[0] if denials and chance.random() < 0.75 else chance.choice(boxes)
        for box in boxes:
            box.checked = box is chosen
    for box in page.root.xpath("//input[@type='text']"):
        box.value = chance.choice(["3 weeks", "1", "9", "70"] if box.name == "age" else ["", "1", "what"])
    for box in page.root.xpath("//textarea"):
        box.value = chance.choice(WORDS)


@pytest.mark.parametrize("seed", range(8))
def test_no_way_back_and_forth_reaches_a_result_with_a_symptom_passed_over(visitor, assessor, seed):
    chance = random.Random(seed)
    for _ in range(30):
        page = visitor.page
        answer_at_random(page, chance)
        buttons = page.texts("//main//button[not(@type='button')]")
        going_on = page.root.xpath("//main//button[contains(@class, 'primary')]") and chance.random() < 0.7
        page = visitor.press(None if going_on else chance.choice(buttons))
        if is_result(page) and "stopped the questions early" not in page.text:
            fields = page.fields()
            said = {id: fields[id] for id in interviewer_for(assessor).answer_ids if id in fields}
            unasked = interviewer_for(assessor).progress(said).open.values()
            assert not [q.id for q in unasked if q.holds_flags_open and not q.ask_if]


def test_a_clinics_new_symptom_is_asked_of_everyone_until_a_topic_names_it(edited_knowledge):
    styes = "  - {id: boils, group: other, label: Boils, text: '<b>100% boils?'}\n"
    edited_knowledge("questions.yaml", "parts: [chemical_splash,", "parts: [boils, chemical_splash,")
    folder = edited_knowledge("questions.yaml", "\nquestions:\n", f"\nquestions:\n{styes}")
    visitor = Visitor(create_app(Assessor(knowledge=folder)))
    visitor.open()
    to_topics(visitor)
    assert visitor.fill(list_topics="none").press().texts("//legend")[0] == "<b>100% boils?"
    assert visitor.fill(boils="yes", list_others="none").press().fields()["boils"] == "yes"


@pytest.mark.parametrize(
    ("age", "complaint", "next_page"),
    [
        ("45", "I am 45 and have itchy eyes", SYMPTOMS),
        ("10 days", "my 10 day old baby has a sticky eye", SYMPTOMS),
        ("34", "my 10 day old baby has a sticky eye", PATIENT),
    ],
)
def test_the_age_is_asked_again_only_if_the_words_give_another(visitor, age, complaint, next_page):
    to_topics(visitor, age)
    assert visitor.fill(complaint=complaint).press().heading == next_page


def test_a_birthday_is_not_taken_for_a_babys_age_in_months(visitor):
    assert to_topics(visitor, "8/12").errors

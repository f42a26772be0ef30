import pytest
from werkzeug.datastructures import MultiDict

from eyedesk.answers.cohort import simulate
from eyedesk.answers.questionnaire import Questionnaire
from eyedesk.assessment import Assessor
from eyedesk.web import create_app
from tests.web.patients import go_through, healthy, is_result
from tests.web.visitor import Visitor

SAFE = {"chemical_splash": "no", "penetrating_injury": "no", "stroke_signs": "no"}
CHECK = "Check your answers"
EVERY_BRANCH = {"glare": "yes", "eyelid_pain": "yes", "itching": "yes", "eye_surgery": ["other"]}


def test_the_first_page_asks_the_gravest_questions(visitor):
    assert set(visitor.page.root.xpath("//input[@type='radio']/@name")) == set(SAFE)


def test_every_question_is_asked_with_nothing_chosen_and_a_way_to_be_unsure(visitor, knowledge):
    pages = go_through(visitor, {"age": 12, "examined": "yes"}).pages[:-1]
    # A chemical ends the form, so only a nurse or a program can say more about it.
    asked = set(knowledge.screens["chemical_details"].question_ids)
    for page in pages:
        fresh = type(page)(page.response).root
        assert not fresh.xpath("//input[@checked] | //input[@type='text'][@value]")
        assert all(group.xpath(".//input[@value='not_sure']") for group in fresh.xpath("//fieldset"))
        asked.update(fresh.xpath("//input[@type!='hidden']/@name"))
    assert asked >= set(knowledge.questions)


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
        ({"floaters": "yes", "sight_list_1": "not_sure"}, "yes", "not_sure"),
        ({"sight_list_1": "none"}, "no", "no"),
        ({"sight_list_1": "not_sure"}, "not_sure", "not_sure"),
    ],
)
def test_what_a_checklist_means_and_that_back_shows_it_again(visitor, sent, floaters, flashes):
    visitor.fill(**SAFE).press()
    as_sent = visitor.fill(**sent, sight_list_2="none").page.fields()
    carried = visitor.press().fields()
    assert (carried["floaters"], carried["flashes"]) == (floaters, flashes)
    shown = visitor.press("Back").fields()
    shown.poplist("form-reported")
    assert shown == as_sent


@pytest.mark.parametrize(
    "sent", [{}, {"floaters": "yes", "sight_list_1": "none"}, {"sight_list_1": ["none", "not_sure"]}]
)
def test_a_skipped_or_contradictory_checklist_is_an_error(visitor, sent):
    visitor.fill(**SAFE).press()
    assert len(visitor.fill(**sent, sight_list_2="none").press().errors) == 1


def test_only_sex_and_numbers_may_be_left_empty(visitor, knowledge):
    optional = []
    for page in go_through(visitor, {"age": 30}).pages[:-1]:
        optional += page.root.xpath("//*[@class='label'][contains(., '(optional)')]/..//input/@name")
    assert set(optional) == {"age", "sex", "acuity", "surgery_days"}
    visitor.open()
    go_through(visitor, healthy(knowledge), until="About you")
    assert not visitor.fill(eye_surgery="none", contact_lenses="no").press().errors


@pytest.mark.parametrize("age", ["121", "-1", "old", "1e400", "nan1", "4" * 50, '"><script>x</script>'])
def test_an_age_that_cannot_be_read_is_shown_back_as_text(visitor, knowledge, age):
    go_through(visitor, healthy(knowledge), until="About you")
    page = visitor.fill(age=age, eye_surgery="none", contact_lenses="no").press()
    assert page.errors == [
        "How old are you? Enter an age from 0 to 120, like 42 or 5 months, or leave it empty"
    ]
    assert page.fields()["age"] == age
    assert not page.root.xpath("//body//script")


def test_a_babys_age_is_understood(visitor, knowledge):
    go_through(visitor, healthy(knowledge), until="About you")
    visitor.fill(age="3 weeks", eye_surgery="none", contact_lenses="no").press()
    assert "A baby under 3 months" in go_through(visitor, healthy(knowledge, fever="yes")).result.text


def test_a_red_flag_does_not_wait_for_a_skipped_question(visitor):
    page = visitor.fill(chemical_splash="yes").press()
    assert page.texts("//*[@class='care-card-body']//li")[0].startswith("Rinse your eye now")


def test_a_red_flag_that_a_skipped_question_could_undo_waits_for_it(visitor, knowledge):
    go_through(visitor, healthy(knowledge, eye_pain="dull"), until="More about the eye pain")
    assert visitor.fill(pain_score="8").press().errors
    assert is_result(visitor.fill(pain_persistent="yes").press())


def test_an_orange_flag_does_not_end_the_form(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, foreign_body="yes"))
    assert visit.pages[-1].heading == CHECK


def test_doubt_about_a_chemical_says_to_phone_at_once_and_goes_on(visitor):
    page = visitor.fill(**SAFE | {"chemical_splash": "not_sure"}).press()
    assert page.heading == "Your sight"
    assert page.texts("//details[@open]/summary") == ["Phone for advice now"]


def test_a_follow_up_screen_says_what_it_is_about(visitor, knowledge):
    go_through(visitor, healthy(knowledge, itching="yes"), until="More about these other problems")
    assert "You told us about: Itchy eyes" in visitor.page.text


def test_back_to_the_start_and_on_again_keeps_every_answer(visitor, knowledge):
    visit = go_through(visitor, healthy(knowledge, **EVERY_BRANCH), until="Your health")
    before = visitor.page.fields()
    for page in reversed(visit.pages):
        assert visitor.press("Back").heading == page.heading
    for page in visit.pages:
        assert visitor.page.heading == page.heading
        visitor.press()
    assert visitor.page.fields() == before


def test_back_from_an_early_end_lets_a_slip_be_put_right(visitor):
    visitor.fill(**SAFE | {"stroke_signs": "yes"}).press()
    assert visitor.press("Back").fields()["stroke_signs"] == "yes"
    assert visitor.fill(stroke_signs="no").press().heading == "Your sight"


def test_a_change_that_opens_a_branch_asks_it_and_one_that_closes_it_drops_it(visitor, knowledge):
    go_through(visitor, healthy(knowledge), until=CHECK)
    visitor.press("Change: Pain in the eye")
    assert visitor.fill(eye_pain="dull").press().heading == "More about the eye pain"
    asked = go_through(visitor, healthy(knowledge, pain_score=3.0), until=CHECK).pages
    assert [page.heading for page in asked] == ["More about the eye pain", "Your health"]
    assert "Pain out of 10 3" in visitor.page.text

    visitor.press("Change: Pain in the eye")
    page = visitor.fill(eye_pain="none").press()
    assert page.heading == CHECK
    assert "pain_score" not in page.fields()


def test_a_symptom_added_by_change_is_asked_its_own_dates(visitor, knowledge):
    old = {"vision_onset": "gradual", "vision_duration": "over_1_month", "vision_persistent": "yes"}
    go_through(visitor, healthy(knowledge, glare="yes", **old), until=CHECK)
    visitor.press("Change: Have you noticed any of these?")
    assert visitor.press().heading == CHECK

    visitor.press("Change: Has your sight changed")
    page = visitor.fill(reduced_vision="yes", sight_list_1=[]).press()
    assert page.heading == "More about your sight"
    assert not old.keys() & page.fields().keys()
    new = old | {"vision_onset": "sudden", "vision_duration": "under_1_day"}
    assert go_through(visitor, healthy(knowledge, **new)).level == "red"


def test_a_change_that_raises_a_red_flag_gives_the_advice_at_once(visitor, knowledge):
    go_through(visitor, healthy(knowledge), until=CHECK)
    visitor.press("Change: Signs of a stroke")
    assert visitor.fill(stroke_signs="yes").press().heading == "Call an ambulance now"


@pytest.mark.parametrize("damage", [["maybe"], ["none", "dull"], [""], []])
def test_a_damaged_hidden_answer_is_asked_again(visitor, knowledge, damage):
    go_through(visitor, healthy(knowledge), until=CHECK)
    fields = visitor.page.fields()
    fields.setlist("eye_pain", damage)
    assert visitor.post("/questions", fields).heading == "Pain"


@pytest.mark.parametrize(
    "fields", [{}, {"form-page": "gone"}, {"form-go": "your-result"}, {"form-go": "health", "x": "\0"}]
)
def test_no_page_can_be_reached_without_the_questions_before_it(visitor, fields):
    first = visitor.page.heading
    assert visitor.post("/questions", MultiDict(fields)).heading == first


def test_answers_stay_out_of_addresses_cookies_and_logs(visitor, knowledge, caplog):
    caplog.set_level("DEBUG")
    visit = go_through(visitor, healthy(knowledge, **EVERY_BRANCH))
    for page in (*visit.pages, visit.result):
        assert "Set-Cookie" not in page.response.headers
        assert page.root.forms[0].method == "POST"
        addresses = page.root.xpath("//@href | //@action | //@formaction")
        assert {address.partition("?")[2] for address in addresses} <= {"", "lang=en"}
    assert not caplog.records


def test_the_form_gives_simulated_patients_the_level_that_assess_does(visitor, assessor, knowledge):
    levels = set()
    for record in map(knowledge.schema.record, simulate(knowledge, 60, seed=11).matrix):
        visitor.open()
        visit = go_through(visitor, record)
        assert visit.level == assessor.assess(Questionnaire(knowledge).settle(visit.said)).level
        if visit.ended_early:
            assert any(flag.level == "red" for flag in assessor.assess(visit.said).flags)
        levels.add(visit.level)
    assert levels == {"red", "orange", "yellow", "green"}


def test_the_form_follows_a_clinics_own_knowledge(edited_knowledge):
    pets = "  - {id: pets, group: patient, label: Pets, text: '<b>100% pets?'}\n"
    edited_knowledge("questions.yaml", "parts: [chemical_splash,", "parts: [pets, chemical_splash,")
    folder = edited_knowledge("questions.yaml", "\nquestions:\n", f"\nquestions:\n{pets}")
    visitor = Visitor(create_app(Assessor(knowledge=folder)))
    assert visitor.open().texts("//legend")[0] == "<b>100% pets? (optional)"
    assert visitor.fill(pets="yes", **SAFE).press().fields()["pets"] == "yes"

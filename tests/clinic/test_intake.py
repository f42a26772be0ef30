from contextlib import suppress
from datetime import date
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from eyedesk.clinic.dates import WRITTEN_DATE, format_date, parse_date
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.patients.details import PatientDetails, age_on
from eyedesk.clinic.visits.decisions import floor
from eyedesk.errors import FieldError, InputError
from eyedesk.knowledge import RANK, load_knowledge
from tests.clinic.samples import GREEN, ORANGE, RED, evaluated

ORDERS = ("day_first", "month_first", None)


def decimal_acuity(written, scale=None):
    return Examination.read({"acuity_scale": scale, "acuity_right": written}).answers["acuity"]


GLARE = GREEN | {"glare": "yes", "vision_duration": "over_1_month", "vision_onset": "gradual"}


@pytest.mark.parametrize(
    ("written", "scale", "expected"),
    [
        *(
            ("6/12", None, 0.5),
            ("20/40", "logmar", 0.5),
            ("6/9-2", None, 2 / 3),
            ("logMAR 1", "decimal", 0.1),
        ),
        *(("0.5", "decimal", 0.5), ("0,5 decimal", None, 0.5), ("1.0", "logmar", 0.1), ("0", "logmar", 1)),
        *(("-0.1", None, 1.259), ("+0.3", "decimal", 0.501), ("CF", None, 0.01), ("hm", None, 0.005)),
        *(("PL", None, 0.002), ("NPL", None, 0)),
    ],
)
def test_acuity_is_read_as_clinics_write_it(written, scale, expected):
    assert decimal_acuity(written, scale) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("written", ["0.5", "1", "0", "1.0", "0,3", ".8"])
def test_a_bare_number_is_asked_about(written):
    with pytest.raises(InputError, match="decimal or logMAR"):
        decimal_acuity(written)


@pytest.mark.parametrize("written", ["12", "6/0", "60/6", "-1", "good", "nan", "1e9"])
def test_an_impossible_acuity_is_refused(written):
    with pytest.raises(InputError, match=r"write .* like"):
        decimal_acuity(written)


@pytest.mark.parametrize(("eye", "expected"), [("right", 1), ("left", 0.25), ("both", 0.25), (None, 0.25)])
def test_the_affected_or_worse_eye_gives_the_acuity(sqlite_clinic, eye, expected):
    examination = Examination(eye=eye, acuity_right="6/6", acuity_left="6/24")
    assert evaluated(sqlite_clinic, GREEN | {"acuity": 0.7}, examination).answers["acuity"] == expected


def test_the_good_eye_never_stands_in_for_the_affected_one():
    assert Examination(eye="left", acuity_right="6/6").answers == {"acuity_other_eye": 1}


@pytest.mark.parametrize(
    ("answers", "found", "flag", "level"),
    [
        (GREEN, {"pressure_left": 40}, "very_high_pressure", "red"),
        (GREEN, {"pressure_right": "39,5"}, "high_pressure", "orange"),
        (GREEN, {"pressure_right": 30, "pressure_left": 12}, "high_pressure", "orange"),
        (GREEN, {"pressure_right": 4}, "very_low_pressure", "orange"),
        (GREEN, {"ph_right": 8}, "abnormal_ph", "red"),
        (GREEN, {"ph_left": 6.5, "ph_right": 7}, "abnormal_ph", "red"),
        (GLARE, {"only_seeing_eye": "yes"}, "only_seeing_eye", "orange"),
        (GREEN | {"headache": "severe"}, {"pregnant": "yes"}, "possible_pre_eclampsia", "red"),
        (GREEN | {"flashes": "yes"}, {"pregnant": "yes"}, "sight_change_in_pregnancy", "orange"),
        (GREEN, {"acuity_left": "HM"}, "very_poor_acuity", "orange"),
    ],
)
def test_the_examination_raises_the_floor(sqlite_clinic, answers, found, flag, level):
    evaluation = evaluated(sqlite_clinic, answers, Examination.read(found))
    result = evaluation.result
    assert (result.flags[0].id, floor(evaluation)) == (flag, level)
    assert RANK[result.level] >= RANK[level]
    assert load_knowledge().routes[result.advice.route].level == result.level


@pytest.mark.parametrize("answers", [GREEN, ORANGE, RED])
def test_a_normal_examination_gives_the_questionnaires_own_level(sqlite_clinic, answers):
    normal = Examination(pressure_left=20, pressure_right=6, ph_left=7, ph_right=7.5, only_seeing_eye="yes")
    examined, plain = (
        evaluated(sqlite_clinic, answers, normal).result,
        sqlite_clinic.assessor().assess(answers),
    )
    assert (examined.level, examined.flags) == (plain.level, plain.flags)


def test_findings_that_came_as_answers_are_shown_with_the_examination(sqlite_clinic):
    found = evaluated(
        sqlite_clinic, GREEN | {"pregnant": "yes", "pressure_left": 22}, Examination(pressure_left=18)
    )
    assert (found.examination.pregnant, found.examination.pressure_left) == ("yes", 18)
    assert found.answers["pressure_left"] == 18


def test_every_wrong_field_is_named():
    with pytest.raises(FieldError) as error:
        Examination.read({"pressure_left": "400", "ph_right": "acid", "acuity_left": "0.3", "eye": "middle"})
    assert error.value.problems.keys() == {"pressure_left", "ph_right", "acuity_left", "eye"}


@pytest.mark.parametrize(
    ("written", "order"),
    [
        *((text, "day_first") for text in ("3/2/1960", "03021960", "3.2.1960", "3 2 1960")),
        *((text, "month_first") for text in ("2/3/1960", "02031960")),
        *product(
            ("1960-02-03", "19600203", "3 Feb 1960", "Feb 3, 1960", "3rd february 1960", "03-FEB-1960"),
            ORDERS,
        ),
    ],
)
def test_a_date_of_birth_is_read_in_the_clinics_order(written, order):
    assert PatientDetails.read({"name": "x", "born": written}, order).born == date(1960, 2, 3)


@given(st.dates(date(1900, 1, 1), date(2099, 1, 1)), st.sampled_from(ORDERS[:2]), st.sampled_from(ORDERS))
def test_a_date_as_a_page_shows_it_is_found_and_read_back_in_any_order(day, shown, read):
    assert parse_date(WRITTEN_DATE.search(f"May {format_date(day, shown)}")[0], read) == day


@example("3/2/1960")
@given(st.text("0123456789 /-.,janmrpst", max_size=12))
def test_with_no_order_a_date_is_read_only_if_no_order_reads_it_otherwise(text):
    days = set()
    for order in ORDERS:
        with suppress(ValueError):
            days.add(parse_date(text, order))
    if len(days) > 1:
        with pytest.raises(ValueError, match="either way round"):
            parse_date(text, None)


@pytest.mark.parametrize(
    "written", ["3/2/60", "31/2/1960", "2/13/1960", "1/1/2999", "1/1/1800", "30 Feb 1960"]
)
def test_a_doubtful_date_of_birth_is_refused(written):
    with pytest.raises(FieldError, match="born"):
        PatientDetails.read({"name": "x", "born": written})


def test_a_doubt_raises_the_level_of_a_visit_as_it_does_any_other(sqlite_clinic):
    unsure = GREEN | {"chemical_splash": "not sure"}
    assert evaluated(sqlite_clinic, unsure, Examination()).result.level == "orange"


def test_age_turns_on_the_birthday_and_is_exact_for_a_baby():
    assert [age_on(date(2020, 6, day), date(1970, 6, 15)) for day in (14, 15)] == [49, 50]
    assert age_on(date(2020, 6, 15), date(2020, 6, 1)) == 0.038

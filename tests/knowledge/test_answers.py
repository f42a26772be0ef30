import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyedesk import InputError
from eyedesk.answers.questionnaire import Questionnaire
from eyedesk.knowledge.answers import AnswerError, AnswerReader
from eyedesk.tabular.measures import parse_acuity
from tests.answers import KNOWLEDGE, QUESTIONS, patient, patients

READER = AnswerReader(KNOWLEDGE)


def understood(answers):
    return KNOWLEDGE.schema.record(READER.row(answers)[0])


@pytest.mark.parametrize(
    ("id", "written", "meant"),
    [
        ("itching", " YES ", "yes"),
        ("itching", True, "yes"),
        ("itching", "N", "no"),
        ("itching", np.int64(0), "no"),
        ("itching", "Not sure", None),
        ("itching", float("nan"), None),
        ("eye_pain", "no", "none"),
        ("sex", "F", "female"),
        ("vision_duration", "Under 1 day", "under_1_day"),
        ("systemic", "Diabetes | thyroid", ["diabetes", "thyroid"]),
        ("systemic", ["none"], []),
        ("age", "0,5", 0.5),
        ("age", "6 months", 0.5),
        ("age", np.float32(40), 40),
        ("acuity", "6/12", 0.5),
        ("acuity", "20/200", 0.1),
        ("acuity", "logMAR 1", 0.1),
        ("acuity", "CF", 0.01),
    ],
)
def test_answers_as_people_write_them(id, written, meant):
    assert understood({id: written}).get(id) == meant


@pytest.mark.parametrize(
    ("id", "written", "problem"),
    [
        ("eye_pain", "yes", "not one of none, sharp"),
        ("itching", ["yes"], "expected one of"),
        ("age", 121, "from 0 to 120"),
        ("age", 10**400, "from 0 to 120"),
        ("age", True, "expected a number"),
        ("acuity", "2026-12-06", "is a date"),
        ("systemic", "none|diabetes", "cannot go with"),
        ("chemical_slpash", "yes", "did you mean 'chemical_splash'"),
    ],
)
def test_a_wrong_answer_is_refused_by_name(id, written, problem):
    with pytest.raises(AnswerError) as refusal:
        READER.row({"sex": "male", id: written})
    assert problem in refusal.value.problems[id]


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from(["age", "acuity", "pain_score", "systemic", "itching", "red_eye"]), JUNK)
def test_junk_is_refused_or_read_as_a_real_answer(id, junk):
    with contextlib.suppress(InputError):
        row = READER.row({id: junk})
        assert not np.isinf(row).any()
        np.testing.assert_array_equal(READER.row(understood({id: junk})), row)


@given(patients())
def test_a_row_survives_the_round_trip(answers):
    np.testing.assert_array_equal(READER.row(understood(answers)), READER.row(answers))


def test_a_closed_branch_drops_its_details_and_implies_its_symptoms():
    stale = patient(pain_score=9, pain_on_movement="yes", surgery_elapsed="under_2_months")
    settled = Questionnaire(KNOWLEDGE).settle(stale)
    assert settled["pain_on_movement"] == "no"
    assert not {"pain_score", "surgery_elapsed"} & set(settled)


def test_doubt_leaves_a_branch_open():
    assert "pain_score" not in Questionnaire(KNOWLEDGE).closed(patient(eye_pain=None))
    assert Questionnaire(KNOWLEDGE).closed({"examined": "yes", "chemical_splash": "yes"}) == set()
    follow_ups = {id for id, question in QUESTIONS.items() if question.ask_if}
    assert Questionnaire(KNOWLEDGE).closed(patient(age=30)) == follow_ups


def test_an_acuity_with_a_decimal_comma_is_not_taken_for_thousands():
    assert parse_acuity("1,063") == 1.063

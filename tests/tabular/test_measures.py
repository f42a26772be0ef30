"""Acuities as nurses write them."""

import contextlib
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyedesk import InputError
from eyedesk.knowledge.answers import AnswerError, AnswerReader
from eyedesk.tabular.measures import Acuity, parse_acuity, read_acuity
from tests.answers import KNOWLEDGE

READINGS = {
    (1, None, None): ["6/6 sc", "20/20-", "20/20--", "6/6 (+2)", "VA: 6/6", "85 letters", "ETDRS logMAR 0"],
    (0.5, None, None): [
        *("6/12 (aided)", "6/12 pt", "6/12p", "6/12-2+1", "6/12 cc", "6/12 with glasses", "6/12 c gls"),
        *("20/40 con corrección", "6/36 unaided, 6/12 aided", "cc 6/12 sc 6/60", "6/12 PH not tested"),
    ],
    (0.5, None, "right"): ["20/40 OD", "RE 6/12", "right eye - 6/12", "R: 6/12."],
    (0.05, None, "left"): ["3/60 LE", "OS 20/400", "OI 0,05 decimal"],
    (10**-0.6, None, None): ["55 letters", "ETDRS 55", "55 letras", "0.6 logMAR sc"],
    (0.01, None, None): ["CF 1m", "CF@3ft", "counting fingers", "CF at 1/2 m", "CF 2'", "cuenta dedos a 1 m"],
    (0.005, None, None): ["HM", "hand movements", "hand motion at face", "movimiento de manos"],
    (0.002, None, None): ["perception of light", "LP with projection", "percepción de luz", "PL only"],
    (0, None, None): ["NLP", "no PL", "no light perception", "No percepción de luz"],
    (0.1, 0.5, None): ["6/60 PH 6/12", "6/60ph6/12", "6/60 (6/12 PH)", "6/60 -> 6/12 with pinhole"],
    (0.1, 0.1, None): ["6/60 NIPH", "6/60 PH NI", "6/60, no improvement with pinhole"],
    (0.1, 1, None): ["logMAR 1.0 PH 0.0", "35 letters PH 85", "6/60 estenopeico 6/6"],
    (0.01, 0.1, None): ["CF PH 6/60", "CF 1m, PH 6/60"],
    (None, 0.5, None): ["PH 6/12", "6/12 with pinhole"],
    (None, None, None): ["unable", "not tested", "Unable to assess - too painful", "no colabora", "N/A"],
}


@pytest.mark.parametrize(("text", "meant"), [(text, key) for key, all in READINGS.items() for text in all])
def test_an_acuity_is_read_as_nurses_write_it(text, meant):
    found = read_acuity(text)
    assert (found.value, found.pinhole, found.side) == pytest.approx(meant)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("6/60 6/12", "two acuities"),
        ("CF/HM", "not an acuity"),
        ("PL-", "not an acuity"),
        ("CF 6/60", "two acuities"),
        ("unable CF", "two acuities"),
        ("RE 6/6 LE 6/60", "more than one eye"),
        ("0.3 sc", "decimal or logMAR"),
        ("6/60 PH 0.3", "decimal or logMAR"),
        ("55 letters logMAR", "more than one scale"),
        ("6/12 PH, 6/60", "pinhole value is the worse"),
        ("6/12/26", "is a date"),
        ("12-Jun", "is a date"),
        *((text, "not an acuity") for text in ("55", "101 letters", "ETDRS 0.3", "<6/60", "6/12 at 3m")),
        *((text, "not an acuity") for text in ("unable to see", "not PL", "6/9²", "logMAR - 0.1", "PH", "")),
    ],
)
def test_an_ambiguous_acuity_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_acuity(text)


@pytest.mark.parametrize("text", ["unable", "PH 6/12", "0.3 sc"])
def test_a_caller_that_needs_one_number_is_never_given_a_guess(text):
    with pytest.raises(InputError):
        parse_acuity(text)


LINES = st.sampled_from([5, 6, 7.5, 9, 12, 18, 24, 36, 60])


@given(
    st.lists(LINES, min_size=2, max_size=2).map(sorted),
    st.sampled_from(["", "-", "+2", " -1", " pt"]),
    st.sampled_from(["", " sc", " (aided)", " with glasses"]),
    st.sampled_from([("", None), ("OD ", "right"), ("LE: ", "left")]),
    st.sampled_from([" PH {}", ", pinhole {}", " ({} ph)"]),
    st.sampled_from([str.upper, str.lower]),
)
def test_what_is_written_around_an_acuity_never_changes_it(lines, missed, glasses, side, pinhole, case):
    better, worse = lines
    text = f"{side[0]}6/{worse}{missed}{glasses}{pinhole.format(f'6/{better}')}"
    assert read_acuity(case(text)) == Acuity(6 / worse, 6 / better, side[1])


PIECES = [
    "6",
    "/",
    "60",
    "0.3",
    "-",
    "+",
    " ",
    ",",
    "(",
    "ph",
    "ni",
    "cf",
    "m",
    "sc",
    "cc",
    "letters",
    "unable",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_any_text_is_refused_or_read_as_real_acuities(text):
    with contextlib.suppress(InputError):
        found = read_acuity(text, "logmar")
        assert all(0 <= number < float("inf") for number in (found.value or 0, found.pinhole or 0))


@pytest.mark.parametrize("piece", ["1", "6/6-", "cf ", " ", "1.", "("])
def test_a_long_text_is_refused_at_once(piece):
    started = time.process_time()
    for repeats in (45, 100_000):
        with pytest.raises(InputError):
            parse_acuity(piece * repeats + "!")
    assert time.process_time() - started < 1


def understood(**answers):
    return KNOWLEDGE.schema.record(AnswerReader(KNOWLEDGE).row(answers)[0])


def test_a_pinhole_value_is_an_answer_of_its_own_and_never_the_acuity():
    assert understood(acuity="6/60 PH 6/12") == understood(acuity=0.1, pinhole_acuity=0.5)
    assert understood(acuity="PH 6/12") == understood(pinhole_acuity="6/60 PH 6/12")
    assert understood(acuity_other_eye="6/60 PH 6/12") == understood(acuity_other_eye=0.1)
    with pytest.raises(AnswerError, match="differs from pinhole_acuity"):
        understood(acuity="6/60 PH 6/12", pinhole_acuity="6/36")


def test_an_acuity_that_was_not_measured_is_unknown():
    assert understood(age=30, acuity="unable") == understood(age=30)


@pytest.mark.parametrize("text", ["12/6", "9/6", "2024-06-12 00:00:00"])
def test_a_date_is_never_read_as_good_sight(text):
    with pytest.raises(InputError, match="is a date"):
        understood(acuity=text)

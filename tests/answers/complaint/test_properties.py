import sys
from time import process_time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eyedesk.answers.complaint.tokens import tokenize

PIECES = """
    no not denies or and but , . ? my son mother I he eye eyes lid left RE red pain sore floaters
    curtain bleach hit got in vision fine blurry for since ago 2 0 999 3/7 6/0 6/18 7/10 days years VA
    IOP old had sudden diabetes lasik surgery sure if worse ojo dolor sin hace días veo ß İ é́
""".split()  # noqa: SIM905
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=()), max_size=4)).map(
    " ".join
)
GRAVE = {
    "Bleach splashed in my eye.": "chemical_splash",
    "A wire went into my eye.": "penetrating_injury",
    "My speech is slurred.": "stroke_signs",
}


@settings(max_examples=250, deadline=None, derandomize=True)
@given(TEXTS)
def test_any_text_gives_valid_answers_that_point_to_its_words(assessor, read, text):
    complaint = read(text)
    assessor.reader.row(complaint.answers)
    assert {each.id for each in complaint.mentions} == set(complaint.answers)
    for each in complaint.mentions:
        answer = complaint.answers[each.id]
        assert each.value in (answer if isinstance(answer, list) else [answer])
    for each in (*complaint.mentions, *complaint.unplaced):
        assert text[each.start : each.end] == each.words


@settings(max_examples=150, deadline=None, derandomize=True)
@given(TEXTS, TEXTS, st.sampled_from(sorted(GRAVE)))
def test_no_other_sentence_denies_what_one_reports(read, before, after, sentence):
    assert read(f"{before} .. {sentence} {after}").answers.get(GRAVE[sentence]) != "no"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from([*GRAVE, "64F no pain, flashes 2/7"]),
    st.sampled_from(
        ["\x1b[31m", "\x1b[1;32m", "\x1b(B", "\x1b]0;eye\x07", "\0", "\u00ad", "\u200b", "\ufeff"]
    ),
    st.integers(0, 25),
)
def test_what_cannot_be_seen_changes_nothing(read, text, code, place):
    assert read(code + text[:place] + code + text[place:] + code).answers == read(text).answers


def _calls(read, text):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        read(text)
    finally:
        sys.setprofile(None)
    return calls


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5))
def test_the_work_is_linear_in_the_length(read, words):
    text = " ".join(words * (150 // len(words))) + " "
    read(text)
    # Four times the text would be sixteen times the work if any step were quadratic.
    assert _calls(read, text * 4) < 5 * _calls(read, text)


@pytest.mark.parametrize(
    "piece", ["a", "1", "1/", "1.", "a'", "-", "- ", "?", "\u0301", "a/", " ", "\x1b]", "\x1b[1"]
)
def test_no_run_of_characters_makes_the_tokenizer_backtrack(piece):
    began = process_time()
    tokenize(piece * 50_000 + "\0")
    assert process_time() - began < 2

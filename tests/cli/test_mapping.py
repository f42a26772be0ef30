"""A clinic's own sheet: complaints in words, and the mapping of its headings and words."""

import json
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import eyedesk
from eyedesk import InputError
from eyedesk.answers.cases import read_cases
from eyedesk.answers.mapping import ClinicMapping, load_mapping, word_key
from eyedesk.answers.mapping_draft import Draft, Entry, draft_mapping
from eyedesk.cli import main
from tests.answers import KNOWLEDGE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
EXAMPLES = Path(__file__).parents[2] / "examples"
ITCH = "Both eyes itchy and watering for 2 weeks"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def triage(mapping=None, **columns):
    frame = pd.DataFrame({name: [cell] for name, cell in columns.items()})
    return eyedesk.assess_table(frame, mapping=mapping and written("m.yaml", mapping)).iloc[0]


def test_words_give_the_level_of_the_answers_read_from_them():
    text = "Bleach splashed in my left eye, burning"
    row = triage(complaint=text)
    assert row.level == eyedesk.assess(eyedesk.read_complaint(text).answers).level == "red"
    assert "chemical_splash = yes (Bleach" in row.read
    assert row.basis == "words, not confirmed; unmentioned symptoms unknown"
    assert not row.action.startswith("Not confirmed")


def test_green_from_words_needs_the_clinics_choice_and_says_what_to_ask():
    assert triage(complaint=ITCH, age=30).level == "yellow"
    row = triage("unmentioned: no", complaint=ITCH, age=30, stroke_signs="no")
    assert (row.level, row.basis) == ("green", "words, not confirmed; unmentioned symptoms taken as no")
    checks = row.action.partition("If nothing is new")[0]
    assert checks.startswith("Not confirmed") and "Chemical" in checks and "stroke" not in checks


@pytest.mark.parametrize(
    "columns",
    [
        {"complaint": "no pain"},
        {"complaint": ""},
        {"complaint": f"{ITCH}. Also chest pain"},
        {"complaint": ITCH, "chemical_splash": "?"},
        {"complaint": ITCH, "chemical_splash": "not sure"},
        {"complaint": f"{ITCH}. Bleach splashed in my eye", "chemical_splash": "no"},
    ],
)
def test_silence_is_not_taken_as_no_where_something_may_be_missed(columns):
    row = triage("unmentioned: no", age=30, **columns)
    assert row.level in ("yellow", "orange") and isinstance(row.open_questions, str)


def test_a_column_outranks_the_words_and_both_are_shown():
    row = triage(complaint="Bleach splashed in my eye", chemical_splash="no")
    assert row.level != "red" and "the column chemical_splash says otherwise" in row.unplaced
    assert triage(complaint="no chemical in the eye", chemical_splash="yes").level == "red"


@pytest.mark.parametrize(
    ("text", "error"), [("see letter", "a person must read it"), ("red " * 3000, "limit")]
)
def test_a_complaint_that_is_not_read_gets_no_level(text, error):
    row = triage("unmentioned: no", complaint=text, age=30)
    assert pd.isna(row.level) and error in row.error


def test_the_clinics_headings_and_words_are_read():
    mapping = "columns: {PC: complaint, HPC: complaint, Splash: chemical_splash, Dx: condition}\n"
    mapping += "values: {chemical_splash: {+: yes, '-': no}}"
    row = triage(mapping, PC="itchy eyes", HPC="watering", Splash="+")
    assert row.level == "red" and "itching = yes" in row.read and "watering = yes" in row.read
    assert "column 'Splash'" in triage(mapping, PC="itchy eyes", HPC="", Splash="++").error


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("unmentioned:", "fill in no or unknown"),
        ("unmentioned: yes", "write no or unknown"),
        ("colums: {}", "no such section"),
        ("columns: {Months: }", "fill in 'Months'"),
        ("columns: {Months: chemcal_splash}", "did you mean 'chemical_splash'"),
        ("columns: {Months: age}", "may not hold what 'age' means"),
        ("columns: {Months: itching}", "both give itching"),
        ("columns: {Splash: chemical_splash}", "has no column 'Splash'"),
        ("columns: [a]", "expected lines"),
        ("values: {urgency: {1: amber}}", "'amber' is not known"),
        ("values: {urgency: {A: red, a: green}}", "two meanings"),
        ("values: {urgency: {'*': green}}", "only under condition"),
        ("values: {condition: {x: AMD}}", "'dry_amd' or 'wet_amd'"),
    ],
)
def test_a_bad_mapping_is_refused_with_its_cause(mapping, message):
    with pytest.raises(InputError, match=message):
        triage(mapping, itching="yes", Months=3)


def test_the_draft_guesses_nothing_and_keeps_what_was_filled_in():
    sheet = written(
        "s.csv",
        "Eye casualty\nPC,Triage,Dx,Cat,Splash,VA\nitchy eyes,Yellow,AMD,1,Y,0.3\nred eye,Blue,PVD,5,N,1\n",
    )
    draft = draft_mapping(sheet, KNOWLEDGE)
    assert [entry.meaning for entry in draft.columns] == ["complaint", "urgency", "condition", "", "", ""]
    assert draft.left_open == {"unmentioned": 1, "columns": 3, "urgency": 2, "condition": 1}
    assert "itchy" not in str(draft)

    edited = str(draft).replace("Triage: urgency", "Triage: ignore").replace("Cat:", "Cat: urgency")
    written("m.yaml", edited.replace("AMD:", "AMD: Wet AMD"))
    assert CliRunner().invoke(main, ["mapping", "s.csv", "-o", "m.yaml"]).exit_code == 0
    assert load_mapping("m.yaml", KNOWLEDGE).values == {
        "urgency": {"1": "", "5": ""},
        "condition": {"AMD": "wet_amd", "PVD": "posterior_vitreous_detachment"},
    }


@seed(0)
@settings(deadline=None, max_examples=25)
@given(st.lists(st.text("a1 :#'\"\n\t-?[{&!%é\x85\U0001f600", min_size=1), max_size=4, unique_by=word_key))
def test_any_words_survive_the_draft(tmp_path_factory, words):
    draft = Draft(Entry("unmentioned", "no"), values={"urgency": [Entry(word, "red") for word in words]})
    path = written(tmp_path_factory.getbasetemp() / "any.yaml", str(draft))
    assert load_mapping(path, KNOWLEDGE) == ClinicMapping(
        path, "no", {}, {"urgency": dict.fromkeys(words, "red")}
    )


def test_an_open_or_unlisted_word_is_refused_only_where_it_is_needed():
    sheet = written("s.csv", "complaint,urgency,condition\nitchy eyes,1,AMD\nred eye,2.0,iritis\n")
    mapping = "values:\n  urgency: {1: green, 2: orange}\n  condition:\n    AMD:\n"

    def labels(job, text):
        return read_cases(sheet, KNOWLEDGE, job, mapping=written("m.yaml", text)).labels.tolist()

    assert labels("triage", mapping) == ["green", "orange"]
    assert labels("diagnosis", mapping + "    '*': other") == ["anterior_uveitis"]
    with pytest.raises(InputError, match="'AMD' is still to be filled in"):
        labels("diagnosis", mapping)
    with pytest.raises(InputError, match="'1' is not on the scale"):
        labels("triage", mapping.replace("1: green, ", ""))


def test_the_report_repeats_the_choice_and_counts_the_unread():
    written("s.csv", "complaint,urgency\nitchy eyes,green\nbleach in eye,red\nsee letter,red\n")
    written("m.yaml", "unmentioned: no")
    command = ["evaluate", "triage", "s.csv", "--mapping", "m.yaml"]
    text = " ".join(CliRunner().invoke(main, command).stdout.split())
    assert "does not mention is taken as no" in text and "could be read: 1 of 3 rows (1 red)" in text
    assert json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)["data"]["unmentioned"] == "no"


def test_the_example_mapping_leaves_nothing_open():
    mapping = load_mapping(EXAMPLES / "clinic_mapping.yaml", KNOWLEDGE)
    assert draft_mapping(EXAMPLES / "clinic_sheet.csv", KNOWLEDGE, mapping).left_open == {}

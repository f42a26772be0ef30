from pathlib import Path

import pytest

from eyedesk import Assessor, InputError
from eyedesk.knowledge import load_knowledge
from eyedesk.knowledge.reference import reference_page

# file, passage, its replacement, and what the error must say
MISTAKES = [
    (
        "flags.yaml",
        "when: forehead_rash",
        "when: forhead_rash",
        r"flags.yaml, entry 'zoster': when: .*'forehead_rash'\?",
    ),
    (
        "flags.yaml",
        "when: blood_in_eye",
        "when: red_eye = purple",
        "entry 'blood_in_eye': when: 'purple' is not a value",
    ),
    (
        "flags.yaml",
        "when: arc_exposure",
        "when: arc_exposure and not blunt_injury",
        "entry 'arc_exposure': .*could lower",
    ),
    ("flags.yaml", "level: red", "level: crimson", "entry 'chemical_in_cut_eye': level"),
    ("flags.yaml", "route: emergency_now", "route: routine", "a red flag cannot take the green route"),
    ("flags.yaml", "do: [sit_up]", "do: [sit_upp]", "entry 'blood_in_eye': 'sit_upp' is not a step"),
    ("flags.yaml", "id: zoster", "id: curtain", "entry 'curtain': this id is used twice"),
    (
        "flags.yaml",
        "    when: forehead_rash",
        "    when: forehead_rash\n    when: never",
        "line .*'when' is given twice",
    ),
    ("flags.yaml", "    when: forehead_rash", "    wen: forehead_rash", "entry 'zoster': wen: no such field"),
    ("flags.yaml", "    when: forehead_rash", "\twhen: forehead_rash", "indented with a tab"),
    ("flags.yaml", "    when: forehead_rash", "    when:\xa0forehead_rash", "a no-break space"),
    ("flags.yaml", "over_50: age >= 50", "over_50: age >= fifty", "entry 'over_50': 'fifty' is not a number"),
    ("flags.yaml", "flags:\n", "flags: [\n", r"flags.yaml, line \d+"),
    ("flags.yaml", "flags:\n", "deep: " + "[" * 50 + "\nflags:\n", "nested over"),
    ("flags.yaml", "flags:\n", "#" * 1_000_000 + "\nflags:\n", "larger than the limit"),
    (
        "questions.yaml",
        "ask_if: past_surgery",
        "ask_if: itching",
        "entry 'surgery_elapsed': .*not on an earlier screen",
    ),
    ("questions.yaml", "gritty, itching,", "gritty,", "entry 'itching': must be on exactly one screen"),
    ("flags.yaml", "when: age < 0.25", "when: age > 200", "entry 'baby_with_fever': 'age > 200' is outside"),
    ("flags.yaml", "route: this_week", "route: ambulance", "a yellow flag cannot take the red route"),
    (
        "questions.yaml",
        "id: stroke_signs\n",
        "id: stroke_signs\n    detail: yes\n",
        "must be a symptom or event",
    ),
    (
        "advice.yaml",
        "overrules: [rinse_gently, rinse_in_case,",
        "overrules: [rinse_now,",
        "entry 'rinse_now': overrules itself",
    ),
    (
        "advice.yaml",
        "    only_if: age < 5\n  - id: collapse",
        "    only_if: age < 4\n  - id: collapse",
        "'red' needs a warning",
    ),
    ("advice.yaml", "(%(symptoms)s)", "(100%)", "entry 'reasons': symptoms"),
    ("questions.yaml", "grades: [mild, marked]", "grades: [marked, mild]", "entry 'red_eye': grades"),
    ("questions.yaml", "ask_if: discharge\n", "ask_if: not discharge\n", "must not close a question"),
    ("flags.yaml", "guidance: [ahn]", "guidance: [anh]", "'anh' is not in this file's guidance"),
    ("flags.yaml", "[{arc_exposure: yes}]", "[{arc: yes}]", "fires_for, example 1: arc: not an answer id"),
    ("advice.yaml", "route: routine}", "route: today}", "advice.yaml, entry 'green'"),
    ("conditions.yaml", "icd10: H40.2", "icd10: glaucoma", "entry 'acute_angle_closure': icd10"),
    ("conditions.yaml", "halos: 50", "halos: 150", "entry 'acute_angle_closure': answers"),
    ("conditions.yaml", "halos: 50", "haloes: 50", "entry 'acute_angle_closure': 'haloes' is not a question"),
    (
        "clinic.yaml",
        "emergency_number:",
        "emergency_number: ask a nurse",
        "clinic.yaml, entry 'emergency_number'",
    ),
]


@pytest.mark.parametrize(("file", "old", "new", "message"), MISTAKES, ids=[m[3][:40] for m in MISTAKES])
def test_a_mistake_is_reported_by_file_and_entry(edited_knowledge, file, old, new, message):
    with pytest.raises(InputError, match=message):
        load_knowledge(edited_knowledge(file, old, new))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"questions\.yaml"):
        load_knowledge(tmp_path)


def test_a_phone_number_keeps_its_zeros_and_is_not_clinical(edited_knowledge, knowledge):
    own = load_knowledge(edited_knowledge("clinic.yaml", "emergency_number:", "emergency_number: 000"))
    assert own.clinic.emergency_number == "000"
    assert own.version == knowledge.version
    assert load_knowledge(edited_knowledge("flags.yaml", "age < 3", "age < 4")).version != knowledge.version


def test_removing_what_a_model_needs_is_reported(edited_knowledge):
    without = Assessor(knowledge=edited_knowledge("conditions.yaml", "id: myopia", "id: short_sight"))
    assert "missing conditions myopia" in without.cautions[-1]
    assert "myopia" not in without.diagnosis.ids
    with pytest.raises(InputError, match="entry 'sex': the model needs 'sex = female'"):
        Assessor(knowledge=edited_knowledge("questions.yaml", "{female: Female,", "{woman: Woman,"))


def test_every_flag_says_what_to_do_and_avoid(knowledge):
    assert [flag.id for flag in knowledge.flags.values() if not (flag.do and flag.avoid)] == []


def test_the_reference_page_is_current(knowledge):
    assert (Path(__file__).parents[2] / "docs/reference.md").read_text("utf-8") == reference_page(knowledge)

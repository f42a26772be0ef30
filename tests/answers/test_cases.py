import pytest

from eyedesk import InputError
from eyedesk.answers.cases import read_cases

TABLE = """id,patient,chemical_splash,vision_duration,condition,treatment
1,a,no,,dry_eye,
2,a,yes,,dry_eye,
3,b,no,,Dry eye,urgent operation
4,c,no,under_1_day,retinal_vein_occlusion,none
5,d,no,1_to_4_weeks,retinal_vein_occlusion,
6,e,no,,other,
7,f,,,stye,
"""


@pytest.fixture
def read(tmp_path, knowledge):
    def read(text, job="triage", **options):
        (tmp_path / "cases.csv").write_text(text)
        return read_cases(tmp_path / "cases.csv", knowledge, job, **options)

    return read


def test_ecode_1_follows_diagnosis_and_treatment_and_ecode_2_adds_table_1(read):
    notes = []
    assert list(read(TABLE, ecode=1, note=notes.append).labels) == ["green", "green", "red", "red", "yellow"]
    assert list(read(TABLE, ecode=2).labels) == ["green", "red", "red", "red", "yellow"]
    assert notes == ["Leaving out 2 of 7 rows: no answers, no label, or 'other'"]


def test_rows_of_one_patient_are_known_as_such(read):
    assert list(read(TABLE, job="diagnosis").patients) == ["a", "a", "b", "c", "d"]


def test_a_stated_urgency_is_taken_as_it_stands(read):
    assert list(read("chemical_splash,condition,urgency\nyes,made up,Green\n").labels) == ["green"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,urgency\n30,red\n", "no column is named by the answer id of a symptom"),
        ("age,itching,urgency\n30,,red\n", "no row has an answer about a symptom"),
        (
            "age,itching,urgency\n30,no,red\n40,no,amber\n",
            "row 3, column 'urgency': 'amber' is not known; use green",
        ),
        ("age,itching,condition\n30,no,stey\n", "row 2, column 'condition': .*did you mean 'stye'"),
        ("age,itching,urgency\nold,no,red\n", "row 2, column 'age': 'old' is not a number"),
        ("age,itching,sex\n30,no,male\n", "needs a column urgency or condition"),
        ("age,itching,urgency\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_row_and_column(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)

import pytest
from click.testing import CliRunner

from eyedesk import assess
from eyedesk.cli import main
from tests.answers import read_rows, simulated_patients, write_patients


@pytest.fixture
def run(tmp_path):
    def run(command, text=None):
        if text is not None:
            (tmp_path / "in.csv").write_text(text)
        arguments = [command, str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.csv")]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        return result, read_rows(tmp_path / "out.csv") if (tmp_path / "out.csv").exists() else None

    return run


def test_both_commands_say_what_python_says(run, tmp_path):
    patients = simulated_patients(300, seed=21)
    write_patients(tmp_path / "in.csv", [{"id": f"{n:04}"} | answers for n, answers in enumerate(patients)])
    (result, triaged), (_, diagnosed) = run("triage"), run("diagnose")
    assert result.exit_code == 0
    assert [row["id"] for row in triaged] == [f"{n:04}" for n in range(300)]
    for answers, triage, diagnosis in zip(patients, triaged, diagnosed, strict=True):
        expected = assess(answers)
        assert triage["level"] == diagnosis["level"] == expected.level
        assert float(triage["p_red"]) == pytest.approx(expected.probabilities["red"], abs=2e-4)
        assert triage["flags"] == "|".join(flag.id for flag in expected.flags)
        assert triage["weighed_most"] == " | ".join(map(str, expected.weighed_most))
        assert triage["reasons"]
        differential = expected.differential
        assert [diagnosis[f"diagnosis_{n}"] for n in (1, 2, 3)] == [c.id for c in differential.candidates]
        assert diagnosis["not_ruled_out"] == "|".join(c.id for c in differential.not_ruled_out)


def test_a_bad_row_is_reported_in_place_and_costs_no_other(run):
    result, rows = run("triage", "id,age,chemical_splash\na,30,yes\nb,old,maybe\nc,,\n=d,40,no\n")
    assert result.exit_code == 1
    assert [(row["id"], bool(row["level"])) for row in rows] == [("a", 1), ("b", 0), ("c", 0), ("'=d", 1)]
    assert "row 3, column 'age': 'old' is not a number; column 'chemical_splash': 'maybe'" in rows[1]["error"]
    assert "no answers" in rows[2]["error"]
    assert "2 of 4 rows were NOT assessed" in result.stderr


def test_other_columns_are_named_and_ignored(run):
    result, rows = run("triage", "Age,Chemical Splash,stage,ward,notes\n30,Y,2,B,x\n")
    assert [(row["id"], row["level"]) for row in rows] == [("1", "red")]
    assert "stage, ward, notes" in result.stderr


@pytest.mark.parametrize(
    "column",
    [
        "chemcal_splash",
        "splash_chemical",
        "floater",
        "stroke",
        "chemical burn",
        "jaw_pain",
        "color_change",
        "answers.chemical_splash",
        "triage_chemical_splash",
        "Signs of stroke",
        "chemical_splash_left",
        "q7HeadInjury",
        "Chemical in the eye?",
    ],
)
def test_a_likely_misspelling_is_an_error(run, column):
    result, rows = run("triage", f"id,sex,{column}\n1,male,yes\n")
    assert (result.exit_code, rows) == (1, None)
    assert f"'{column}' looks like a misspelling" in result.stderr


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "in.csv").write_text("age\n30\n")
    result = CliRunner().invoke(main, ["triage", str(tmp_path / "in.csv"), "-o", str(tmp_path / "in.csv")])
    assert result.exit_code == 1
    assert (tmp_path / "in.csv").read_text() == "age\n30\n"


def test_a_heading_may_carry_its_own_unit_and_no_other(run):
    _, rows = run("triage", "Age (years),Chemical splash (Y/N),discharge_date\n30,Y,2026-01-02\n")
    assert rows[0]["level"] == "red"
    for heading in ("Age (months)", "Acuity (logMAR)", "chemical_splash (left)"):
        result, _ = run("triage", f"itching,{heading}\nyes,1\n")
        assert result.exit_code == 1 and f"'{heading}' may not hold" in result.stderr


def test_a_table_that_says_nothing_of_the_eyes_is_refused(run):
    result, rows = run("triage", "id,age,notes\n1,30,bleach in both eyes\n")
    assert (result.exit_code, rows) == (1, None)


def test_rows_that_share_an_id_are_named(run):
    result, rows = run("triage", "MRN,itching\na,yes\nb,yes\n,no\n,no\na,no\n")
    assert [row["id"] for row in rows] == ["a", "b", "", "", "a"]
    assert "same id, and each is answered on its own: 2 and 6\n" in result.stderr

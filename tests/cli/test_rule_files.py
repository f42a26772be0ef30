import csv

import openpyxl
import pytest
from click.testing import CliRunner

from eyedesk.cli.rules import check, run
from eyedesk.errors import InputError
from eyedesk.rules import Schema, Variable, export
from tests.rules.samples import written

RULES = written(
    "age > 50.5 and pain = sharp -> red",
    "history has dry_eye or itch -> =yellow",
    "history lacks uveitis -> green",
    "always -> amber",
)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def invoke(tmp_path):
    def invoke(command, rule_set, *arguments):
        (tmp_path / "rules.json").write_text(export(rule_set, "json"), encoding="utf-8")
        return CliRunner().invoke(command, ["rules.json", *arguments])

    return invoke


@pytest.fixture
def run_on(tmp_path, invoke):
    def run_on(content, rule_set=RULES, name="cases.csv"):
        if content:
            (tmp_path / name).write_text(content, encoding="utf-8")
        result, output = invoke(run, rule_set, name, "--output", "out.csv"), tmp_path / "out.csv"
        return result, output.exists() and list(csv.DictReader(output.read_text("utf-8").splitlines()))

    return run_on


def test_check_passes_overlaps_and_lists_them_on_request(invoke):
    result = invoke(check, RULES)
    assert (result.exit_code, result.output) == (
        0,
        "Rules: 4. Faults: 0. Overlaps: 2 (--overlaps lists them).\n",
    )
    assert "rule 3 can be true together with rules 1, 2" in invoke(check, RULES, "--overlaps").output


def test_check_fails_on_a_conflict_and_a_missing_default(invoke):
    result = invoke(check, written("itch -> green", "itch and age >= 9 -> red"))
    assert result.exit_code == 1
    assert "rules.json: rule 2 can never fire, and conflicts with rule 1" in result.output
    assert 'for example: {"age": 9.0, "itch": "yes"}' in result.output
    assert "no default" in result.output


def test_run_writes_the_outcome_and_the_rule(run_on):
    result, rows = run_on(
        "List\nID;Age;Pain;Itch;History\na;50,6;Sharp.;;\nb;;;;uveitis | Dry eye\nc;;;N;none\nd;NA;;;\n"
    )
    assert result.exit_code == 0
    assert [(row["id"], row["outcome"], row["rule"]) for row in rows] == [
        ("a", "red", "1"),
        ("b", "'=yellow", "2"),
        ("c", "green", "3"),
        ("d", "amber", "4"),
    ]
    assert "Rows that answer nothing the rules test: 1" in result.stderr
    assert rows[0]["if"] == "age > 50.5 and pain = sharp"


def test_run_reads_excel_and_names_the_columns_that_are_absent(run_on):
    book = openpyxl.Workbook()
    for row in (["itch", "age"], [True, 3], [False, 4]):
        book.active.append(row)
    book.save("cases.xlsx")
    result, rows = run_on(None, name="cases.xlsx")
    assert [(row["row"], row["rule"]) for row in rows] == [("2", "2"), ("3", "4")]
    assert "unknown in every row: pain, history" in result.stderr


def test_a_row_that_cannot_be_read_gets_no_outcome(run_on):
    result, rows = run_on("age,pain\n60,sharp\n60,shrap\nold,dull\n1,dull,extra\n")
    assert [row["outcome"] for row in rows] == ["red", "", "", ""]
    assert rows[2]["error"] == "row 4, column 'age': 'old' is not a number"
    assert result.exit_code == 1
    assert "cases.csv, row 3, column 'pain': 'shrap' is not a value of 'pain'" in result.stderr


def test_a_row_of_units_or_totals_is_not_a_patient(run_on):
    _, rows = run_on("id,age,pain\n,-,\na,60,sharp\nTotal,60,\n")
    assert [row["outcome"] for row in rows] == ["", "red", ""]
    assert "like a row of units" in rows[0]["error"] and "'Total' looks like a summary" in rows[2]["error"]


def test_total_may_be_an_answer(run_on):
    schema = Schema([Variable("loss", "choice", ("total", "partial"))])
    _, rows = run_on("loss\nTotal\n", written("loss = total -> red", "always -> green", schema=schema))
    assert rows[0]["outcome"] == "red"


def test_declared_values_win_over_loose_spellings(run_on):
    values = ("unknown", "a", "A", "2", "+", "-")
    lines = [f'grade = "{value}" -> is {value}' for value in values]
    rule_set = written(*lines, "always -> missing", schema=Schema([Variable("grade", "choice", values)]))
    _, rows = run_on("id,grade\n1,Unknown\n2,a\n3,A\n4,2.0\n5,-\n6,n/a\n", rule_set)
    assert [row["outcome"] for row in rows] == ["is unknown", "is a", "is A", "is 2", "is -", "missing"]


@pytest.mark.parametrize(
    ("content", "rule_set", "message"),
    [("id,x\n1,2\n", RULES, "none of the columns"), ("itch\nyes\n", written("itch -> red"), "default")],
)
def test_run_writes_nothing_when_it_cannot_start(run_on, content, rule_set, message):
    result, rows = run_on(content, rule_set)
    assert isinstance(result.exception, InputError)
    assert message in str(result.exception)
    assert rows is False


def test_run_does_not_overwrite_its_input(invoke):
    assert "overwrite" in str(invoke(run, RULES, "cases.csv", "--output", "./cases.csv").exception)

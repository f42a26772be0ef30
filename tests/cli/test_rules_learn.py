from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner

from eyedesk.cli.rules import learn
from eyedesk.errors import InputError
from eyedesk.rules import RuleExtractor, load
from eyedesk.rules.batch import run_table
from eyedesk.rules.extraction import learning
from eyedesk.rules.extraction.labelled_table import read_labelled
from eyedesk.tabular.batch import Tally


def clinic_table(rows=120):
    random = np.random.default_rng(0)
    lines = ["Patient ID;Pressure;Pain;Remark;Outcome"]
    for number in range(rows):
        pressure, pain = random.integers(100, 300) / 10, random.choice(["no", "no", "No", "yes", ""])
        outcome = "refer" if pressure > 21 or pain == "yes" else "discharge"
        lines.append(f"{number};{str(pressure).replace('.', ',')};{pain};visit {number};{outcome}")
    return "\n".join(lines) + "\n"


@pytest.fixture
def learn_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(learning, "RuleExtractor", partial(RuleExtractor, n_queries=2000, effort=0.1))

    def learn_from(content, *arguments):
        (tmp_path / "clinic.csv").write_text(content, encoding="utf-8")
        return CliRunner().invoke(learn, ["clinic.csv", "--target", "outcome", *arguments])

    return learn_from


def test_rules_are_printed_with_figures_and_saved_ready_to_run(learn_from, tmp_path):
    result = learn_from(clinic_table() + "999;12;no;late;\n", "--output", "rules.json")
    assert result.exit_code == 0
    assert "24 held-out rows" in result.stdout
    assert "against the true labels" in result.stdout
    assert "having no Outcome: 1" in result.stderr
    assert "free text: Patient ID, Remark" in result.stderr
    rule_set = load("rules.json")
    assert rule_set.target == "Outcome"
    assert rule_set.decide({"Pressure": 27, "Pain": "no"}).then == "refer"
    assert rule_set.decide({"Pressure": 14, "Pain": "no"}).then == "discharge"
    run_table(rule_set, tmp_path / "clinic.csv", tmp_path / "out.csv", tally := Tally())
    assert tally.rows and not tally.failed


def test_a_format_without_a_file_is_printed(learn_from):
    assert learn_from(clinic_table(), "--format", "markdown").stdout.startswith("# Rules for Outcome")


def test_columns_can_be_ignored_or_taken_as_categories(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c,y\n1,5,Yes,1\n2,6,yes,1.0\nNA,7,yes,0\n")
    table = read_labelled(tmp_path / "t.csv", "y", ignore=["B"], categories=["a"])
    assert table.names == ["a", "c"]
    assert table.cells.astype(str).tolist() == [["1", "yes"], ["2", "yes"], ["nan", "yes"]]
    assert table.labels.tolist() == ["1", "1", "0"]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (clinic_table().replace("Outcome", "Outcomes"), [], "has no column 'outcome'"),
        (clinic_table() + "9;<5;no;x;refer\n", [], "row 122, column 'Pressure': '<5' is not a number"),
        (clinic_table() + "9;1e40;no;x;refer\n", [], "too large"),
        (clinic_table() + "9;5\n", [], "row 122: has 2 cells"),
        (clinic_table(5), [], "at least 20 rows"),
        (clinic_table(0), [], "at least 20 rows"),
        (clinic_table().replace("refer", "discharge"), [], "nothing to learn"),
        (clinic_table(), ["--target", "pressure"], "group the values"),
        (clinic_table(), ["--ignore", "pain", "--ignore", "pressure"], "no column of numbers or categories"),
        (clinic_table(), ["--output", "rules.xyz"], "give --format"),
        (clinic_table(), ["--output", "clinic.csv"], "overwrite the table"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_learned_is_explained(learn_from, content, arguments, message):
    error = learn_from(content, *arguments).exception
    assert isinstance(error, InputError)
    assert message in str(error)

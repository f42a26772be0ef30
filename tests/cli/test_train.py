import json
import re

import pytest
from click.testing import CliRunner

from eyedesk import Assessor
from eyedesk.assessment.rule_sets import rule_set
from eyedesk.cli import main
from tests.answers import patient, read_rows, write_patients


def eyedesk(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def shares_with_counts(report):
    return len(re.findall(r"\d% +[\d.]+-[\d.]+% +\d+ of \d+", report))


@pytest.fixture
def table(tmp_path):
    """A clinic where itching is routine and a lump is urgent, with gaps, three red rows and no yellow."""
    rows = [{"age": 20 + n, "itching": "yes", "lid_lump": "no", "condition": "dry_eye"} for n in range(40)]
    rows += [{"itching": "no", "lid_lump": "yes", "condition": "scleritis"} for _ in range(20)]
    rows += [{"age": 70, "nausea": "yes", "condition": "acute_angle_closure"} for _ in range(3)]
    return write_patients(tmp_path / "clinic.csv", rows)


def test_a_clinics_triage_model_is_used_and_named(table, tmp_path):
    result = eyedesk("train", "triage", table, "--output", tmp_path / "model")
    assert result.exit_code == 0
    assert "Training: " in result.stderr
    card = json.loads((tmp_path / "model/card.json").read_text())
    assert card["origin"] == {"simulated_rows": 0, "own_rows": 63, "own_data": "clinic.csv"}
    assert card["held_out"]["simulated"] is False
    assert shares_with_counts(result.stdout) == result.stdout.count("%") // 2 >= 4

    eyedesk("triage", table, "--model", tmp_path / "model", "--output", tmp_path / "out.csv")
    rows = read_rows(tmp_path / "out.csv")
    assert rows[0]["models"].startswith("triage-own-")
    assert float(rows[0]["p_green"]) > 0.7
    assert float(rows[45]["p_orange"]) > 0.7
    assert float(rows[0]["p_yellow"]) == 0
    own = Assessor(triage_model=tmp_path / "model")
    assert own.assess(patient(chemical_splash="yes", itching="yes")).level == "red"
    assert rule_set(own, "triage").decide({"chemical_splash": "yes"}).then == "red"


def test_a_diagnosis_model_trains_with_simulated_patients_and_repeats_for_a_seed(table, tmp_path):
    for name in ("first", "again"):
        result = eyedesk("train", "diagnosis", table, "--simulated", 150, "-o", tmp_path / name)
        assert (result.exit_code, shares_with_counts(result.stdout)) == (0, 2)
    for file in (tmp_path / "first").iterdir():
        assert file.read_bytes() == (tmp_path / "again" / file.name).read_bytes()
    result = Assessor(diagnosis_model=tmp_path / "first").assess({"itching": "no", "lid_lump": "yes"})
    assert result.differential.candidates[0].id == "scleritis"
    assert "own-and-simulated" in result.models["diagnosis"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"age": 30, "urgency": "red"}, {"age": 40, "urgency": "green"}], "at least 10 patients"),
        ([{"age": age, "urgency": "red"} for age in range(20)], "two different labels"),
        ([{"age": 30, "urgency": level} for level in ["red", "green"] * 10], "nothing to learn"),
    ],
)
def test_a_table_that_cannot_teach_is_refused(tmp_path, rows, message):
    table = write_patients(tmp_path / "t.csv", [row | {"itching": "yes"} for row in rows])
    result = eyedesk("train", "triage", table, "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "model").exists()


def test_training_never_replaces_a_folder_of_other_things(table, tmp_path):
    assert "not part of a model" in eyedesk("train", "triage", table, "-o", tmp_path).stderr
    assert table.exists()


def test_knowledge_can_be_copied_and_checked(tmp_path):
    assert eyedesk("knowledge", "copy", tmp_path / "own").exit_code == 0
    assert "No mistakes" in eyedesk("knowledge", "check", tmp_path / "own").stdout
    assert "not empty" in eyedesk("knowledge", "copy", tmp_path / "own").stderr


def test_exported_rules_can_be_checked_and_run(table, tmp_path):
    assert (
        eyedesk("rules", "export", "diagnosis", "--format", "json", "-o", tmp_path / "r.json").exit_code == 0
    )
    assert eyedesk("rules", "run", tmp_path / "r.json", table, "-o", tmp_path / "out.csv").exit_code == 0
    assert len(read_rows(tmp_path / "out.csv")) == 63
    assert "not clinically validated" in eyedesk("rules", "export", "triage").stdout

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from eyedesk.answers.scoring import MOST_URGENT_FIRST
from eyedesk.cli import main
from eyedesk.errors import InputError
from eyedesk.papers import triage
from eyedesk.papers.triage_report import PUBLISHED


@pytest.fixture(scope="module")
def cohort(knowledge):
    return triage.simulated_cohort(knowledge, seed=0)


@pytest.mark.parametrize("code", ["I", "II"])
def test_the_simulated_classes_are_as_large_as_the_papers(cohort, code):
    totals = np.add(PUBLISHED[code]["training"], PUBLISHED[code]["validation"])
    assert Counter(cohort[code].labels) == dict(zip(MOST_URGENT_FIRST, totals, strict=True))


def test_validation_is_balanced_and_shares_no_patient_with_training(cohort):
    training, validation = triage.draw_validation(cohort["I"] + cohort["I"], np.random.default_rng(0))
    assert Counter(validation.labels) == dict.fromkeys(MOST_URGENT_FIRST, 50)
    assert set(training.patients).isdisjoint(validation.patients)
    assert len(training) == 2 * (1681 - 200)


def test_a_small_class_keeps_half_for_training(cohort):
    cases = cohort["I"]
    few_red = cases[(cases.labels != "red") | (np.cumsum(cases.labels == "red") <= 7)]
    training, validation = triage.draw_validation(few_red, np.random.default_rng(0))
    assert (Counter(training.labels)["red"], Counter(validation.labels)["red"]) == (4, 3)
    with pytest.raises(InputError, match="two levels"):
        triage.draw_validation(cases[cases.labels == "green"], np.random.default_rng(0))


@pytest.mark.parametrize(
    ("table", "second"),
    [
        ("blunt_injury,urgency\nyes,green\nno,green", ["orange", "green"]),
        ("blunt_injury,condition\nyes,stye\nno,stye", ["orange", "green"]),
        (
            "blunt_injury,urgency_by_diagnosis,urgency\nyes,green,red\nno,,red\nno,green,green",
            ["red", "green"],
        ),
    ],
)
def test_a_table_gives_both_labellings(tmp_path, knowledge, table, second):
    (path := tmp_path / "visits.csv").write_text(table)
    read = triage.read_cohort(path, knowledge, print)
    assert (read["I"].labels.tolist(), read["II"].labels.tolist()) == (["green", "green"], second)


def test_smote_finds_more_of_the_urgent_patients_until_it_is_calibrated_away(tmp_path, monkeypatch):
    recipe = triage.recipe(1500)
    quick = {"max_epochs": 3, "n_members": 1, "batch_size": 128}
    monkeypatch.setattr(
        triage, "recipe", lambda *_, **__: replace(recipe, estimator=recipe.estimator | quick)
    )
    page = tmp_path / "report.html"
    result = CliRunner().invoke(main, ["paper", "triage", "--json", "-o", str(page)], catch_exceptions=False)
    figures = json.loads(result.stdout)
    assert figures["data"]["simulated"]
    for scores in figures["codes"].values():
        balanced, plain = (
            scores[arm]["shares"]["accuracy"]["value"] for arm in ("with_smote", "without_smote")
        )
        assert balanced > plain + 0.1
        assert balanced > scores["with_smote"]["accuracy_once_calibrated"]["value"]
        assert scores["p_value"] < 0.05
    assert "99.05%" in page.read_text(encoding="utf-8")

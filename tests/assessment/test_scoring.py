from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from eyedesk.answers.cases import simulated_cases
from eyedesk.answers.report import model_warnings
from eyedesk.answers.scoring import ranks_of, score_levels, score_rules, subgroups, unseen_patients
from eyedesk.models.folder import Origin
from eyedesk.rules import Rule, RuleSet, parse


def test_each_share_counts_the_right_patients():
    truth = ranks_of(np.array(["red", "red", "red", "red", "orange", "yellow", "green", "green"]))
    called = ranks_of(np.array(["red", "orange", "yellow", "green", "red", "orange", "green", "yellow"]))
    scores = score_levels(truth, called, np.arange(8).astype(str))
    assert {name: (each.hits, each.rows) for name, each in scores.shares.items()} == {
        "accuracy": (2, 8),
        "acceptable": (5, 8),
        "under_triage": (3, 8),
        "over_triage": (3, 8),
        "red_called_red": (1, 4),
        "red_called_below_orange": (2, 4),
        "red_called_green": (1, 4),
        "sensitivity": (3, 5),
        "specificity": (2, 3),
    }
    assert scores.confusion == [[1, 1, 1, 1], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]


def test_everyone_is_in_one_age_group_and_one_sex_group(assessor):
    patients = [{"age": 17.9, "sex": "male"}, {"age": 18}, {"age": 65}, {"sex": "male"}]
    groups = subgroups(assessor.knowledge.schema, np.concatenate([assessor.reader.row(p) for p in patients]))
    assert {name: np.flatnonzero(rows).tolist() for name, rows in groups.items()} == {
        "Age under 18": [0],
        "Age 18 to 39": [1],
        "Age 65 or over": [2],
        "Age unknown": [3],
        "Sex male": [0, 3],
        "Sex unknown": [1, 2],
    }


def test_simulated_patients_are_not_those_that_the_same_seed_trains_on(knowledge):
    unseen, trained = (
        unseen_patients(knowledge, "diagnosis", 100, 0),
        simulated_cases(knowledge, "diagnosis", 100, 0),
    )
    assert np.mean(unseen.labels == trained.labels) < 0.2


def test_rules_are_scored_against_their_teacher_and_against_the_labels(assessor, knowledge):
    rules = {"age >= 50 and itching": "dry_eye", "always": "stye"}
    rule_set = RuleSet(
        knowledge.schema, tuple(Rule(parse(when, knowledge.schema), then) for when, then in rules.items())
    )
    matrix = np.concatenate([assessor.reader.row({"age": age, "itching": "yes"}) for age in (20, 60, 70)])
    cases = replace(
        unseen_patients(knowledge, "diagnosis", 3, 0), matrix=matrix, labels=np.array(["stye"] * 3)
    )
    scores = score_rules(rule_set, cases, np.array(["stye", "dry_eye", "myopia"]))
    assert (scores.agreement.hits, scores.accuracy.hits, scores.mean_conditions) == (2, 1, 2)


@pytest.mark.parametrize(
    ("name", "rows", "warning"),
    [
        ("ours.csv", 99, "was trained on ours.csv, so"),
        ("renamed.csv", 5, "as many rows"),
        ("other.csv", 99, None),
    ],
)
def test_warns_of_the_table_that_a_model_was_trained_on(assessor, knowledge, name, rows, warning):
    cases = replace(
        unseen_patients(knowledge, "triage", 5, 0), simulated=np.zeros(5, bool), source="ours.csv"
    )
    model = copy(assessor.triage)
    model.card = model.card.model_copy(update={"origin": Origin(own_rows=rows, own_data=name)})
    assert [warning in found for found in model_warnings(cases, model)] == ([True] if warning else [])

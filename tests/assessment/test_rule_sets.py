from functools import cache

import numpy as np
import pytest

from eyedesk import Assessor
from eyedesk.answers.cohort import simulate
from eyedesk.assessment.rule_sets import rule_set, teacher_answers
from eyedesk.knowledge import RANK
from eyedesk.rules import agreement, check, comparisons, export
from eyedesk.rules.records import encode
from tests.answers import KNOWLEDGE, patient
from tests.rules.engines import ENGINES, disagreements, dmn_schema_errors, generate_cases, numbered


@cache
def patients():
    return simulate(KNOWLEDGE, 20_000, seed=77).matrix


@cache
def probing_cases(assessor, job):
    """Finding a case for every rule takes about eight seconds, so the tests share them."""
    return generate_cases(rule_set(assessor, job))


def ranks_by_rules(rules, matrix):
    return np.array([RANK[rule.then] for rule in rules.rules])[rules.fired(matrix)]


@pytest.mark.parametrize(("job", "least"), [("triage", 0.92), ("diagnosis", 0.80)])
def test_rules_are_short_and_agree_with_their_model_on_new_simulated_patients(assessor, job, least):
    """A guard against getting worse. docs/validation.md has the figures, and the aims that they miss."""
    rules = rule_set(assessor, job)
    assert agreement(rules, patients(), teacher_answers(assessor, job, patients())) >= least
    assert np.mean([len(list(comparisons(rule.when))) for rule in rules.rules if not rule.note]) <= 5
    assert "simulated" in rules.description


def test_the_rule_in_a_result_is_the_one_that_the_export_fires(assessor):
    rules = rule_set(assessor, "diagnosis")
    for row, position in zip(patients()[:300], rules.fired(patients()[:300]), strict=True):
        assert assessor.assess(KNOWLEDGE.schema.record(row)).differential.rule.number == position + 1


def test_triage_rules_are_never_below_the_floor(assessor):
    rules = rule_set(assessor, "triage")
    gappy = np.where(np.random.default_rng(0).random((20_000, 1)) < 0.5, patients(), patients()[::-1])
    for columns in KNOWLEDGE.schema.columns.values():
        gappy[np.random.default_rng(columns.start).random(len(gappy)) < 0.02, columns] = np.nan
    for matrix in (patients(), gappy, encode(rules.schema, probing_cases(assessor, "triage"))):
        assert (ranks_by_rules(rules, matrix) >= assessor.red_flags(matrix).ranks).all()
    assert rules.decide({}).then != "green"


def test_exported_rules_carry_a_flag_edited_after_training(edited_knowledge):
    folder = edited_knowledge(
        "flags.yaml", "when: age < 0.25 and fever", "when: lid_lump or age < 0.25 and fever"
    )
    edited = Assessor(knowledge=folder)
    rules = rule_set(edited, "triage")
    assert rules.rules[rules.fired(edited.reader.row(patient(lid_lump="yes")))[0]].then == "red"
    assert (ranks_by_rules(rules, patients()) >= edited.red_flags(patients()).ranks).all()


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_no_rule_is_shadowed(assessor, job):
    assert [finding.message for finding in check(rule_set(assessor, job)) if finding.is_fault] == []


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_dmn_is_valid(assessor, job):
    assert dmn_schema_errors(export(rule_set(assessor, job), "dmn")) == []


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_other_engines_fire_the_same_rule(assessor, job, engine):
    rules = numbered(rule_set(assessor, job))
    cases = probing_cases(assessor, job)
    assert len(cases) >= 5000
    assert disagreements(rules, engine, cases) == []


def test_no_rule_skips_a_step_of_a_scale(assessor):
    for rule in rule_set(assessor, "diagnosis").rules:
        for test in comparisons(rule.when):
            question = KNOWLEDGE.questions[test.variable]
            if question.ordered and test.value:
                held = "".join(
                    "x" if (v in test.value) == (test.operator == "in") else " " for v in question.options
                )
                assert " " not in held.strip(), str(test)

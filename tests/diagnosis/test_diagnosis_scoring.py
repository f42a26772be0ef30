from dataclasses import replace

import numpy as np

from eyedesk.answers.scoring import unseen_patients
from eyedesk.diagnosis.scoring import agreement_by_chance, score_diagnosis


def test_the_first_three_are_those_that_an_assessment_names(assessor, knowledge):
    cases = unseen_patients(knowledge, "diagnosis", 30, 0)
    named = [assessor.assess(knowledge.schema.record(row)).differential.candidates for row in cases.matrix]
    labels = np.array([candidates[0 if row < 10 else 2].id for row, candidates in enumerate(named)])
    scores = score_diagnosis(assessor, replace(cases, labels=labels))
    assert (scores.shares["first"].hits, scores.shares["first_three"].hits) == (10, 30)
    assert sum(each.recall.rows for each in scores.per_condition.values()) == 30


def test_one_diagnosis_for_everyone_is_right_exactly_as_often_as_chance():
    truth = np.array(list("aaab"))
    assert agreement_by_chance(truth, np.array(list("aaaa"))) == 0.75
    assert agreement_by_chance(truth, truth) == 10 / 16
    assert agreement_by_chance(truth[:3], truth[1:]) is None

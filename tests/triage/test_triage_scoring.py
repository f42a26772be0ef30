from dataclasses import replace

import numpy as np
import pytest

from eyedesk.answers.scoring import unseen_patients
from eyedesk.assessment.harness import Harness
from eyedesk.knowledge import LEVELS
from eyedesk.models.report import as_text
from eyedesk.triage import scoring as triage
from eyedesk.triage.report import triage_report


@pytest.mark.parametrize("system", triage.SYSTEMS)
def test_each_system_is_perfect_against_its_own_calls(assessor, knowledge, system):
    cases = unseen_patients(knowledge, "triage", 150, 0)
    own = {
        "flags": assessor.red_flags(cases.matrix).ranks,
        "network": assessor.triage.decide(assessor.triage.probabilities(cases.matrix)),
        "both": assessor.ranks(cases.matrix),
    }
    scores = triage.score_triage(assessor, replace(cases, labels=np.array(LEVELS)[own[system]]))
    assert [name for name, each in scores.systems.items() if each.shares["accuracy"].value == 1] == [system]
    assert scores.systems[system].auc.value == 1


def test_cross_validation_scores_each_patient_with_a_network_that_never_saw_them(
    assessor, knowledge, monkeypatch
):
    cases = unseen_patients(knowledge, "triage", 300, 0)
    cases += cases
    trained_on, fit_model = [], triage.fit_model

    def quick_fit(knowledge, training, recipe, *others):
        trained_on.append(set(training.patients))
        quick = replace(recipe, estimator=recipe.estimator | {"max_epochs": 6, "n_members": 1})
        return fit_model(knowledge, training, quick, *others)

    monkeypatch.setattr(triage, "fit_model", quick_fit)
    bundled = assessor.triage
    scores = triage.cross_validate_triage(Harness.of(assessor), cases, folds=2)
    folds = scores.cross_validation
    assert trained_on[0] ^ trained_on[1] == set(cases.patients)
    assert folds.mean_auc == pytest.approx(np.mean([area.value for area in folds.auc_by_fold]))
    assert 0.7 < folds.pooled_auc.value < triage.score_triage(assessor, cases).systems["network"].auc.value
    assert assessor.triage is bundled
    assert bundled.name not in as_text(triage_report(assessor, cases, scores, ecode=2))

import json

import numpy as np
import pytest

from eyedesk.errors import InputError
from eyedesk.iol import FORMULAS, score_model
from eyedesk.iol.learning.eyes import length_groups
from eyedesk.iol.learning.served import expected_refraction, ideal_power, refraction_per_step
from eyedesk.iol.learning.verification import RefractionScores
from eyedesk.iol.simulation import simulate
from eyedesk.models.folder import save_model
from tests.iol.learning.clinics import iol, write


def test_the_equations_are_the_thesis_own():
    eye, constants = (
        {"al": 22.4, "k": 44.2, "implanted": 24, "postop_refraction": -0.75},
        {"a_constant": 119.1},
    )
    elp = FORMULAS["srkt"].optics(eye, constants).position

    def one(power):
        behind = 1 / (elp / 1336 - 1 / (power - 1336 / (22.4 - elp)))
        return 1 / (12 / 1000 - 1 / (44.2 - behind))

    two = one(24) - one(24.5)
    assert two == pytest.approx(0.35, abs=0.02)
    assert refraction_per_step(eye, constants) == pytest.approx(two)
    assert ideal_power(eye, constants) == pytest.approx(24 + -0.75 / two * 0.5)
    assert -0.75 - expected_refraction(eye, constants, 23.2) == pytest.approx((24 - 23.2) / 0.5 * two - 0.75)


def test_the_measures_and_groups_include_their_edges():
    scores = RefractionScores.of(np.array([-1.5, -0.5, 0.25, 0.75]), np.arange(4))
    errors = scores.errors
    assert [errors.mean.value, errors.mean_absolute.value, errors.median_absolute.value] == [
        -0.25,
        0.75,
        0.625,
    ]
    assert [errors.lowest, errors.highest] == [-1.5, 0.75]
    assert [share.value for share in scores.within.values()] == [0.25, 0.5, 0.75, 0.75]
    groups = length_groups({"al": np.array([22, 22.01, 23.99, 24])})
    assert [int(among.sum()) for among in groups.values()] == [4, 1, 2, 1]


def test_a_saved_model_is_never_scored_on_its_training_patients(training_run, tmp_path):
    eyes = simulate(2330)
    renamed = write(tmp_path / "again.csv", eyes | {"patient": eyes["patient"] + "x"})
    save_model(training_run.trained.model, tmp_path / "model")
    figures = json.loads(iol("evaluate", renamed, "--model", tmp_path / "model", "--json").stdout)
    assert figures["verdict"] == training_run.verification.verdict
    rows = training_run.fit.training.eyes["row"] - 2
    with pytest.raises(InputError, match="no eye is left to score"):
        score_model(
            write(renamed, {name: values[rows] for name, values in eyes.items()}), training_run.trained.model
        )


def test_a_saved_model_is_scored_only_on_its_own_lens(training_run, tmp_path):
    table = write(tmp_path / "other.csv", simulate(100, 1) | {"lens": ["Other"] * 100})
    with pytest.raises(InputError, match="no eye has the lens 'Simulated lens'"):
        score_model(table, training_run.trained.model)

import json

import numpy as np
import pytest
from click.testing import CliRunner

from eyedesk.cli import main
from eyedesk.errors import InputError
from eyedesk.iol.simulation import simulate
from eyedesk.models.report import as_html, as_json
from eyedesk.papers.iol import compare_models
from eyedesk.papers.iol_models import MODELS, NETWORKS, Search
from eyedesk.papers.iol_report import best_model
from tests.iol.learning.clinics import write


def paper_iol(*arguments):
    return CliRunner().invoke(main, ["paper", "iol", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module", autouse=True)
def few_resamples():
    """No test here reads an interval, and a report has some 120 of these bootstraps."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("eyedesk.models.metrics.RESAMPLES", 20)
        yield


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return write(tmp_path_factory.mktemp("iol") / "small.csv", simulate(500))


@pytest.fixture(scope="module")
def compared(small):
    return compare_models(small, Search(neurons=(2, 3), trials=6), workers=1)


def test_the_best_model_leads_within_a_quarter_and_is_not_clearly_worse_further_out():
    def errors(exact, wild):
        return np.repeat([0, 0.4, 2], [exact, 100 - exact - wild, wild])

    models = {"steady": errors(40, 0), "sharp": errors(50, 3), "reckless": errors(60, 20)}
    assert best_model(models) == "sharp"
    assert best_model({"none": np.array([])}) is None


def test_all_22_models_are_scored_and_tested_in_every_group(compared):
    figures = json.loads(as_json(compared))
    assert (len(NETWORKS), len(set(MODELS)), tuple(figures["models"])) == (17, 22, MODELS)
    assert list(figures["groups"]) == ["all", "short", "medium", "long"]
    for group in figures["groups"].values():
        assert group["best"] in MODELS
        assert all(0 <= p <= 1 for p in group["cochran_q_p"].values())
        assert len(group["contrasts"]) == 2
        assert all(set(MODELS) <= set(tested) for tested in (group["scores"], *group["contrasts"].values()))
    assert len(figures["models"]["FF3_radbas"]["neurons"]) == 3
    assert len(figures["models"]["CS2_logsig"]["epoch"]) == 10


def test_the_models_remove_the_bias_that_the_clinic_had(compared):
    whole = compared.figures["groups"]["all"]
    clinical = whole.scores["Clinical result"]
    assert clinical.errors.mean.value < -0.3
    for name in MODELS:
        errors = whole.scores[name].errors
        assert abs(errors.mean.value) < 0.15, name
        assert errors.mean_absolute.value < (0.9 if name in ("BRDT", "BRTE") else 0.45), name
    assert whole.contrasts["Clinical result"]["CS2_radbas"].absolute_p < 1e-4


def test_the_page_has_its_plots_and_says_what_it_is(compared):
    page = as_html(compared)
    assert page.count("<img") == 14
    assert all(words in page for words in ("eyes are simulated", "not clinically validated", "Cochran"))


def test_the_workers_change_no_result(small, compared):
    names = ("FF1_tansig", "BRDT", "SR")
    scores = compare_models(small, Search(names, (2, 3), 6), workers=2).figures["groups"]["all"].scores
    assert all(scores[name] == compared.figures["groups"]["all"].scores[name] for name in names)


def test_the_command_copes_with_an_empty_group_and_keeps_a_name_as_text(tmp_path):
    eyes = simulate(150)
    eyes |= {"al": eyes["al"].clip(22.5, 23.5), "lens": ["<b>Ours</b>"] * 150}
    options = ["--only", "cs1_radbas, SR", "--neurons", "1-2", "--output", tmp_path / "report.html"]
    assert paper_iol(write(tmp_path / "outcomes.csv", eyes), *options).exit_code == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "No held-out eye is in this group" in page
    assert "&lt;b&gt;Ours" in page


def test_the_full_search_can_be_asked_for():
    assert Search.read("FF2_radbas", "1-100").layers("FF2_radbas") == (list(range(1, 101)),) * 2


@pytest.mark.parametrize(
    ("models", "neurons", "message"),
    [("FF4_radbas", "", "no model 'FF4_radbas'"), ("", "0-3", "from 1 to 100"), ("", "2.5", "not a number")],
)
def test_a_slip_in_the_search_is_named(models, neurons, message):
    with pytest.raises(InputError, match=message):
        Search.read(models, neurons)


def test_a_search_too_large_to_solve_is_refused_before_it_starts(small, monkeypatch):
    monkeypatch.setattr("eyedesk.models.levenberg_marquardt.estimator.MOST_EQUATIONS", 100)
    with pytest.raises(InputError, match=r"FF1_radbas: 701 weights .* too large"):
        compare_models(small, Search.read("", "1-100"))


def test_without_optuna_only_the_tuned_models_are_refused(monkeypatch):
    monkeypatch.setattr("eyedesk.extras.find_spec", lambda module: module != "optuna")
    monkeypatch.setattr("eyedesk.papers.iol.SIMULATED_EYES", 150)
    refused = paper_iol("--only", "SVM,SR")
    assert refused.exit_code and "SVM: this needs the 'tuning' extra" in refused.stderr
    figures = json.loads(paper_iol("--only", "SR", "--json").stdout)
    assert figures["simulated"] and list(figures["models"]) == ["SR"]

from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from eyedesk.errors import InputError
from eyedesk.retreatment import Predictor, train
from eyedesk.retreatment.columns import pick
from eyedesk.retreatment.fitting import HeldOut, assign_folds, evaluate
from eyedesk.retreatment.history import History, read_history
from eyedesk.retreatment.risk_model import Predictions
from eyedesk.retreatment.simulation import simulate, write_eyes
from eyedesk.retreatment.training import evaluate_model
from tests.retreatment.samples import EXAMPLES, PLAN, shuffled, useful, useless

CLINICS = {
    "spelt out": "Patient ID; Eye; Age; Axis of astigmatism; Corneal stroma thickness (µm); "
    "Horizontal keratometry (D); Keratometry vertical (D); Surgical technique; Laser ablation method; "
    "Operating room temperature (°C); Operating room humidity (%); Minimum laser intensity; "
    "Maximum laser intensity; Min. laser voltage; Max. laser voltage; Retreatment; Simulated",
    "exported": "MRN; eye; age_years; astigmatism_axis_deg; stromal_thickness_um; k_h; k_v; technique; "
    "ablation_type; room_temp_c; humidity_pct; laser_intensity_min; laser_intensity_max; "
    "voltage_min; voltage_max; enhancement; simulated",
}


@pytest.fixture
def table_of(tmp_path):
    def written(eyes):
        write_eyes(path := tmp_path / "eyes.csv", eyes)
        return path

    return written


def test_the_report_scores_the_vote_each_member_and_logistic_regression():
    trained = useful()
    figures = trained.report.figures
    assert not trained.objection and trained.model.name.startswith("retreatment-simulated-")
    assert len(figures["members"]) == 96
    for scores in (figures["vote"], figures["logistic_regression"], *figures["members"]):
        assert all(each.low < each.value < each.high for each in vars(scores).values())
        assert 0.7 < scores.observed_to_expected.value < 1.4
    assert figures["vote"].auc.value > np.median([each.auc.value for each in figures["members"]]) > 0.6


def test_the_figures_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    retreated = random.random(400) < 0.1
    risks = (random.random((2, 400)) * 0.5 + retreated * 0.2).round(1)
    predictions = Predictions(risks, risks > 0.3)
    scores = evaluate(History(Path(), {}, retreated, np.arange(400) // 2), HeldOut(*[predictions] * 3))
    for member, own in zip(scores.members, risks, strict=True):
        flagged = own > 0.3
        expected = [
            metrics.roc_auc_score(retreated, own),
            metrics.recall_score(retreated, flagged),
            metrics.recall_score(~retreated, ~flagged),
            metrics.precision_score(retreated, flagged),
            metrics.precision_score(~retreated, ~flagged),
            metrics.cohen_kappa_score(retreated, flagged),
            retreated.sum() / own.sum(),
            metrics.brier_score_loss(retreated, own),
        ]
        assert [each.value for each in vars(member).values()] == pytest.approx(expected, rel=1e-5)
    assert scores.vote.auc.value == pytest.approx(np.mean([each.auc.value for each in scores.members]))


def test_a_patients_eyes_share_a_fold_even_if_a_spreadsheet_respelt_one(table_of):
    eyes = simulate(600, 0)
    eyes["patient"] = np.array([f"{row // 2 + 1:0{5 if row % 2 else 1}}" for row in range(600)])
    history = read_history(table_of(eyes))
    folds = assign_folds(history, np.random.default_rng(0))
    assert (folds[::2] == folds[1::2]).all()
    assert set(folds[history.retreated]) == set(range(5))


@pytest.mark.parametrize("headings", CLINICS)
def test_a_clinics_own_headings_and_the_papers_words_are_read(table_of, headings):
    plain = read_history(table := table_of(simulate(60, 0)))
    text = ",".join(CLINICS[headings].split("; ")) + "\n" + table.read_text().partition("\n")[2]
    for ours, theirs in {
        "asphericity": "Asphericity value-based ablation",
        "wavefront_optimized": "Standard wavefront optimized ablation",
        "topography_guided": "Topographic guided ablation",
    }.items():
        text = text.replace(ours, theirs)
    table.write_text(text, encoding="utf-8")
    assert (read_history(table).fingerprints() == plain.fingerprints()).all()


def test_a_table_without_patients_is_told_what_to_add(table_of):
    eyes = {name: values for name, values in simulate(60, 0).items() if name != "patient"}
    with pytest.raises(InputError, match="same code for both of a patient's eyes"):
        read_history(table_of(eyes))


def test_an_eye_listed_twice_is_found_under_a_respelt_number(table_of):
    eyes = simulate(2, 0) | {"patient": np.array(["007", "7"]), "side": np.array(["left", "left"])}
    with pytest.raises(InputError, match="also in row 2"):
        read_history(table_of(eyes))


def test_shuffled_outcomes_make_a_model_that_must_not_be_used():
    assert "no better than chance" in useless().objection
    assert useless().objection in useless().report.warnings


def test_remembering_the_fellow_eye_is_not_taken_for_skill(table_of):
    twins = pick(shuffled(500, 1), np.arange(1000) // 2)
    twins["patient"], twins["side"] = np.arange(1000) // 2, np.tile(["right", "left"], 500)
    assert train(table_of(twins)).objection


def test_the_papers_preset_trains_and_predicts(table_of):
    eyes = simulate(400, 0)
    eyes["retreated"] = np.where(eyes["age"] > 42, "yes", "no")
    eyes["humidity"] = np.where(eyes["age"] > 42, 60, 40)
    trained = train(table_of(eyes), preset="paper")
    assert len(trained.report.figures["members"]) == 8
    risk = Predictor(trained.model).predict(PLAN | {"age": 50, "humidity": 60}).risk
    assert (risk.voters, risk.flagged, risk.nearest_retreated["humidity"]) == (8, True, 60)


def test_bad_rows_stop_the_training_or_are_listed(table_of):
    eyes = {name: values.astype(object) for name, values in simulate(600, 0).items()}
    eyes["corneal_thickness"][0], eyes["max_voltage"][2] = 0.55, 74_000
    eyes["side"][5], eyes["retreated"][6] = "right", ""
    with pytest.raises(InputError) as refusal:
        train(table := table_of(eyes))
    lines = str(refusal.value).splitlines()
    assert "4 of 600 rows" in lines[0]
    expected = [
        ("row 2,", "millimetres"),
        ("row 4,", "another unit"),
        ("row 7,", "row 6"),
        ("row 8,", "retreated"),
    ]
    assert all(
        line.startswith(row) and words in line for line, (row, words) in zip(lines[1:], expected, strict=True)
    )
    history = read_history(table, skip_bad_rows=True)
    assert len(history) == 596 and "4 of 600" in history.left_out[0]


def test_too_few_retreatments_and_a_reversed_outcome_are_refused(table_of):
    with pytest.raises(InputError, match="at least 10"):
        train(table_of(simulate(200, 0)))
    eyes = simulate(600, 0)
    with pytest.raises(InputError, match="97% of the eyes"):
        train(table_of(eyes | {"retreated": (eyes["retreated"] == "no").astype(int)}))


def test_a_saved_model_is_never_scored_on_its_own_patients(table_of):
    with pytest.raises(InputError, match="2,000 eyes of patients whom the model was trained on"):
        evaluate_model(EXAMPLES / "retreatment.csv", useful().model)
    old, new = pick(simulate(2000, 0), np.arange(100)), simulate(1000, 1)
    old["age"][::2] += 1
    new["patient"] = np.char.add("N", new["patient"])
    report = evaluate_model(table_of({name: np.append(old[name], new[name]) for name in new}), useful().model)
    assert report.warnings[0].startswith("Left out: 100 eyes of patients")
    assert report.figures["vote"].auc.value > 0.65

"""What all five jobs share, and the refusal of a model that failed its held-out test."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from eyedesk import Assessor, InputError
from eyedesk.cli import main
from eyedesk.jobs import JOBS, get_job
from eyedesk.models.folder import Card, Origin, UnfitModel, load_model, save_model
from eyedesk.web import create_app
from tests.answers import write_patients
from tests.clinic.models.samples import unfit
from tests.clinic.samples import arrive
from tests.test_docs import ROOT

OUTCOMES = ROOT / "examples/outcomes.csv"


def run(*arguments, **environment):
    return CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)


def objection(job, classes, **held_out):
    return JOBS[job].objection(Card(job=job, origin=Origin(), seed=0, classes=classes, held_out=held_out))


def test_listing_the_jobs_and_their_templates_loads_no_training_library():
    code = (
        "import sys; from eyedesk.jobs import JOBS, get_job; assert all(get_job(j).template() for j in JOBS);"
        "print(*{'tensorflow', 'keras', 'sklearn', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_every_job_has_its_commands_and_an_unknown_one_is_refused():
    for verb in ("train", "evaluate"):
        assert main.commands[verb].commands.keys() == JOBS.keys()
    with pytest.raises(InputError, match="use triage, diagnosis"):
        get_job("cataract")


@pytest.mark.parametrize(
    ("sensitivity", "specificity", "passes"),
    [
        (1, 0, False),
        (0, 1, False),
        (0.55, 0.55, False),
        (0.49, 1, False),
        (0.5, 0.7, True),
        (1, 0.2, True),
        (None, 0.9, True),
        (None, 0, False),
        (0.4, None, False),
    ],
)
def test_triage_must_find_the_urgent_and_beat_chance(sensitivity, specificity, passes):
    figures = {"sensitivity": {"value": sensitivity}, "specificity": {"value": specificity}}
    assert (not objection("triage", ("green", "red"), **figures)) == passes


def test_triage_must_have_learnt_both_sides_and_diagnosis_must_beat_chance():
    assert objection("triage", ("orange", "red"), sensitivity=1.0)
    assert objection("diagnosis", tuple("abcd"), first=0.8, first_by_chance=0.8)
    assert not objection("diagnosis", tuple("abcd"), first=0.8, first_by_chance=0.3)
    assert objection("diagnosis", tuple("abcd"), first=0.3)


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_a_model_that_failed_its_test_is_served_by_no_route_but_can_be_scored(
    job, tmp_path, monkeypatch, open_clinic
):
    save_model(unfit(job), folder := tmp_path / "model")
    variable, output = f"EYEDESK_{job.upper()}_MODEL", tmp_path / "out.csv"
    monkeypatch.setenv("EYEDESK_DATA_DIR", str(tmp_path))
    arrive(open_clinic(f"sqlite:///{tmp_path}/clinic.sqlite3"))
    monkeypatch.setattr("eyedesk.web.server.bind", lambda *_: pytest.fail("it began to serve"))
    for refused in (
        run("serve", f"--{job}-model", folder),
        run("serve", **{variable: str(folder)}),
        run("triage", OUTCOMES, "--model", folder, "-o", output),
        run("diagnose", OUTCOMES, "--model", folder, "-o", output),
        run("rules", "export", job, "--model", folder),
        run("models", "use", folder),
    ):
        assert refused.exit_code == 1 and "failed its held-out test" in refused.stderr
    assert not output.exists()

    scored = run("evaluate", job, "--simulated", 20, "--model", folder, "--json")
    assert scored.exit_code == 0 and "is not fit for use" in scored.stdout

    with pytest.raises(UnfitModel):
        create_app(Assessor(**{f"{job}_model": folder}, allow_unfit=True))
    monkeypatch.setenv(variable, str(folder))
    with pytest.raises(UnfitModel):
        Assessor.from_environment()


def test_a_table_whose_answers_do_not_tell_the_level_gives_a_model_that_is_refused(tmp_path):
    rows = [
        {"itching": "yes", "age": 20 + n % 2 * 50, "urgency": "red" if n // 2 % 2 else "green"}
        for n in range(80)
    ]
    trained = run("train", "triage", write_patients(tmp_path / "t.csv", rows), "-o", tmp_path / "model")
    assert "failed its held-out test" in trained.stderr
    assert "0% specificity" in load_model(tmp_path / "model", "triage").card.objection
    with pytest.raises(UnfitModel):
        Assessor(triage_model=tmp_path / "model")

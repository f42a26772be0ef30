import time
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from sqlalchemy import update

from eyedesk import Assessor
from eyedesk.answers.cases import Cases
from eyedesk.cli import main
from eyedesk.clinic import Database
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.learning import activation, comparison, in_use
from eyedesk.clinic.learning.activation import Barred
from eyedesk.clinic.learning.in_use import ModelInUse
from eyedesk.clinic.storage import erasure
from eyedesk.clinic.storage.tables import Archived
from eyedesk.errors import InputError
from eyedesk.models.folder import save_model
from eyedesk.web import create_app
from tests.clinic.samples import ADMINISTRATOR, CLINICIAN, GREEN, NURSE, RED, arrive, employ, trail
from tests.learning.models import candidate, close_visits, leaning
from tests.web.staff.desk import Desk


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def in_use_at(clinic):
    standing = activation.history(clinic, CLINICIAN).active
    return standing and standing.model


def emergencies(assessor, answers):
    matrix = np.repeat(assessor.reader.row(answers), 5, axis=0)
    return Cases(matrix, np.array(["red"] * 5), np.array(list("abcde")), np.zeros(5, bool), "test")


def failed(assessor, held_out, current, new):
    models = (activation.with_model(assessor, leaning(red)) for red in (current, new))
    found = comparison.compare(*models, {1: held_out, 2: held_out})
    assert bool(found.objections) == any(trial.failures for trial in found.trials)
    return {(trial.cases, trial.judged_by) for trial in found.trials if trial.failures}


def test_missing_more_of_the_validation_cases_is_enough_to_be_barred(assessor):
    assert {cases for cases, _ in failed(assessor, emergencies(assessor, RED), 1e9, 2)} == {
        "validation cases"
    }
    assert failed(assessor, emergencies(assessor, RED), 1, 2) == set()


def test_missing_more_held_out_emergencies_is_enough_to_be_barred(assessor, monkeypatch):
    monkeypatch.setattr(comparison, "read_cases", lambda *_: emergencies(assessor, RED))
    assert failed(assessor, emergencies(assessor, GREEN), 1e12, 1) == {
        ("held-out visits", "final level"),
        ("held-out visits", "network alone"),
    }


def test_the_flags_cannot_hide_a_network_that_got_worse(assessor, monkeypatch):
    monkeypatch.setattr(comparison, "read_cases", lambda *_: emergencies(assessor, RED))
    assert {judged_by for _, judged_by in failed(assessor, emergencies(assessor, RED), 1, 0)} == {
        "network alone"
    }


def test_a_worse_candidate_cannot_be_activated_by_any_route(taught, assessor, quick_passwords, tmp_path):
    name = candidate(taught, red=0)
    refused = run("models", "activate", name)
    assert (refused.exit_code, "misses more emergencies" in refused.output) == (1, True)

    save_model(leaning(1e-9), tmp_path / "as-bad")
    refused = run("models", "activate", name, "--model", tmp_path / "as-bad")
    assert (refused.exit_code, "The clinic last worked with" in refused.output) == (1, True)

    desk = Desk(create_app(assessor, {"CLINIC": taught}))
    desk.open("/staff")
    desk.sign_in(employ(taught, "administrator").handle)
    page = desk.open(f"/staff/models/{name}")
    assert "Activate this model" not in page.text
    fields = {"csrf_token": page.root.xpath("//input[@name='csrf_token']/@value")[0]}
    assert "cannot be activated" in desk.post(f"/staff/models/{name}", fields).text

    assert in_use_at(taught) is None
    assert [entry.action for entry in trail(taught)].count("was refused an activation") == 3


def test_a_candidate_is_judged_against_the_model_of_the_moment(taught, assessor):
    better, best = candidate(taught, red=1.01), candidate(taught, red=1e9)
    assert not activation.review(taught, CLINICIAN, assessor, better).objections
    assert "too high" in " ".join(activation.activate(taught, CLINICIAN, assessor, best).cautions)
    with pytest.raises(Barred, match="misses more"):
        activation.activate(taught, CLINICIAN, assessor, better)


def test_an_activation_during_the_comparison_voids_it(taught, assessor, monkeypatch):
    better, best = candidate(taught, red=2), candidate(taught, red=1e9)

    def overtaken(*arguments):
        monkeypatch.setattr(activation, "compare", comparison.compare)
        activation.activate(taught, ADMINISTRATOR, assessor, best)
        return comparison.compare(*arguments)

    monkeypatch.setattr(activation, "compare", overtaken)
    with pytest.raises(Barred, match="changed during"):
        activation.activate(taught, CLINICIAN, assessor, better)


def test_activation_needs_the_role_and_enough_held_out_patients(taught, assessor):
    name = candidate(taught, red=2)
    with pytest.raises(NotAllowed):
        activation.activate(taught, NURSE, assessor, name)
    erasure.erase(taught, ADMINISTRATOR, 5)
    with pytest.raises(Barred, match="there are 4"):
        activation.activate(taught, CLINICIAN, assessor, name)


def test_activations_are_audited_and_undone_in_turn(clinic, assessor):
    close_visits(clinic)
    first, second = candidate(clinic, red=2), candidate(clinic, red=3)
    for name in (first, second, second):
        activation.activate(clinic, CLINICIAN, assessor, name)
    undone = activation.undo(clinic, ADMINISTRATOR)
    activation.undo(clinic, ADMINISTRATOR, undone.id)  # the same button, pressed again
    with pytest.raises(InputError, match="Nothing was undone"):
        activation.undo(clinic, ADMINISTRATOR, undone.id + 1)
    assert in_use_at(clinic) == first
    activation.undo(clinic, ADMINISTRATOR)
    assert in_use_at(clinic) is None
    assert [(entry.actor, entry.detail) for entry in trail(clinic)[:4]] == [
        ("administrator", f"{first}, back to {assessor.triage.name}"),
        ("administrator", f"{second}, back to {first}"),
        ("clinician", f"{second}, in place of {first}"),
        ("clinician", f"{first}, in place of {assessor.triage.name}"),
    ]


def test_every_worker_follows_the_command_line_without_a_restart(taught, assessor, monkeypatch):
    monkeypatch.setattr(in_use, "CHECK_SECONDS", 0.05)
    workers = [ModelInUse(assessor, taught.database) for _ in range(2)]
    stops, name = [worker.follow() for worker in workers], candidate(taught, red=2)

    def all_reach(expected):
        deadline = time.monotonic() + 20
        while {worker().triage.name for worker in workers} != {expected}:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    try:
        assert run("models", "activate", name).exit_code == 0
        all_reach(name)
        assert run("models", "list").output.startswith(f"In use: {name}")
        arrive(replace(taught, assessor=workers[0]))
        assert run("models", "undo").exit_code == 0
        all_reach(assessor.triage.name)
        assert "It misses no more emergencies" in run("models", "compare", name).output
    finally:
        for stop in stops:
            stop.set()


def test_the_last_known_model_outlasts_the_database_and_a_restart(taught, assessor):
    name, file = candidate(taught, red=2), taught.database.file
    activation.activate(taught, CLINICIAN, assessor, name)
    running = ModelInUse(assessor, taught.database)
    running.start_up()
    taught.database.close()
    file.unlink()
    file.mkdir()
    assert not running.refresh()
    restarted = ModelInUse(Assessor(emergency_number="112"), Database(taught.database.url))
    restarted.start_up()
    for worker in (running, restarted):
        assert worker().assess(RED).models["triage"] == name
    assert restarted().assess(RED).advice.emergency_number == "112"


def test_a_damaged_model_is_never_served(taught, assessor):
    activation.activate(taught, CLINICIAN, assessor, candidate(taught, red=2))
    with taught.database.writing() as session:
        session.execute(update(Archived).values(content=b"damaged"))
    worker = ModelInUse(assessor, taught.database)
    assert not worker.refresh()
    assert worker() is assessor

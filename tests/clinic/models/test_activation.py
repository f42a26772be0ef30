import time
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from sqlalchemy import MetaData, text, update

from eyedesk import Assessor
from eyedesk.answers.cases import Cases
from eyedesk.cli import main
from eyedesk.clinic import Database
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.models import activation, adopt, gate, in_use, trainings
from eyedesk.clinic.models.activation import Barred
from eyedesk.clinic.models.gate import compare
from eyedesk.clinic.models.in_use import ModelsInUse
from eyedesk.clinic.storage import archive, erasure, migrations
from eyedesk.clinic.storage.tables import Activation, Archived
from eyedesk.clinic.visits.explanation import replay
from eyedesk.errors import InputError
from eyedesk.models.folder import Origin, save_model
from eyedesk.web import create_app
from tests.clinic.models.samples import (
    activated,
    add,
    candidate,
    close_visits,
    leaning,
    lens_model,
    unfit,
    with_card,
)
from tests.clinic.samples import ADMINISTRATOR, CLINICIAN, GREEN, NURSE, RED, arrive, employ, trail
from tests.web.staff.desk import Desk


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def emergencies(assessor, answers):
    matrix = np.repeat(assessor.reader.row(answers), 5, axis=0)
    return Cases(matrix, np.array(["red"] * 5), np.array(list("abcde")), np.zeros(5, bool), "test")


def failed(assessor, held_out, current, new, job="triage"):
    models = (assessor.with_model(leaning(red, job)) for red in (current, new))
    labelled = {"ecode_1": held_out, "ecode_2": held_out, "condition": held_out[:0]}
    trials = gate.compare(job, *models, labelled)
    assert any(gate.objections(trials, held_out)) == any(trial.failures for trial in trials)
    return {(trial.cases, trial.judged_by) for trial in trials if trial.failures}


def test_missing_more_of_the_validation_cases_is_enough_to_be_barred(assessor):
    assert {cases for cases, _ in failed(assessor, emergencies(assessor, RED), 1e9, 2)} == {
        "validation cases"
    }
    assert failed(assessor, emergencies(assessor, RED), 1, 2) == set()


def test_missing_more_held_out_emergencies_is_enough_to_be_barred(assessor, monkeypatch):
    monkeypatch.setattr(gate, "read_cases", lambda *_: emergencies(assessor, RED))
    assert failed(assessor, emergencies(assessor, GREEN), 1e12, 1) == {
        ("held-out visits", "final level"),
        ("held-out visits", "network alone"),
    }


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_the_flags_cannot_hide_a_network_that_got_worse(assessor, monkeypatch, job):
    monkeypatch.setattr(gate, "read_cases", lambda *_: emergencies(assessor, RED))
    assert {judged_by for _, judged_by in failed(assessor, emergencies(assessor, RED), 1e9, 0, job)} == {
        "network alone"
    }


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_a_worse_candidate_cannot_be_activated_by_any_route(taught, assessor, quick_passwords, tmp_path, job):
    name = candidate(taught, 0, job)
    refused = run("models", "activate", name)
    assert (refused.exit_code, "misses more emergencies" in refused.output) == (1, True)

    save_model(leaning(1e-9, job), tmp_path / "as-bad")
    refused = run("models", "use", tmp_path / "as-bad")
    assert (refused.exit_code, "misses more emergencies" in refused.output) == (1, True)
    refused = run("models", "activate", name, "--model", tmp_path / "as-bad")
    assert (refused.exit_code, "The clinic last worked with" in refused.output) == (1, True)

    desk = Desk(create_app(assessor, {"CLINIC": taught}))
    desk.open("/staff")
    desk.sign_in(employ(taught, "administrator").handle)
    page = desk.open(f"/staff/models/{name}")
    assert "Activate this model" not in page.text
    fields = {"csrf_token": page.root.xpath("//input[@name='csrf_token']/@value")[0]}
    assert "cannot be activated" in desk.post(f"/staff/models/{name}", fields).text

    assert activated(taught, job) == []
    assert [entry.action for entry in trail(taught)].count("was refused an activation") == 4


def test_a_candidate_is_judged_against_the_model_of_the_moment(taught, assessor):
    better, best = candidate(taught, red=1.01), candidate(taught, red=1e9)
    assert not activation.review(taught, CLINICIAN, assessor, better).objections
    assert "too high" in " ".join(activation.activate(taught, CLINICIAN, assessor, best).cautions)
    with pytest.raises(Barred, match="misses more"):
        activation.activate(taught, CLINICIAN, assessor, better)


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_an_activation_during_the_comparison_voids_it(taught, assessor, monkeypatch, job):
    better, best = candidate(taught, red=2), candidate(taught, 1e9, job)

    def overtaken(*arguments):
        monkeypatch.setattr(gate, "compare", compare)
        activation.activate(taught, ADMINISTRATOR, assessor, best)
        return compare(*arguments)

    monkeypatch.setattr(gate, "compare", overtaken)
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
    with pytest.raises(InputError, match="Nothing was undone"):
        activation.undo(clinic, ADMINISTRATOR, first)
    assert activation.undo(clinic, ADMINISTRATOR, second) == first
    assert activation.undo(clinic, ADMINISTRATOR, second) is None  # the same button, pressed again
    assert activated(clinic) == [first]
    assert activation.undo(clinic, ADMINISTRATOR, first) == assessor.triage.name
    assert activated(clinic) == []
    assert [(entry.actor, entry.detail) for entry in trail(clinic)[:4]] == [
        ("administrator", f"{first}, back to {assessor.triage.name}"),
        ("administrator", f"{second}, back to {first}"),
        ("clinician", f"{second}, in place of {first}"),
        ("clinician", f"{first}, in place of {assessor.triage.name}"),
    ]


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_every_worker_follows_the_command_line_without_a_restart(taught, assessor, monkeypatch, job):
    monkeypatch.setattr(in_use, "CHECK_SECONDS", 0.05)
    workers = [ModelsInUse(assessor, taught.database) for _ in range(2)]
    stops, name = [worker.follow() for worker in workers], candidate(taught, 2, job)

    def all_reach(expected):
        deadline = time.monotonic() + 20
        while {worker().models[job] for worker in workers} != {expected}:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    try:
        assert run("models", "activate", name).exit_code == 0
        all_reach(name)
        assert f"In use: {name}" in run("models", "list").output
        visit = arrive(replace(taught, assessor=workers[0]))
        assert run("models", "undo", job).exit_code == 0
        all_reach(assessor.models[job])
        explained = run("explain", visit.id).output
        assert name in explained and "This matches the record" in explained
        assert "It misses no more emergencies" in run("models", "compare", name).output
    finally:
        for stop in stops:
            stop.set()


def test_the_last_known_model_outlasts_the_database_and_a_restart(taught, assessor):
    names, file = {job: candidate(taught, 2, job) for job in assessor.models}, taught.database.file
    for name in names.values():
        activation.activate(taught, CLINICIAN, assessor, name)
    running = ModelsInUse(assessor, taught.database)
    running.start_up()
    taught.database.close()
    file.unlink()
    file.mkdir()
    assert not running.refresh()
    restarted = ModelsInUse(Assessor(emergency_number="112"), Database(taught.database.url))
    restarted.start_up()
    for worker in (running, restarted):
        assert worker().assess(RED).models == names
    assert restarted().assess(RED).advice.emergency_number == "112"


def test_a_damaged_model_is_never_served(taught, assessor):
    activation.activate(taught, CLINICIAN, assessor, candidate(taught, red=2))
    with taught.database.writing() as session:
        session.execute(update(Archived).values(content=b"damaged"))
    worker = ModelsInUse(assessor, taught.database)
    assert not worker.refresh()
    assert worker() is assessor


def test_a_model_that_learnt_from_a_table_is_compared_only_on_later_patients(taught, assessor, clock):
    clock.advance(days=1)
    model = with_card(leaning(2, "diagnosis"), origin=Origin(own_rows=25, own_data="export.csv"))
    with pytest.raises(Barred, match="there are 0"):
        adopt(taught, CLINICIAN, model)
    close_visits(taught)
    trials = activation.activate(taught, CLINICIAN, assessor, model.name).trials
    assert [trial.size for trial in trials if trial.cases == "held-out visits"] == [5, 5, 5]


@pytest.mark.parametrize("job", ["triage", "diagnosis"])
def test_a_model_activated_before_it_had_a_test_to_fail_is_not_served(taught, assessor, job):
    good, bad = candidate(taught, 2, job), add(taught, unfit(job))
    with pytest.raises(Barred, match="failed its held-out test"):
        activation.activate(taught, CLINICIAN, assessor, bad)
    with taught.database.writing() as session:
        for name in (bad, good):
            session.add(
                Activation(model=name, replaced=assessor.models[job], comparison={}, at=taught.now(), by="")
            )
    worker = ModelsInUse(assessor, taught.database)
    assert worker.refresh() and worker().models[job] == good
    activation.undo(taught, CLINICIAN, good)
    assert worker.refresh() and worker().models == assessor.models
    assert f"{bad} is activated, but not served" in run("models", "list").output
    for name, reason in ((bad, "failed its held-out test"), (good, "Undo its activation first")):
        with pytest.raises(Barred, match=reason):
            activation.activate(taught, CLINICIAN, assessor, name)


def test_a_visit_that_an_unfit_model_assessed_is_still_explained(sqlite_clinic, tmp_path):
    then = Assessor(triage_model=unfit("triage"), allow_unfit=True)
    visit = arrive(replace(sqlite_clinic, assessor=lambda: then))
    (again,) = replay(sqlite_clinic, CLINICIAN, visit.id, tmp_path / "then")
    assert again.agrees and again.result.models == then.models


def test_a_tools_activations_are_undone_in_turn_or_all_at_once(taught, tmp_path):
    first, second, third, other = *(lens_model("A", weight) for weight in (1, 2, 3)), lens_model("B")
    for model in (first, second, third, other):
        save_model(model, tmp_path / "model")
        assert run("models", "use", tmp_path / "model").exit_code == 0
    assert "Name one of" in run("models", "undo", "iol").output
    assert "no activation to undo for triage" in run("models", "undo").output
    trainings.discard(taught, CLINICIAN, 2)
    assert f"to {first.name}" in run("models", "undo", third.name).output
    assert run("models", "activate", third.name).exit_code == 0
    assert activated(taught, "iol") == [third.name, other.name]
    assert "no longer in use" in run("models", "withdraw", third.name).output
    assert activated(taught, "iol") == [other.name]
    assert "is not in use" in run("models", "withdraw", third.name).output


def test_an_upgrade_keeps_every_jobs_models_and_verdicts(open_clinic, database_url):
    clinic, when = open_clinic(database_url), "'2026-01-01 00:00:00'"
    trained = [
        ("triage", "barred", "No.", ""),
        ("triage", "passed", "", ""),
        ("triage", "activated", "No.", ""),
        ("diagnosis", "uploaded", "", ""),
        ("iol", "lens", "", "A"),
        ("iol", "lens", "", "A"),
        ("iol", "poor", "Worse.", "A"),
        ("retreatment", "risk", "", ""),
    ]
    with clinic.database.writing() as session:
        connection, tables = session.connection(), MetaData()
        tables.reflect(connection)
        tables.drop_all(connection)
        migrations.upgrade(connection, "0003")
        retrained = ("barred", "passed", "activated", "by command")
        for name in {*retrained, *(each[1] for each in trained)}:
            archive.keep_model(session, name, b"", clinic.now())
        rows = [f"candidates VALUES ('{name}', {when}, '')" for name in retrained]
        rows += [
            f"trainings VALUES ({id}, '{job}', 'amy', 'done', {when}, {when}, '', 0, 0, '{problem}', "
            f"'{name}', '{subject}', '', '')"
            for id, (job, name, problem, subject) in enumerate(trained)
        ]
        rows += [
            f"activations VALUES (99, 'activated', '', '{{}}', {when}, '', NULL, NULL)",
            "tool_models VALUES ('iol', 'A', 'lens'), ('retreatment', '', 'risk')",
        ]
        for row in rows:
            session.execute(text(f"INSERT INTO {row}"))
        migrations.upgrade(connection)
    history = activation.history(clinic, CLINICIAN)
    assert {
        job: {c.name: (c.objections, c.retrained) for c in each.candidates} for job, each in history.items()
    } == {
        "triage": {
            "barred": ("No.", True),
            "passed": ("", True),
            "activated": ("", True),
            "by command": (None, True),
        },
        "diagnosis": {"uploaded": (None, False)},
        "retreatment": {"risk": ("", False)},
        "iol": {"lens": ("", False), "poor": ("Worse.", False)},
        "acuity": {},
    }
    assert [activated(clinic, job) for job in history] == [["activated"], [], ["risk"], ["lens"], []]
    assert history["iol"].in_use[0].activation.candidate.subject == "A"

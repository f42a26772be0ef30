"""The Training and Model pages: what they say of a barred candidate, and their forms sent twice or late."""

import io
import tempfile
from dataclasses import asdict, replace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from eyedesk.answers.report import held_out_report
from eyedesk.cli import main
from eyedesk.clinic.access.roles import COMMAND_LINE
from eyedesk.clinic.models import activation, gate, process, retraining, trainings
from eyedesk.clinic.models.gate import compare
from eyedesk.models.metrics import share
from eyedesk.models.report import as_html, as_text
from eyedesk.triage import training
from tests.clinic.models.samples import activated, candidate, close_visits, leaning, lens_model
from tests.clinic.samples import ADMINISTRATOR, CLINICIAN, trail
from tests.web.visitor import Page


@pytest.fixture
def desk(desk_of):
    return desk_of("clinician")


@pytest.fixture
def processes(monkeypatch, tmp_path):
    """Stands in for the start of a training's process, which then stays running until a test ends it."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(process, "subprocess", fake := Mock())
    monkeypatch.setattr(process, "_clean_up", lambda *_: None)
    return fake.Popen


def times_audited(clinic, action):
    return [entry.action for entry in trail(clinic)].count(action)


def press_twice(desk, label):
    form = desk.submission(label)
    first, second = desk.post(*form), desk.post(*form)
    assert second.text == first.text
    return second


def trained_lens(clinic, weight=1.0):
    """Returns the address of a finished training's page, and its model's name."""
    training_id, model = trainings.begin(clinic, COMMAND_LINE, "iol"), lens_model("A", weight)
    trainings.finish(clinic, training_id, model, "A report")
    return f"/staff/training/{training_id}", model.name


def train_triage(clinic, model, monkeypatch):
    """Does what the process of a triage training does, with `model` as what it learns."""
    monkeypatch.setattr(training, "train_with_rules", lambda *_, **__: model)
    training_id = trainings.begin(clinic, CLINICIAN, "triage")
    trained, _ = retraining.retrain(clinic, CLINICIAN, clinic.assessor(), "triage")
    trainings.finish(clinic, training_id, trained.model, as_html(trained.report))
    return f"/staff/training/{training_id}"


def rows_marked(page: Page, mark):
    return [row for row in page.texts("//tbody/tr") if mark in row]


def test_a_bar_is_stated_wherever_the_candidate_is_shown(desk, sqlite_clinic, monkeypatch):
    close_visits(sqlite_clinic)
    barred, passed = (train_triage(sqlite_clinic, leaning(red), monkeypatch) for red in (0, 2))
    reason = "misses more emergencies"

    top = desk.client.get(f"{barred}/report").text.partition("</header>")[0]
    assert "<h1>A barred" in top and reason in top
    assert "barred" in desk.open(barred).heading and reason in desk.page.text
    assert "barred" not in (desk.open(passed).text + desk.client.get(f"{passed}/report").text).lower()
    for listing in ("/staff/training/triage", "/staff/models"):
        (row,) = rows_marked(desk.open(listing), "Barred")
        assert leaning(0).name in row

    monkeypatch.setenv("EYEDESK_DATA_DIR", str(sqlite_clinic.database.file.parent))
    lines = CliRunner().invoke(main, ["models", "list"]).output.splitlines()
    (place,) = [place for place, line in enumerate(lines) if "Barred" in line]
    assert lines[place - 1].startswith(leaning(0).name) and reason in lines[place]


def test_the_listed_bar_follows_the_latest_comparison_and_decides_nothing(desk, sqlite_clinic, monkeypatch):
    close_visits(sqlite_clinic)
    page, name = train_triage(sqlite_clinic, leaning(2), monkeypatch), leaning(2).name
    installed = sqlite_clinic.assessor()
    activation.activate(sqlite_clinic, CLINICIAN, installed, candidate(sqlite_clinic, red=1e9))
    with pytest.raises(activation.Barred):
        activation.activate(sqlite_clinic, CLINICIAN, installed, name)
    assert rows_marked(desk.open("/staff/models"), "Barred") and "barred" in desk.open(page).heading

    activation.undo(sqlite_clinic, CLINICIAN, leaning(1e9).name)
    activation.activate(sqlite_clinic, CLINICIAN, installed, name)
    assert not rows_marked(desk.open("/staff/models"), "Barred") and "barred" not in desk.open(page).heading


def test_a_report_gives_a_share_with_its_interval_and_count():
    held_out = {"simulated": False, "rows": 4, "sensitivity": asdict(share([True] * 4))}
    held_out["red_called_red"] = asdict(share([]))
    model = replace(leaning(1), card=leaning(1).card.model_copy(update={"held_out": held_out}))
    report = " ".join(
        as_text(
            held_out_report(model, {"sensitivity": "Sensitivity", "red_called_red": "Red called red"})
        ).split()
    )
    assert "100.0% 51.0-100.0% 4 of 4" in report
    assert "Red called red n/a n/a" in report


def test_the_model_page_leads_to_training_only_those_who_may_train(desk, desk_of):
    desk.open("/staff/models")
    assert desk.follow("Train a candidate").heading == "Train a model: triage"
    assert not desk_of("administrator").open("/staff/models").root.xpath("//a[contains(@href, 'training')]")


def test_start_sent_again_leads_to_the_same_training(desk, sqlite_clinic, processes):
    desk.open("/staff/training/triage")
    form = desk.submission("Start training")
    assert press_twice(desk, "Start training").heading == "Training"
    press_twice(desk, "Stop the training")
    assert "Stopped by" in desk.post(*form).text
    assert processes.call_count == times_audited(sqlite_clinic, "started a training") == 1

    desk.open("/staff/training/triage")
    assert desk.press("Start training").heading == "Training"


def test_the_same_form_with_a_corrected_file_is_a_new_training(desk, processes):
    desk.open("/staff/training/iol")
    path, fields = desk.submission("Start training")
    for content, started in ((b"wrong", 1), (b"wrong", 1), (b"corrected", 2)):
        desk.post(path, {**fields, "file": (io.BytesIO(content), "eyes.csv")})
        assert processes.call_count == started
        assert (processes.call_args.args[0][-1] / "eyes.csv").read_bytes() == content
        desk.post(f"/staff/training/{started}", {**fields, "do": "stop"})


def test_start_on_a_stale_page_leads_to_a_colleagues_training(desk, sqlite_clinic, processes):
    desk.open("/staff/training/triage")
    trainings.begin(sqlite_clinic, COMMAND_LINE, "iol")
    page = desk.press("Start training")
    assert "Nothing was started" in page.text and "Start training" not in page.text
    assert desk.follow("See the one").heading == "Training"
    assert not processes.called


def review_of(desk, training_page):
    desk.open(training_page)
    return desk.follow("Review and activate")


def test_a_tools_model_is_activated_undone_and_deleted_once_when_pressed_twice(desk, sqlite_clinic):
    review_of(desk, page := trained_lens(sqlite_clinic)[0])
    assert "is now in use" in press_twice(desk, "Activate this model").text
    form = desk.submission("Undo the activation")
    assert "is no longer in use" in desk.post(*form).text
    assert "already out of use" in desk.post(*form).text
    desk.open(page)
    assert "are deleted" in press_twice(desk, "Delete this training").text
    for action in ("activated a model", "undid an activation", "deleted a training"):
        assert times_audited(sqlite_clinic, action) == 1


def test_a_deleted_trainings_page_cannot_act_on_a_later_one(desk, sqlite_clinic):
    review_of(desk, page := trained_lens(sqlite_clinic)[0])
    activate = desk.submission("Activate this model")
    desk.open(page)
    desk.post(*(delete := desk.submission("Delete this training")))
    later, _ = trained_lens(sqlite_clinic, 2.0)
    assert "are deleted" in desk.post(*delete).text
    desk.post(*activate, 404)
    assert "are deleted" in desk.open(page).text
    desk.open(f"{page}/report", 404)
    assert desk.open(later).heading == "The model is trained"
    assert activated(sqlite_clinic, "iol") == []


def test_a_stale_page_neither_replaces_nor_deletes_a_colleagues_choice(desk, sqlite_clinic):
    (mine, _), (theirs, name) = trained_lens(sqlite_clinic), trained_lens(sqlite_clinic, 2.0)
    desk.open(theirs)
    delete = desk.submission("Delete this training")
    review_of(desk, mine)
    activation.activate(sqlite_clinic, COMMAND_LINE, None, name)
    assert "has changed since you looked" in desk.press("Activate this model").text and name in desk.page.text
    seen_again = desk.submission("Activate this model")
    assert "Nothing was deleted" in desk.post(*delete).text
    assert activated(sqlite_clinic, "iol") == [name]
    assert "is now in use" in desk.post(*seen_again).text


def test_activate_and_undo_act_once_when_pressed_twice(desk, sqlite_clinic):
    close_visits(sqlite_clinic)
    first, second = candidate(sqlite_clinic, red=2), candidate(sqlite_clinic, red=3)
    for name in (first, second):
        desk.open(f"/staff/models/{name}")
        assert f"{name} is now in use" in press_twice(desk, "Activate this model").text
    form = desk.submission("Undo the activation")
    assert f"{second} is no longer in use" in desk.post(*form).text
    desk.post(*form)
    history = activation.history(sqlite_clinic, CLINICIAN)["triage"]
    assert (activated(sqlite_clinic), len(history.activations)) == ([first], 2)


def test_a_second_press_that_overlaps_the_first_activates_once(sqlite_clinic, assessor, monkeypatch):
    close_visits(sqlite_clinic)
    press = (sqlite_clinic, CLINICIAN, assessor, candidate(sqlite_clinic, red=2), assessor.triage.name)

    def overtaken(*arguments):
        monkeypatch.setattr(gate, "compare", compare)
        activation.activate(*press)
        return compare(*arguments)

    monkeypatch.setattr(gate, "compare", overtaken)
    activation.activate(*press)
    assert len(activation.history(sqlite_clinic, CLINICIAN)["triage"].activations) == 1


def test_a_stale_page_neither_replaces_nor_undoes_a_colleagues_activation(desk, sqlite_clinic, assessor):
    close_visits(sqlite_clinic)
    first, theirs, mine = (candidate(sqlite_clinic, red) for red in (2, 3, 1e9))
    activation.activate(sqlite_clinic, CLINICIAN, assessor, first)
    desk.open("/staff/models")
    undo = desk.submission("Undo the activation")
    desk.open(f"/staff/models/{mine}")
    activation.activate(sqlite_clinic, ADMINISTRATOR, assessor, theirs)

    page = desk.press("Activate this model")
    assert "Nothing was activated" in page.text and f"The model in use is {theirs}" in page.text
    assert "Nothing was undone" in desk.post(*undo).text and desk.page.heading == "Models"
    assert activated(sqlite_clinic) == [theirs]

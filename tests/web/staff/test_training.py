"""Training from a page, with real processes."""

import io
import tempfile
import time
import zipfile
from dataclasses import replace
from operator import attrgetter

import pytest

from eyedesk.acuity import job as acuity
from eyedesk.clinic.access.roles import COMMAND_LINE
from eyedesk.clinic.errors import NotAllowed, NotFound
from eyedesk.clinic.models import activation, process, trainings
from eyedesk.clinic.models.in_use import ModelsInUse
from eyedesk.clinic.storage import archive
from eyedesk.errors import InputError
from eyedesk.jobs import JOBS
from eyedesk.models.folder import load_model
from eyedesk.models.job import Trained
from eyedesk.retreatment.simulation import write_simulated
from tests.clinic.models.samples import activated, lens_model
from tests.clinic.samples import NURSE


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def upload(desk, job, name, content, status=200):
    desk.open(f"/staff/training/{job}")
    path, fields = desk.submission("Start training")
    return desk.post(path, {**fields, "file": (io.BytesIO(content), name)}, status)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def outcome(desk, scratch):
    wait_until(lambda: not any(scratch.glob("eyedesk-training-*")))
    return desk.open("/staff/training/1").response.text


def test_a_clinician_trains_a_model_and_puts_it_to_use(desk_of, sqlite_clinic, scratch, tmp_path):
    write_simulated(tmp_path / "eyes.csv", 1500, 0)
    desk = desk_of("clinician")
    assert (
        "Stop the training"
        in upload(desk, "retreatment", "eyes.csv", (tmp_path / "eyes.csv").read_bytes()).response.text
    )
    assert "1,500 simulated" in outcome(desk, scratch)
    assert activated(sqlite_clinic, "retreatment") == []

    report = desk.client.get("/staff/training/1/report")
    assert "AUC" in report.text and str(scratch) not in report.text
    assert report.headers.getlist("Content-Security-Policy")[0].startswith(
        "default-src 'none'; style-src 'unsafe"
    )
    zipfile.ZipFile(io.BytesIO(desk.client.get("/staff/training/1/model.zip").data)).extractall(
        tmp_path / "m"
    )

    desk.follow("Review and activate")
    desk.press("Activate this model")
    (used,) = activated(sqlite_clinic, "retreatment")
    assert used == load_model(tmp_path / "m", "retreatment").name
    desk.press("Undo the activation")
    assert activated(sqlite_clinic, "retreatment") == []
    desk.open("/staff/training/1")
    desk.press("Delete this training")
    desk.open("/staff/training/1/report", 404)
    with sqlite_clinic.database.reading() as session, pytest.raises(NotFound):
        archive.packed(session, used)


def test_the_template_is_a_table_that_the_training_reads(desk_of, scratch):
    desk = desk_of("clinician")
    upload(
        desk, "retreatment", "../<b>.xlsx", desk.client.get("/staff/training/retreatment/template.xlsx").data
    )
    page = outcome(desk, scratch)
    assert "no rows below the header" in page
    assert str(scratch) not in page and "<b>" not in page


def test_a_training_can_be_stopped_and_leaves_no_upload_behind(desk_of, scratch):
    desk = desk_of("clinician")
    upload(desk, "diagnosis", "visits.csv", b"itching,condition\n" + b"yes,dry_eye\nno,scleritis\n" * 20)
    desk.press("Stop the training")
    assert "Stopped by" in outcome(desk, scratch)


def test_stopping_the_service_leaves_no_upload_behind(desk_of, scratch, monkeypatch):
    started = []
    monkeypatch.setattr(process, "_clean_up", lambda *_: None)  # the server is gone, and cannot tidy up
    real = process.subprocess.Popen
    monkeypatch.setattr(
        process.subprocess, "Popen", lambda *a, **k: started.append(real(*a, **k)) or started[-1]
    )
    desk = desk_of("clinician")
    upload(desk, "diagnosis", "visits.csv", b"itching,condition\n" + b"yes,dry_eye\nno,scleritis\n" * 20)
    wait_until(lambda: "Starting" not in desk.open("/staff/training/1").response.text)
    started[0].terminate()
    started[0].wait(120)
    assert not any(scratch.glob("eyedesk-training-*"))


def test_a_file_of_the_wrong_kind_starts_nothing(desk_of, sqlite_clinic):
    assert "ends in .csv" in upload(desk_of("clinician"), "iol", "eyes.pdf", b"%PDF", 422).response.text
    assert not trainings.latest(sqlite_clinic, COMMAND_LINE, "iol")


def test_one_training_runs_at_a_time_and_a_silent_one_is_given_up(clinic, clock):
    first = trainings.begin(clinic, COMMAND_LINE, "iol")
    with pytest.raises(InputError, match="Wait for it"):
        trainings.begin(clinic, COMMAND_LINE, "acuity")
    clock.advance(minutes=3)
    trainings.begin(clinic, COMMAND_LINE, "acuity")
    assert trainings.get(clinic, COMMAND_LINE, first).problem == trainings.DIED
    assert not trainings.report_progress(clinic, first, "Training", 1, 2)


def test_a_model_that_failed_its_test_cannot_be_put_to_use(clinic):
    training = trainings.begin(clinic, COMMAND_LINE, "iol")
    model = Trained(lens_model("A"), None, "No better than the formulas.").model
    trainings.finish(clinic, training, model, "")
    with pytest.raises(InputError, match="No better"):
        trainings.adopt(clinic, COMMAND_LINE, model)
    with pytest.raises(InputError, match="No better"):
        activation.activate(clinic, COMMAND_LINE, None, model.name)


def test_each_lens_has_one_model_and_a_change_shows_at_once(clinic, assessor):
    job, newer = replace(JOBS["iol"], load=attrgetter("name")), lens_model("A", 2.0)
    worker = ModelsInUse(assessor, clinic.database)
    for model in (lens_model("A"), lens_model("B"), newer):
        trainings.adopt(clinic, COMMAND_LINE, model)
        assert worker.tools(job)[model.card.subject] == model.name
    activation.undo(clinic, COMMAND_LINE, newer.name, all_the_way=True)
    assert list(worker.tools(job)) == ["B"]
    with pytest.raises(NotAllowed):
        trainings.adopt(clinic, NURSE, newer)


@pytest.mark.parametrize(
    ("names", "message"), [(["a.jpg"], "holds 0"), (["a.csv", "b/b.csv"], "holds 2"), (list("abcd"), "limit")]
)
def test_a_zip_file_needs_one_table_and_a_sane_size(tmp_path, monkeypatch, names, message):
    monkeypatch.setattr(acuity, "MAX_ZIPPED_FILES", 3)
    with zipfile.ZipFile(tmp_path / "photographs.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    with pytest.raises(InputError, match=message):
        acuity.JOB.unpack_upload(tmp_path / "photographs.zip")

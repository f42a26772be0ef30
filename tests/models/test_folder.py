import pytest

from eyedesk import InputError
from eyedesk.models.folder import NETWORK, Card, Input, Model, Origin, load_model, save_model

CARD = Card(
    job="triage", origin=Origin(simulated_rows=9), seed=1, classes=("a", "b"), inputs=(Input(name="x"),)
)


@pytest.fixture
def folder(tmp_path):
    save_model(Model(CARD, {NETWORK: b"old", "extra.json": b"{}"}), tmp_path / "model")
    return tmp_path / "model"


def test_saving_again_replaces_the_whole_model(folder):
    save_model(Model(CARD, {NETWORK: b"new"}), folder)
    assert load_model(folder, "triage").files == {NETWORK: b"new"}
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


def test_a_changed_file_is_refused(folder):
    (folder / NETWORK).write_bytes(b"other")
    with pytest.raises(InputError, match="damaged"):
        load_model(folder, "triage")


def test_a_model_for_another_job_is_refused(folder):
    with pytest.raises(InputError, match="not for diagnosis"):
        load_model(folder, "diagnosis")


def test_a_newer_format_is_refused(folder):
    card = folder / "card.json"
    card.write_text(card.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(InputError, match="newer eyedesk"):
        load_model(folder, "triage")

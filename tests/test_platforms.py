"""What Windows and macOS do differently, as far as Linux can imitate it."""

import mimetypes
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from eyedesk import Assessor, InputError, extras
from eyedesk.diagnosis import model as diagnosis
from eyedesk.knowledge.loader import BUNDLED
from eyedesk.models.folder import NETWORK, Card, Model, Origin, load_model, save_model
from eyedesk.triage import model as triage
from eyedesk.web import create_app

ROOT = Path(__file__).parent.parent
FOLDERS = {"knowledge": BUNDLED, "triage_model": triage.BUNDLED, "diagnosis_model": diagnosis.BUNDLED}


def through_git(folder):
    """Return a checkout of the folder, as Git for Windows makes one by default."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    for command in (["init"], ["add", "."], ["checkout-index", "--all", "--prefix=checkout/"]):
        git = ["git", "-c", "core.autocrlf=true", "-c", "core.safecrlf=false", *command]
        subprocess.run(git, cwd=folder, env=environment, check=True, capture_output=True)
    return folder / "checkout"


def test_git_leaves_this_repositorys_line_endings_alone(tmp_path):
    shutil.copy(ROOT / ".gitattributes", tmp_path)
    (tmp_path / "rules.json").write_bytes(b"{\n}\n")
    assert (through_git(tmp_path) / "rules.json").read_bytes() == b"{\n}\n"


def test_own_models_and_knowledge_that_went_through_git_triage_alike(tmp_path, assessor):
    for name, folder in FOLDERS.items():
        shutil.copytree(folder, tmp_path / name)
    checkout = through_git(tmp_path)
    assert b"\r\n" in (checkout / "triage_model" / "rules.json").read_bytes()
    converted, answers = Assessor(**{name: checkout / name for name in FOLDERS}), {"chemical_splash": "yes"}
    assert converted.assess(answers).to_dict() == assessor.assess(answers).to_dict()
    assert converted.cautions == assessor.cautions


def test_only_the_line_endings_of_a_models_text_may_change(tmp_path):
    files = {NETWORK: b"a\nb", "words.csv": b"a\r\nb"}
    save_model(Model(Card(job="triage", origin=Origin(), seed=1), files), folder := tmp_path / "model")
    (folder / "words.csv").write_bytes(b"a\nb")
    assert load_model(folder, "triage").files == files
    for name, changed in (("words.csv", b"a\nc"), (NETWORK, b"a\r\nb")):
        (folder / name).write_bytes(changed)
        with pytest.raises(InputError, match=f"{name} is damaged"):
            load_model(folder, "triage")


def test_static_files_have_their_types_whatever_the_registry_says(assessor, monkeypatch):
    wanted = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    mimetypes.init()
    for extension in wanted:
        monkeypatch.setitem(mimetypes.types_map, extension, "text/plain")
    app = create_app(assessor)
    served = {
        (file.suffix, app.test_client().head(f"{owner.static_url_path}/{file.name}").mimetype)
        for owner in (app, app.blueprints["queue"], app.blueprints["staff"])
        for file in Path(owner.static_folder).glob("*.*")
    }
    assert served == set(wanted.items())


@pytest.mark.parametrize(
    ("extra", "machine", "advice"),
    [
        ("train", "x86_64", "Intel Mac"),
        ("fundus", "x86_64", "Intel Mac"),
        ("postgres", "x86_64", "pip install"),
        ("train", "arm64", "pip install"),
    ],
)
def test_a_mac_is_not_told_to_install_what_it_cannot(monkeypatch, extra, machine, advice):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert advice in extras.advice(extra)

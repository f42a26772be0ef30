import shutil

import pytest

from eyedesk.clinic import Clinic, Database
from tests.clinic.fixtures import bundled_assessor
from tests.clinic.models.samples import close_visits


@pytest.fixture(scope="session")
def closed_visits(tmp_path_factory):
    database = Database.in_folder(tmp_path_factory.mktemp("closed-visits"))
    close_visits(Clinic(database, bundled_assessor))
    database.close()
    return database.file


@pytest.fixture
def taught(closed_visits, open_clinic, tmp_path, monkeypatch):
    """A clinic with enough closed visits to learn from, which the commands open too."""
    monkeypatch.setenv("EYEDESK_DATA_DIR", str(tmp_path))
    return open_clinic(f"sqlite:///{shutil.copy(closed_visits, tmp_path)}")

import pytest

from eyedesk.iol.learning.criteria import read_cohort
from eyedesk.iol.simulation import write_simulated
from eyedesk.iol.training import train_and_verify
from eyedesk.models.job import no_progress


@pytest.fixture(scope="session")
def outcomes(tmp_path_factory):
    write_simulated(path := tmp_path_factory.mktemp("iol") / "outcomes.csv", 2330, 0)
    return path


@pytest.fixture(scope="session")
def training_run(outcomes):
    return train_and_verify(read_cohort(outcomes), 0, no_progress)

import pytest

from eyedesk.retreatment import Predictor
from tests.retreatment.samples import useful
from tests.web.staff.conftest import app, desk_of
from tests.web.systems.conftest import bearer

__all__ = ["app", "bearer", "desk_of"]


@pytest.fixture(scope="session")
def predictor():
    return Predictor(useful().model)

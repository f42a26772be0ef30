import pytest

from tests.web.staff.conftest import app, desk_of
from tests.web.systems.conftest import bearer

__all__ = ["app", "bearer", "desk_of"]


@pytest.fixture
def brief_training(monkeypatch):
    """Trains the dense heads for a tenth of their steps, in a test that asks nothing of them."""
    monkeypatch.setattr("eyedesk.acuity.dense_heads._FEWEST_STEPS", 1)
    monkeypatch.setattr("eyedesk.models.metrics.RESAMPLES", 200)

import pytest

from eyedesk.clinic.access import tokens
from eyedesk.web import create_app
from tests.clinic.samples import ADMINISTRATOR


@pytest.fixture
def app(sqlite_clinic):
    return create_app(sqlite_clinic.assessor(), {"CLINIC": sqlite_clinic, "TESTING": True})


@pytest.fixture
def bearer(sqlite_clinic):
    """`bearer(role)` is the header of a new token."""

    def issued(role):
        secret = tokens.issue(sqlite_clinic, ADMINISTRATOR, tokens.NewToken(name="Test system", role=role))
        return {"Authorization": f"Bearer {secret}"}

    return issued

import pytest


@pytest.fixture(scope="session")
def read(assessor):
    return assessor.complaints.read

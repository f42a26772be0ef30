from tests.web.staff.conftest import app, desk_of  # noqa: F401

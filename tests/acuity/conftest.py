from tests.web.staff.conftest import app, desk_of
from tests.web.systems.conftest import bearer

__all__ = ["app", "bearer", "desk_of"]

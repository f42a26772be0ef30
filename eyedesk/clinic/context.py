"""What every function of the clinic works with."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Any

from eyedesk.assessment import Assessor
from eyedesk.clinic.storage.database import Database


def utc_now() -> datetime:
    """Return the present time in UTC."""
    return datetime.now(UTC)


@dataclass
class Clinic:
    """A clinic's database, models and clock, which every function of this package takes.

    `assessor` is called for every assessment, so that the models can change while the clinic runs.
    """

    database: Database
    assessor: Callable[[], Assessor] = field(default_factory=lambda: cache(Assessor.from_environment))
    now: Callable[[], datetime] = utc_now
    # Audit entries for what was viewed while the database could not be written. The log has them too.
    unwritten_views: deque[dict[str, Any]] = field(default_factory=lambda: deque(maxlen=10_000))

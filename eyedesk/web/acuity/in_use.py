"""The clinic's model for fundus photographs, unpacked once."""

from typing import TYPE_CHECKING

from eyedesk.acuity.job import JOB
from eyedesk.web.trainings import models_in_use

if TYPE_CHECKING:
    from eyedesk.acuity.grader import Grader

UPLOAD_MEGABYTES = 100


def grader_in_use() -> "Grader | None":
    return models_in_use(JOB).get("")

"""The clinic's model for fundus photographs, unpacked once."""

from typing import TYPE_CHECKING

from eyedesk import extras
from eyedesk.models.folder import Model
from eyedesk.web.trainings import models_in_use

if TYPE_CHECKING:
    from eyedesk.acuity.grader import Grader

UPLOAD_MEGABYTES = 100


def grader_in_use() -> "Grader | None":
    return models_in_use("acuity", _unpack).get("")


def _unpack(model: Model) -> "Grader":
    extras.require("fundus")
    from eyedesk.acuity.grader import Grader

    return Grader(model)

"""The clinic's model for fundus photographs, unpacked once."""

from typing import TYPE_CHECKING

from eyedesk import extras
from eyedesk.web.trainings import models_in_use

if TYPE_CHECKING:
    from eyedesk.acuity.grader import Grader

UPLOAD_MEGABYTES = 100

_latest: "Grader | None" = None


def grader_in_use() -> "Grader | None":
    global _latest
    model, grader = models_in_use("acuity").get(""), _latest
    if model is None:
        return None
    if grader is None or grader.model.name != model.name:
        extras.require("fundus")
        from eyedesk.acuity.grader import Grader

        grader = _latest = Grader(model)
    return grader

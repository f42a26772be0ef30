"""The page that grades a photograph. Neither the photograph nor its name is stored."""

import base64
import io
from typing import TYPE_CHECKING, Any

from flask import Blueprint, render_template, request

from eyedesk import extras
from eyedesk.acuity.job import JOB
from eyedesk.clinic import Permission
from eyedesk.disclaimer import DISCLAIMER
from eyedesk.errors import InputError
from eyedesk.web.security import takes_upload
from eyedesk.web.staff import requires
from eyedesk.web.trainings import models_in_use, note_use

if TYPE_CHECKING:
    from PIL.Image import Image

    from eyedesk.acuity.grader import Grader

blueprint = Blueprint(
    "acuity", __name__, template_folder="templates", static_folder="static", static_url_path="/static/acuity"
)
UPLOAD_MEGABYTES = 100


@blueprint.route("/staff/acuity", methods=["GET", "POST"])
@takes_upload(UPLOAD_MEGABYTES)
@requires(Permission.USE_TOOLS)
def page() -> tuple[str, int]:
    """Show the upload form, and a posted photograph's grade and heat map."""
    advice = "" if extras.is_installed("fundus") else extras.advice("fundus")
    grader, shown, errors = None if advice else grader_in_use(), {}, {}
    if grader and request.method == "POST":
        if not (upload := request.files.get("photograph")):
            errors["photograph"] = "Choose a photograph."
        else:
            try:
                shown = _graded(grader, upload.read())
            except InputError as error:
                errors["photograph"] = f"No estimate was made: the file {error}."
    content = render_template(
        "acuity/page.html",
        advice=advice,
        grader=grader,
        errors=errors,
        megabytes=UPLOAD_MEGABYTES,
        disclaimer=DISCLAIMER,
        **shown,
    )
    return content, 422 if errors else 200


def _graded(grader: "Grader", content: bytes) -> dict[str, Any]:
    from eyedesk.acuity import heat_map

    encoded = grader.encode(content)
    note_use("graded a photograph", grader.model.name)
    return {
        "grade": grader.grade_of(encoded),
        "upwards": heat_map.is_upwards(grader, encoded),
        "photograph": _data_url(heat_map.shown(encoded.retina)),
        "heat_map": _data_url(heat_map.overlay(encoded.retina, heat_map.heat_map(grader, encoded))),
    }


def _data_url(picture: "Image") -> str:
    picture.save(saved := io.BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"


def grader_in_use() -> "Grader | None":
    """Return the clinic's model for fundus photographs, or None if it has activated none."""
    return models_in_use(JOB).get("")

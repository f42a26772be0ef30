"""The surgeon's page. What is typed is not stored."""

from typing import Any

from flask import Blueprint, render_template, request

from eyedesk.clinic import Permission
from eyedesk.errors import FieldError
from eyedesk.retreatment import columns
from eyedesk.retreatment.contraindications import screen_all
from eyedesk.retreatment.job import JOB
from eyedesk.web.staff import requires
from eyedesk.web.trainings import models_in_use, note_use

blueprint = Blueprint(
    "retreatment",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/static/retreatment",
)

_FIELDS = {each.name: each for each in columns.PLAN}
_GROUPS = {
    "The eye": columns.OF_THE_EYE,
    "The operation": columns.SETTINGS,
    "For the contraindications": columns.SCREENING,
}


@blueprint.route("/staff/retreatment", methods=["GET", "POST"])
@requires(Permission.USE_TOOLS)
def page() -> tuple[str, int]:
    """Show the form, and a posted plan's contraindications and, if there is a model, its risk."""
    predictor = models_in_use(JOB).get("")
    shown: dict[str, Any] = {"eye": None, "screening": None, "prediction": None}
    problems = {}
    if request.method == "POST":
        try:
            eye = columns.read_plan(request.form, strict=False)
        except FieldError as error:
            problems = error.problems
        else:
            shown["eye"] = {name: values[0] for name, values in eye.items()}
            shown["prediction"] = predictor and predictor.predict_eye(eye)
            shown["screening"] = shown["prediction"] or screen_all(eye)[0]
            if predictor:
                note_use("estimated a retreatment risk", predictor.name)
    content = render_template(
        "retreatment/page.html",
        predictor=predictor,
        fields=_FIELDS,
        groups=_GROUPS,
        labels=columns.CHOICE_LABELS,
        problems=problems,
        errors={name: f"{_FIELDS[name].label}: {problem}" for name, problem in problems.items()},
        **shown,
    )
    return content, 422 if problems else 200

"""Reading, downloading and trying the rules. A case that is tried is not stored."""

import math
from contextlib import suppress
from typing import Any, get_args

from flask import Blueprint, Response, abort, render_template, request

from eyedesk.answers.cases import JobName
from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.answers import AnswerError
from eyedesk.rules import FORMATS
from eyedesk.rules.wording import HOW_TO_READ
from eyedesk.web.current import current_assessor
from eyedesk.web.rules.listing import listing_of

blueprint = Blueprint(
    "rules", __name__, template_folder="templates", static_folder="static", static_url_path="/static/rules"
)

RULES_A_PAGE = 50
REST_ARE_NO = "rest-are-no"
_JOB = f"<any({', '.join(get_args(JobName))}):job>"


@blueprint.get("/rules")
@blueprint.get(f"/rules/{_JOB}")
def read(job: JobName = "triage") -> str:
    """Show one page of a model's rules, for all outcomes or for one."""
    listing = listing_of(current_assessor(), job)
    outcome = request.args.get("outcome", "")
    rules = [rule for rule in listing.rules if outcome in ("", rule.outcome)]
    page, pages = request.args.get("page", 1, type=int), math.ceil(len(rules) / RULES_A_PAGE)
    if not 1 <= page <= pages:
        abort(404)
    return render_template(
        "rules/read.html",
        job=job,
        listing=listing,
        outcome=outcome,
        matching=len(rules),
        rules=rules[(page - 1) * RULES_A_PAGE : page * RULES_A_PAGE],
        page=page,
        pages=pages,
        formats=FORMATS,
        how_to_read=HOW_TO_READ,
    )


@blueprint.get(f"/rules/{_JOB}/<format>")
def download(job: JobName, format: str) -> Response:
    """Send a model's rules as a file."""
    if format not in FORMATS:
        abort(404)
    response = Response(listing_of(current_assessor(), job).file(format), mimetype=FORMATS[format].media_type)
    response.headers.set("Content-Disposition", "attachment", filename=f"{job}-rules{FORMATS[format].suffix}")
    return response


@blueprint.route("/rules/try", methods=["GET", "POST"])
def try_case() -> str:
    """Show the form for a case, and the rules that fire for one that is posted."""
    assessor = current_assessor()
    knowledge = assessor.knowledge
    assessment, fired, problems, errors = None, {}, {}, {}
    if request.method == "POST":
        answers = _answers(knowledge)
        try:
            assessment = assessor.assess(answers)
        except AnswerError as error:
            problems = {id: problem[0].upper() + problem[1:] for id, problem in error.problems.items()}
            errors = {id: f"{knowledge.questions[id].label}: {text}" for id, text in error.problems.items()}
        except InputError:
            errors = {REST_ARE_NO: "Give at least one answer"}
        else:
            for job in get_args(JobName):
                with suppress(InputError):  # a model without rules can still assess
                    fired[job] = listing_of(assessor, job).fired(assessor.reader.row(answers))
    return render_template(
        "rules/try.html",
        knowledge=knowledge,
        assessment=assessment,
        fired=fired,
        problems=problems,
        errors=errors,
        given_ids={id for id, value in request.form.items(multi=True) if value},
        rest_are_no=REST_ARE_NO,
    )


def _answers(knowledge: Knowledge) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    for id, question in knowledge.questions.items():
        if values := [value for value in request.form.getlist(id) if value.strip()]:
            answers[id] = values if question.several or len(values) > 1 else values[0]
        elif question.is_complaint and REST_ARE_NO in request.form:
            answers[id] = question.absent
    return answers


@blueprint.errorhandler(InputError)
def unavailable(error: InputError) -> tuple[str, int]:
    """Explain that the model has no rules."""
    return render_template("rules/unavailable.html", reason=str(error)), 404

"""Starts a training, follows it, and gives out its report and its model."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk import extras
from eyedesk.assessment.harness import Harness
from eyedesk.clinic import Permission
from eyedesk.clinic.access.credentials import new_secret
from eyedesk.clinic.models import activation, process, trainings
from eyedesk.errors import FieldError, InputError
from eyedesk.jobs import JOBS, get_job
from eyedesk.tabular.columns import write_template
from eyedesk.tabular.fields import SIMULATED, Field
from eyedesk.web.current import current_assessor, model_in_use
from eyedesk.web.security import MAX_UPLOAD_MEGABYTES, REPORT_POLICY, takes_upload
from eyedesk.web.staff import current_actor, current_clinic, requires
from eyedesk.web.staff.refusals import messages

blueprint = Blueprint(
    "trainings",
    __name__,
    url_prefix="/staff/training",
    template_folder="templates",
    static_folder="static",
    static_url_path="/static/trainings",
)
_JOB = f"/<any({', '.join(JOBS)}):job>"


@blueprint.app_template_global()
def may_train() -> bool:
    """Tell any page whether to offer a link to training."""
    return "actor" in g and current_actor().may(Permission.TRAIN)


@blueprint.get("")
@requires(Permission.TRAIN)
def index() -> ResponseReturnValue:
    """List the jobs that can be trained."""
    in_use = {job: _names_in_use(job) for job in JOBS}
    return render_template("trainings/index.html", jobs=JOBS, in_use=in_use)


@blueprint.get(_JOB)
@requires(Permission.TRAIN)
def page(job: str) -> ResponseReturnValue:
    """Show one job's form and its trainings."""
    return _page(job, {})


@blueprint.post(_JOB)
@takes_upload(MAX_UPLOAD_MEGABYTES)
@requires(Permission.TRAIN)
def start(job: str) -> ResponseReturnValue:
    """Start a training."""
    file = request.files.get("file")
    upload = (file.filename or "", file.stream) if file else None
    installed, form_id = model_in_use().installed, request.form.get("form_id", "")
    try:
        training_id = process.start(
            current_clinic(), current_actor(), installed, job, request.form, upload, form_id
        )
    except trainings.Refused as refusal:
        flash(str(refusal), "error")
        return redirect(url_for(".page", job=job), 303)
    except FieldError as error:
        labels = {"file": "File"} | {option.name: option.label for option in JOBS[job].options}
        return _page(job, messages(error, labels)), 422
    return redirect(url_for(".show", training_id=training_id), 303)


def _page(job: str, errors: dict[str, str]) -> str:
    wanted = JOBS[job]
    return render_template(
        "trainings/job.html",
        id=job,
        job=wanted,
        columns=[each for each in _columns(job) if each is not SIMULATED],
        advice="" if extras.is_installed(wanted.extra) else extras.advice(wanted.extra),
        trainings=trainings.latest(current_clinic(), current_actor(), job),
        under_way=trainings.under_way(current_clinic(), current_actor()),
        form_id=new_secret(),
        in_use=_names_in_use(job),
        megabytes=MAX_UPLOAD_MEGABYTES,
        errors=errors,
    )


def _columns(job: str) -> Sequence[Field]:
    return get_job(job, Harness.of(current_assessor())).template()


def _names_in_use(job: str) -> list[str]:
    if not JOBS[job].is_tool:
        return [current_assessor().models[job]]
    with current_clinic().database.reading() as session:
        return list(activation.activated(session, job).values())


@blueprint.get(f"{_JOB}/template.<any(csv, xlsx):kind>")
@requires(Permission.TRAIN)
def template(job: str, kind: str) -> ResponseReturnValue:
    """Download an empty table with the job's columns."""
    with TemporaryDirectory(prefix="eyedesk-") as folder:
        path = Path(folder, f"{job}-template.{kind}")
        write_template(path, _columns(job))
        return _attachment(path.name, path.read_bytes())


@blueprint.get("/<int:training_id>")
@requires(Permission.TRAIN)
def show(training_id: int) -> ResponseReturnValue:
    """Show a training's progress or its result."""
    training = trainings.get(current_clinic(), current_actor(), training_id)
    if training.state == "deleted":
        flash("The training and its report are deleted.")
        return redirect(url_for(".page", job=training.job), 303)
    in_use = training.model in _names_in_use(training.job)
    return render_template(
        "trainings/training.html", training=training, job=JOBS[training.job], in_use=in_use
    )


@blueprint.post("/<int:training_id>")
@requires(Permission.TRAIN)
def change(training_id: int) -> ResponseReturnValue:
    """Stop or discard a training."""
    action = {"stop": trainings.stop, "discard": trainings.discard}.get(request.form.get("do", ""))
    if action is None:
        raise InputError("Choose what to do.")
    try:
        action(current_clinic(), current_actor(), training_id)
    except trainings.Refused as refusal:
        flash(str(refusal), "error")
    return redirect(url_for(".show", training_id=training_id), 303)


@blueprint.get("/<int:training_id>/report")
@requires(Permission.TRAIN)
def report(training_id: int) -> ResponseReturnValue:
    """Show a training's report."""
    page = trainings.report(current_clinic(), current_actor(), training_id)
    return page, {"Content-Security-Policy": REPORT_POLICY}


@blueprint.get("/<int:training_id>/model.zip")
@requires(Permission.TRAIN)
def download(training_id: int) -> ResponseReturnValue:
    """Download a training's model as a ZIP file."""
    name, content = trainings.download(current_clinic(), current_actor(), training_id)
    return _attachment(f"{name}.zip", content)


def _attachment(name: str, content: bytes) -> Response:
    response = Response(content, mimetype="application/octet-stream")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response

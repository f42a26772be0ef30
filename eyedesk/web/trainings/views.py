"""Starts a training, follows it, and puts its model to use."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eyedesk import extras
from eyedesk.clinic import Permission
from eyedesk.clinic.access.credentials import new_secret
from eyedesk.clinic.storage.tables import Training
from eyedesk.clinic.trainings import process, records, tool_models
from eyedesk.clinic.trainings.jobs import JOBS
from eyedesk.errors import FieldError, InputError
from eyedesk.tabular.columns import write_template
from eyedesk.tabular.fields import SIMULATED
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


@blueprint.get("")
@requires(Permission.TRAIN)
def index() -> ResponseReturnValue:
    chosen = tool_models.in_use(current_clinic())
    in_use = {job: [used.model for used in chosen if used.job == job] for job in JOBS}
    in_use |= {job: [name] for job, name in current_assessor().models.items()}
    return render_template("trainings/index.html", jobs=JOBS, in_use=in_use)


@blueprint.get(_JOB)
@requires(Permission.TRAIN)
def page(job: str) -> ResponseReturnValue:
    return _page(job, {})


@blueprint.post(_JOB)
@takes_upload(MAX_UPLOAD_MEGABYTES)
@requires(Permission.TRAIN)
def start(job: str) -> ResponseReturnValue:
    file = request.files.get("file")
    upload = (file.filename or "", file.stream) if file else None
    installed, form_id = model_in_use().installed, request.form.get("form_id", "")
    try:
        training_id = process.start(
            current_clinic(), current_actor(), installed, job, request.form, upload, form_id
        )
    except records.Refused as refusal:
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
        columns=[each for each in wanted.template(current_assessor().knowledge) if each is not SIMULATED],
        advice="" if extras.is_installed(wanted.extra) else extras.advice(wanted.extra),
        trainings=records.latest(current_clinic(), current_actor(), job),
        under_way=records.under_way(current_clinic(), current_actor()),
        form_id=new_secret(),
        in_use=_names_in_use(),
        megabytes=MAX_UPLOAD_MEGABYTES,
        errors=errors,
    )


def _names_in_use() -> set[str]:
    return {used.model for used in tool_models.in_use(current_clinic())} | {
        *current_assessor().models.values()
    }


@blueprint.get(f"{_JOB}/template.<any(csv, xlsx):kind>")
@requires(Permission.TRAIN)
def template(job: str, kind: str) -> ResponseReturnValue:
    with TemporaryDirectory(prefix="eyedesk-") as folder:
        path = Path(folder, f"{job}-template.{kind}")
        write_template(path, JOBS[job].template(current_assessor().knowledge))
        return _attachment(path.name, path.read_bytes())


@blueprint.get("/<int:training_id>")
@requires(Permission.TRAIN)
def show(training_id: int) -> ResponseReturnValue:
    training = records.get(current_clinic(), current_actor(), training_id)
    if training.state == "deleted":
        flash("The training and its report are deleted.")
        return redirect(url_for(".page", job=training.job), 303)
    chosen = {(used.job, used.subject): used.model for used in tool_models.in_use(current_clinic())}
    return render_template(
        "trainings/training.html",
        training=training,
        job=JOBS[training.job],
        is_tool=training.job in records.TOOLS,
        in_use=training.model in _names_in_use(),
        in_place_of=chosen.get((training.job, training.subject), ""),
    )


@blueprint.post("/<int:training_id>")
@requires(Permission.TRAIN)
def change(training_id: int) -> ResponseReturnValue:
    training = records.get(current_clinic(), current_actor(), training_id)
    if training.state != "deleted":
        try:
            _do(request.form.get("do"), training)
        except records.Refused as refusal:
            flash(str(refusal), "error")
    return redirect(url_for(".show", training_id=training_id), 303)


def _do(action: str | None, training: Training) -> None:
    clinic, actor = current_clinic(), current_actor()
    match action:
        case "stop":
            records.stop(clinic, actor, training.id)
        case "use":
            tool_models.use(clinic, actor, training.id, request.form.get("in_place_of"))
            flash(f"{training.model} is now in use.")
        case "withdraw":
            tool_models.withdraw(clinic, actor, training.model or "")
            flash(f"{training.model} is no longer in use.")
        case "discard":
            records.discard(clinic, actor, training.id)
        case _:
            raise InputError("Choose what to do.")


@blueprint.get("/<int:training_id>/report")
@requires(Permission.TRAIN)
def report(training_id: int) -> ResponseReturnValue:
    page = records.report(current_clinic(), current_actor(), training_id)
    return page, {"Content-Security-Policy": REPORT_POLICY}


@blueprint.get("/<int:training_id>/model.zip")
@requires(Permission.TRAIN)
def download(training_id: int) -> ResponseReturnValue:
    name, content = records.download(current_clinic(), current_actor(), training_id)
    return _attachment(f"{name}.zip", content)


def _attachment(name: str, content: bytes) -> Response:
    response = Response(content, mimetype="application/octet-stream")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response

"""The five trainings, as a page offers them. Their libraries are imported only by the training's process."""

import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eyedesk.assessment import Assessor
from eyedesk.clinic.access.roles import Actor
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.learning.comparison import MEASURES, Comparison
from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.models.training import Progress, Trained
from eyedesk.tabular.fields import Field

if TYPE_CHECKING:
    from eyedesk.models.report import Report

TABLES = (".csv", ".xlsx", ".xlsm", ".tsv", ".txt")
MAX_UNZIPPED_BYTES = 1_000_000_000
MAX_ZIPPED_FILES = 20_000


@dataclass(frozen=True)
class Order:
    """All that a training is given."""

    clinic: Clinic
    actor: Actor
    installed: Assessor
    upload: Path
    options: dict[str, Any]
    progress: Progress


@dataclass(frozen=True)
class Job:
    """`takes` has the endings of the files that it learns from; with none, it learns from closed visits."""

    title: str
    about: str
    train: Callable[[Order], Trained]
    takes: tuple[str, ...] = TABLES
    template: Callable[[Knowledge], Sequence[Field]] = lambda _: ()
    options: tuple[Field, ...] = ()
    extra: str = ""


def _triage(order: Order) -> Trained:
    from eyedesk.answers.report import held_out_report
    from eyedesk.clinic.learning.retraining import retrain
    from eyedesk.clinic.storage import archive
    from eyedesk.triage.training import _MEASURES

    compared = retrain(order.clinic, order.actor, order.installed, progress=order.progress)
    with order.clinic.database.reading() as session:
        model = archive.model(session, compared.candidate, "triage")
    return Trained(
        model, _with_comparison(held_out_report(model, _MEASURES), compared), " ".join(compared.objections)
    )


def _with_comparison(report: "Report", compared: Comparison) -> "Report":
    """Put the gate's verdict, and the counts behind it, ahead of a candidate's own scores."""
    from eyedesk.models.report import Section, Table

    tables = [
        Table(
            f"{trial.cases.capitalize()}, by the {trial.judged_by}: "
            f"{trial.size:,} cases, with {trial.emergencies:,} emergencies",
            ("Cases", "Model in use", "Candidate"),
            [
                (label, f"{getattr(trial.current, measure):,}", f"{getattr(trial.candidate, measure):,}")
                for measure, label in MEASURES.items()
            ],
        )
        for trial in compared.trials
    ]
    dated = f"This is how it compared with {compared.current} when it was trained. Activation compares again."
    report = replace(
        report, sections=[Section("Against the model in use", [dated, *tables]), *report.sections]
    )
    if not compared.objections:
        return report
    bar = " ".join(["This candidate was barred from use.", *compared.objections])
    return replace(report, title="A barred triage model", warnings=[bar, *report.warnings])


def _diagnosis(order: Order) -> Trained:
    from eyedesk.assessment.harness import Harness
    from eyedesk.diagnosis.training import train

    return train(order.upload, harness=Harness.of(order.installed), progress=order.progress)


def _answers(knowledge: Knowledge) -> list[Field]:
    return [
        Field("patient_id", "Keeps one patient's visits together", required=False),
        Field("condition", "The diagnosis", choices=dict.fromkeys(knowledge.conditions, ())),
        *(
            Field(
                id, asked.label, range=asked.range, choices=dict.fromkeys(asked.options, ()), required=False
            )
            for id, asked in knowledge.questions.items()
        ),
    ]


def _trainer_of(job: str) -> Callable[[Order], Trained]:
    return lambda order: import_module(f"eyedesk.{job}.training").train(
        order.upload, progress=order.progress, **order.options
    )


def _template_of(job: str) -> Callable[[Knowledge], Sequence[Field]]:
    return lambda _: import_module(f"eyedesk.{job}.columns").TEMPLATE


def _acuity(order: Order) -> Trained:
    from eyedesk.acuity.training import train

    cache = order.upload.with_name("cache")  # so that what derives from the photographs is deleted with them
    return train(_unzip(order.upload), progress=order.progress, confined=True, cache=cache, **order.options)


def _unzip(upload: Path) -> Path:
    """Returns the one table among the photographs."""
    folder = upload.with_name("unzipped")
    try:
        with zipfile.ZipFile(upload) as archive:
            members = archive.infolist()
            if len(members) > MAX_ZIPPED_FILES or sum(m.file_size for m in members) > MAX_UNZIPPED_BYTES:
                raise InputError(
                    f"{upload}: over the limit of {MAX_ZIPPED_FILES:,} files or {MAX_UNZIPPED_BYTES:,} bytes"
                )
            archive.extractall(folder)
    except InputError:
        raise
    except Exception:  # zipfile lets the errors of its decompressors through
        raise InputError(f"{upload} is not a readable ZIP file") from None
    tables = [p for p in folder.rglob("[!.~]*") if p.suffix.lower() in (".csv", ".xlsx") and p.is_file()]
    if len(tables) != 1:
        raise InputError(f"{upload} should hold one .csv or .xlsx file of labels, and holds {len(tables)}")
    return tables[0]


JOBS = {
    "triage": Job(
        "Triage",
        "Learns from this clinic's closed visits and from simulated patients, in about ten minutes. "
        "It can be activated only if it misses no more emergencies than the model in use.",
        _triage,
        takes=(),
        extra="train",
    ),
    "diagnosis": Job(
        "Diagnosis",
        "Learns from a table of answers and diagnoses and from simulated patients, in about ten minutes. "
        "To use the model, download it and start the server with --diagnosis-model.",
        _diagnosis,
        template=_answers,
        extra="train",
    ),
    "retreatment": Job(
        "Retreatment",
        "Learns from a table of eyes that had laser surgery, and whether each was retreated.",
        _trainer_of("retreatment"),
        template=_template_of("retreatment"),
    ),
    "iol": Job(
        "Lens power",
        "Learns from a table of cataract operations, with the lens implanted and the refraction achieved.",
        _trainer_of("iol"),
        template=_template_of("iol"),
        options=(
            Field("lens", "Lens", required=False, hint="Needed if the table has several lenses."),
            Field(
                "excluding",
                "More excluding words",
                required=False,
                hint="Separated by commas. The report lists the usual ones.",
            ),
            Field(
                "harmless",
                "Words that should not exclude an eye",
                required=False,
                hint="Such as: laser, age-related degeneration",
            ),
        ),
    ),
    "acuity": Job(
        "Fundus photographs",
        "Learns from a ZIP file that holds photographs and one table of their labels. "
        "For more photographs than fit in an upload, run eyedesk acuity train on the server.",
        _acuity,
        takes=(".zip",),
        template=_template_of("acuity"),
        options=(
            Field("target", "Column to predict", required=False, hint="Leave empty for acuity."),
            Field(
                "levels", "Its levels", required=False, hint="Such as 0,1,2,3,4. Leave empty for acuity's."
            ),
        ),
        extra="fundus",
    ),
}

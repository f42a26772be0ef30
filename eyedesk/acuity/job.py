"""The acuity job: acuity, or another ordered label, from fundus photographs."""

import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eyedesk import extras
from eyedesk.acuity.labels import TEMPLATE
from eyedesk.errors import InputError
from eyedesk.models.folder import Card, Model
from eyedesk.models.job import Job, Trained
from eyedesk.tabular.fields import Field

if TYPE_CHECKING:
    from eyedesk.acuity.grader import Grader
    from eyedesk.models.report import Report

MAX_UNZIPPED_BYTES = 1_000_000_000
MAX_ZIPPED_FILES = 20_000


def _train(table: Path | str, **options: Any) -> Trained:
    from eyedesk.acuity.training import train

    return train(table, **options)


def _evaluate(table: Path | str, model: Model, **options: Any) -> "Report":
    from eyedesk.acuity.evaluation import evaluate

    return evaluate(table, model, **options)


def _simulate(path: Path, rows: int, seed: int) -> None:
    from eyedesk.acuity.simulation import write_simulated

    write_simulated(path, rows, seed)


def _objection(card: Card) -> str:
    from eyedesk.acuity.grader import held_out_objection

    return held_out_objection(card)


def _load(model: Model) -> "Grader":
    extras.require("fundus")
    from eyedesk.acuity.grader import Grader

    return Grader(model)


def _unzip(upload: Path) -> dict[str, Any]:
    """Unzip an upload beside itself, and return the arguments that train on the one table in it."""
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
    # The cache is beside the photographs, so that what derives from them is deleted with them.
    return {"table": tables[0], "confined": True, "cache": upload.with_name("cache")}


JOB = Job(
    name="acuity",
    title="Fundus photographs",
    about="Learns from a ZIP file that holds photographs and one table of their labels. "
    "For more photographs than fit in an upload, run eyedesk acuity train on the server.",
    train=_train,
    evaluate=_evaluate,
    template=lambda: TEMPLATE,
    objection=_objection,
    load=_load,
    simulate=_simulate,
    options=(
        Field("target", "Column to predict", required=False, hint="Leave empty for acuity."),
        Field("levels", "Its levels", required=False, hint="Such as 0,1,2,3,4. Leave empty for acuity's."),
    ),
    upload_suffixes=(".zip",),
    unpack_upload=_unzip,
    extra="fundus",
)

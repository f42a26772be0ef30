"""The retreatment job: the risk that an eye will need a second laser treatment."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from eyedesk.models.folder import Model
from eyedesk.models.job import Job, Trained
from eyedesk.retreatment.columns import TEMPLATE
from eyedesk.retreatment.predictor import Predictor, held_out_objection

if TYPE_CHECKING:
    from eyedesk.models.report import Report


def _train(table: Path | str, **options: Any) -> Trained:
    from eyedesk.retreatment.training import train

    return train(table, **options)


def _evaluate(table: Path | str, model: Model, **options: Any) -> "Report":
    from eyedesk.retreatment.training import evaluate_model

    return evaluate_model(table, model, **options)


def _simulate(path: Path, rows: int, seed: int) -> None:
    from eyedesk.retreatment.simulation import write_simulated

    write_simulated(path, rows, seed)


JOB = Job(
    name="retreatment",
    title="Retreatment",
    about="Learns from a table of eyes that had laser surgery, and whether each was retreated.",
    train=_train,
    evaluate=_evaluate,
    template=lambda: TEMPLATE,
    objection=held_out_objection,
    load=Predictor,
    simulate=_simulate,
)

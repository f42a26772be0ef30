"""The triage job: how urgently a patient must be seen. Its `train` and `evaluate` need a `harness`."""

from typing import TYPE_CHECKING, Any

from eyedesk.answers.jobs import Labelled, template
from eyedesk.knowledge import LEVELS, Knowledge
from eyedesk.models.folder import Model
from eyedesk.models.job import Job, Trained
from eyedesk.tabular.fields import Field
from eyedesk.triage.model import held_out_objection

if TYPE_CHECKING:
    from eyedesk.models.report import Report


def _train(table: Labelled | None, **options: Any) -> Trained:
    from eyedesk.triage.training import train

    return train(table, **options)


def _evaluate(table: Labelled, model: Model, **options: Any) -> "Report":
    from eyedesk.triage.report import evaluate

    return evaluate(table, model, **options)


def _template(knowledge: Knowledge) -> list[Field]:
    return template(
        knowledge,
        Field("urgency", "The level that the patient needed", choices=dict.fromkeys(LEVELS[::-1], ())),
    )


JOB: Job[None] = Job(
    name="triage",
    title="Triage",
    about="Learns from this clinic's closed visits, or from a table, and from simulated patients. "
    "That takes some minutes. "
    "It can be activated only if it misses no more emergencies than the model in use.",
    train=_train,
    evaluate=_evaluate,
    template=_template,
    objection=held_out_objection,
    extra="train",
)

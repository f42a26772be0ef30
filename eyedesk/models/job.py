"""What every job offers, so that one command, one page and one gate can serve them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from eyedesk.models.folder import Card, Model
from eyedesk.tabular.fields import Field

if TYPE_CHECKING:
    from eyedesk.models.report import Report

Tool = TypeVar("Tool")
TABLES = (".csv", ".xlsx", ".xlsm", ".tsv", ".txt")
# Told the stage, the steps done, and the most steps that the stage can take.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, most: int) -> None:
    """Ignore a report of progress."""
    pass


@dataclass(frozen=True)
class Trained:
    """`report` scores the model on held-out patients. `objection` says why it must not be used, if so."""

    model: Model
    report: "Report"
    objection: str = ""

    def __post_init__(self) -> None:
        # On the card, the objection follows the model wherever that is copied.
        if self.objection:
            card = self.model.card.model_copy(update={"objection": self.objection})
            object.__setattr__(self, "model", Model(card, self.model.files))


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Tool]):
    """One thing that can be learnt from a table. Its functions import their libraries only when called."""

    name: str
    title: str
    about: str
    # train(table, *, seed, progress, **options) fits a model, and scores it on held-out patients.
    train: Callable[..., Trained]
    # evaluate(table, model, *, progress, **options) scores a saved model, fit for use or not.
    evaluate: Callable[..., "Report"]
    # template() lists the table's columns.
    template: Callable[..., Sequence[Field]]
    # Says why a model failed its held-out test, or nothing if it passed.
    objection: Callable[[Card], str]
    # Makes the tool that answers with a model. None where the model is one part of an assessment.
    load: Callable[[Model], Tool] | None = None
    # simulate(path, rows, seed) writes a table of simulated rows.
    simulate: Callable[[Path, int, int], None] | None = None
    # The options of `train` that a page offers.
    options: tuple[Field, ...] = ()
    # The endings of the files that a page takes, and the arguments of `train` for such a file.
    upload_suffixes: tuple[str, ...] = TABLES
    unpack_upload: Callable[[Path], dict[str, Any]] = lambda upload: {"table": upload}
    # The extra that `train` needs installed.
    extra: str = ""

    @property
    def is_tool(self) -> bool:
        """Whether its model answers by itself."""
        return self.load is not None

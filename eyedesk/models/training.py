"""What every job's training is told, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eyedesk.models.folder import Model

if TYPE_CHECKING:
    from eyedesk.models.report import Report

# Told the stage, the steps done, and the most steps that the stage can take.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, most: int) -> None:
    pass


@dataclass(frozen=True)
class Trained:
    """`report` scores the model on held-out patients. `objection` says why it must not be used, if so."""

    model: Model
    report: "Report"
    objection: str = ""

    @property
    def to_save(self) -> Model:
        """The model with any objection on its card, which then follows it wherever it is copied."""
        card = self.model.card.model_copy(update={"objection": self.objection or None})
        return Model(card, self.model.files)

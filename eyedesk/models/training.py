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

    def __post_init__(self) -> None:
        # On the card, the objection follows the model wherever that is copied.
        if self.objection:
            card = self.model.card.model_copy(update={"objection": self.objection})
            object.__setattr__(self, "model", Model(card, self.model.files))

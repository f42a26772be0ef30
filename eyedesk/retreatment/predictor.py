"""One planned operation in; its risk, the votes, the nearest prototypes and the other settings out."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eyedesk.disclaimer import DISCLAIMER
from eyedesk.models.folder import Model, load_model, unpack_arrays
from eyedesk.retreatment.columns import FACTORS, SETTINGS, Eyes, pick, read_plan
from eyedesk.retreatment.contraindications import of_technique, screen_all
from eyedesk.retreatment.risk_model import Learnt
from eyedesk.retreatment.training_range import beyond, offered

if TYPE_CHECKING:
    import pandas

JOB = "retreatment"
WEIGHTS = "vote.npz"
NO_BETTER_THAN_CHANCE = "This model did no better than chance on held-out patients, so it gives no risks."
ASSOCIATION = (
    "These are associations in past operations, not causes: changing a setting may not change the outcome."
)
SIMULATED_WARNING = "This model learnt from simulated eyes. Its risks say nothing about a real patient."


@dataclass(frozen=True)
class Alternative:
    """The risk with one setting changed, or none for a technique that is contraindicated."""

    value: float | str
    risk: float | None
    planned: bool


@dataclass(frozen=True)
class Risk:
    """`probability` and `usual`, the rate in training, are fractions. `flagged` is the vote's verdict."""

    probability: float
    usual: float
    flagged: bool
    votes: int
    voters: int
    nearest_retreated: dict[str, float | str]
    nearest_not_retreated: dict[str, float | str]
    alternatives: dict[str, list[Alternative]]
    alternatives_note: str = ASSOCIATION


@dataclass(frozen=True)
class Outlook:
    """Where there is no `risk`, `withheld` says why: by the field at fault, or under "model"."""

    risk: Risk | None
    withheld: dict[str, str]
    contraindications: tuple[str, ...]
    not_checked: tuple[str, ...]
    model: str
    simulated: bool
    disclaimer: str


class Predictor:
    def __init__(self, model: Model) -> None:
        self.card, self.name = model.card, model.name
        self.learnt = Learnt.from_arrays(unpack_arrays(model.files[WEIGHTS]))
        self.simulated = bool(self.card.origin.simulated_rows)
        self.beats_chance: bool = self.card.settings["beats_chance"]
        self.voters = len(self.learnt.vote.seated.weights)
        self.disclaimer = f"{SIMULATED_WARNING} {DISCLAIMER}" if self.simulated else DISCLAIMER

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        return cls(load_model(folder, JOB))

    def predict(self, record: Mapping[str, Any]) -> Outlook:
        """Raises `FieldError` for a value that is missing or implausible, and for an unknown name."""
        return self.predict_eye(read_plan(record))

    def predict_table(self, table: Any) -> "pandas.DataFrame":
        """Give the rows of `eyedesk retreatment predict` for a pandas data frame, under its index."""
        from eyedesk.retreatment.batch import predict_frame

        return predict_frame(self, table)

    def predict_eye(self, eye: Eyes) -> Outlook:
        withheld = {name: problem for _, name, problem in beyond(self.card.inputs, eye)}
        if not self.beats_chance:
            withheld = {"model": NO_BETTER_THAN_CHANCE}
        screening = screen_all(eye)[0]
        return Outlook(
            risk=None if withheld else self._risk(eye),
            withheld=withheld,
            contraindications=screening.contraindications,
            not_checked=screening.not_checked,
            model=self.name,
            simulated=self.simulated,
            disclaimer=self.disclaimer,
        )

    def _risk(self, eye: Eyes) -> Risk:
        changes = [(each.name, value) for each in SETTINGS for value in self._values(each.name, eye)]
        # The plan itself comes last, so that one pass scores everything.
        plans = pick(eye, np.zeros(len(changes) + 1, dtype=int))
        for at, (name, value) in enumerate(changes):
            plans[name][at] = value
        verdicts, votes = self.learnt.by_vote(plans)
        risks = rounded(verdicts.risks)
        unseen = {at for at, _, _ in beyond(self.card.inputs, plans)}
        barred = np.any(list(of_technique(plans).values()), axis=0)
        alternatives: dict[str, list[Alternative]] = {each.name: [] for each in SETTINGS}
        for at, (name, value) in enumerate(changes):
            planned = bool(value == eye[name][0])
            risk = None if name == "technique" and barred[at] else risks[-1 if planned else at]
            if at not in unseen:
                alternatives[name].append(Alternative(value, risk, planned))
        not_retreated, retreated = map(_as_measured, self.learnt.nearest(eye))
        return Risk(
            probability=risks[-1],
            usual=round(self.learnt.rate, 4),
            flagged=bool(verdicts.flagged[-1]),
            votes=int(votes[-1]),
            voters=self.voters,
            nearest_retreated=retreated,
            nearest_not_retreated=not_retreated,
            alternatives=alternatives,
        )

    def _values(self, name: str, eye: Eyes) -> list[Any]:
        choices = [seen.value for seen in self.card.inputs if seen.name == name and seen.value]
        return choices or offered(name, self.card.settings["usual_values"], eye)


def rounded(risks: Any) -> list[float]:
    """To four places, and never to a certainty."""
    return np.clip(risks.round(4), 0.0001, 0.9999).tolist()


def _as_measured(prototype: dict[str, float | str]) -> dict[str, float | str]:
    """In the form's order, and no finer than anyone measures."""
    places = {"age": 0, "axis": 0, "corneal_thickness": 0, "humidity": 0, "temperature": 1}
    values = ((each.name, prototype[each.name]) for each in FACTORS)
    return {
        name: value if isinstance(value, str) else round(float(f"{value:.4g}"), places.get(name, 6))
        for name, value in values
    }

"""Holds a fitted model: the LVQ vote, its members' calibration, and logistic regression as a baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.models.logistic import sigmoid
from eyedesk.models.lvq.scaling import Floats, from_bits, to_bits
from eyedesk.models.lvq.vote import Vote
from eyedesk.retreatment import encoding
from eyedesk.retreatment.columns import Eyes

BITS = 12


@dataclass(frozen=True)
class Predictions:
    """Holds each eye's risk and whether it is flagged. The eyes are on the last axis."""

    risks: Floats
    flagged: NDArray[np.bool_]


@dataclass(frozen=True)
class RiskModel:
    """Holds all that training fits.

    Class 1 is retreatment.

    `bounds` are the bit encoder's, and are empty without one. `member_curves` turn each member's margin
    into log odds, by a slope and a shift. `logistic` is the baseline's coefficients, then its intercept.
    """

    vote: Vote
    bounds: Floats
    member_curves: Floats
    logistic: Floats

    @property
    def rate(self) -> float:
        """Give the share of the training eyes that were retreated."""
        return float(self.vote.rates[1])

    def rows(self, eyes: Eyes) -> Floats:
        """Encode eyes as the vote's inputs: as bits under the paper's preset, and otherwise as features."""
        if len(self.bounds):
            return to_bits(encoding.numbers(eyes), self.bounds[0], self.bounds[1], BITS)
        return encoding.features(eyes)

    def predict_vote(self, eyes: Eyes) -> tuple[Predictions, NDArray[np.intp]]:
        """Predict by the whole vote, and count the networks that vote for retreatment."""
        tally = self.vote.active.tally(self.rows(eyes))
        return Predictions(tally.probabilities[:, 1], tally.winners == 1), tally.votes[:, 1]

    def predict_members(self, eyes: Eyes) -> Predictions:
        """Predict by each network alone."""
        margins = self.vote.margins(self.rows(eyes))[:, 1]
        return Predictions(
            sigmoid(self.member_curves[:, :1] * margins + self.member_curves[:, 1:]), margins > 0
        )

    def predict_logistic(self, eyes: Eyes) -> Predictions:
        """Predict by logistic regression, flagging a risk that reaches the rate in training."""
        risks = sigmoid(encoding.features(eyes) @ self.logistic[:-1] + self.logistic[-1])
        return Predictions(risks, risks >= self.rate)

    def nearest(self, eye: Eyes) -> list[dict[str, float | str]]:
        """Find the nearest prototype of each class, in clinical units, by the vote's mean relevances."""
        prototypes, scaled, classes, relevances = self._prototypes
        distances = (scaled - self.vote.scaled(self.rows(eye))) ** 2 @ relevances
        rows = prototypes[[np.where(classes == label, distances, np.inf).argmin() for label in (0, 1)]]
        if len(self.bounds):
            return list(map(encoding.from_numbers, from_bits(rows, self.bounds[0], self.bounds[1], BITS)))
        return list(map(encoding.from_features, rows))

    @cached_property
    def _prototypes(self) -> tuple[Floats, Floats, NDArray[np.intp], Floats]:
        prototypes, classes, _ = self.vote.active.prototypes()
        return prototypes, self.vote.scaled(prototypes), classes, self.vote.relevances()

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Give the model as named arrays, for its folder."""
        own = {"bounds": self.bounds, "member_curves": self.member_curves, "logistic": self.logistic}
        return self.vote.arrays() | own

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Rebuild a model from what `arrays` gave."""
        vote = Vote.from_arrays({name: array for name, array in arrays.items() if "." in name})
        return cls(vote, arrays["bounds"], arrays["member_curves"], arrays["logistic"])

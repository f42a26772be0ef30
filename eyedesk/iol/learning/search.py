"""Which of the thesis's 22 models to train, and how widely to search for each one's settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from eyedesk.errors import InputError

_ACTIVATIONS = ("radbas", "tansig", "logsig", "purelin")
NETWORKS = (
    *(f"FF{layers}_{activation}" for layers in (1, 2) for activation in _ACTIVATIONS),
    "FF3_radbas",
    *(f"CS{layers}_{activation}" for layers in (1, 2) for activation in _ACTIVATIONS),
)
OTHERS = {
    "SVM": "support vector machine",
    "BRDT": "regression tree",
    "GPR": "Gaussian process",
    "BRTE": "boosted or bagged trees",
    "SR": "stepwise regression",
}
MODELS = (*NETWORKS, *OTHERS)
MOST_NEURONS = 100
TRIALS = 30

# By the number of hidden layers. The thesis's one-layer networks had 5 to 13 neurons.
_USUAL_NEURONS = {1: tuple(range(1, 16)), 2: (2, 5, 8), 3: (2, 4, 6)}


@dataclass(frozen=True)
class Search:
    """`neurons` are the sizes to try in every hidden layer; none means a small grid."""

    models: Sequence[str] = MODELS
    neurons: Sequence[int] = ()
    trials: int = TRIALS

    def __post_init__(self) -> None:
        if unknown := [name for name in self.models if name not in MODELS]:
            raise InputError(f"there is no model '{unknown[0][:40]}'; choose among {', '.join(MODELS)}")
        if not all(1 <= size <= MOST_NEURONS for size in self.neurons):
            raise InputError(f"a layer has from 1 to {MOST_NEURONS} neurons")

    @classmethod
    def read(cls, models: str = "", neurons: str = "", trials: int = TRIALS) -> "Search":
        """From lists as they are typed: `FF1_radbas,SVM`, and `2,5,10-20`."""
        known = {name.casefold(): name for name in MODELS}
        names = [known.get(name.casefold(), name) for name in re.findall(r"[^,\s]+", models)]
        sizes = set[int]()
        for part in re.findall(r"[^,\s]+", neurons):
            if not (ends := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)):
                raise InputError(f"'{part[:40]}' is not a number of neurons, or a range such as 1-100")
            low, high = sorted((int(ends[1]), int(ends[2] or ends[1])))
            sizes.update(range(low, high + 1))
        return cls(tuple(dict.fromkeys(names)) or MODELS, sorted(sizes), trials)

    def layers(self, network: str) -> tuple[Sequence[int], ...]:
        depth = int(network[2])
        return (self.neurons or _USUAL_NEURONS[depth],) * depth

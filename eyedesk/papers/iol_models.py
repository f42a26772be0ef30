"""Trains the lens thesis's 22 models to predict the ideal power, on all cores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from eyedesk.errors import InputError
from eyedesk.iol.learning.eyes import Eyes, Floats, matrix
from eyedesk.iol.learning.fitting import TrainingSet
from eyedesk.iol.learning.served import expected_refraction
from eyedesk.models.job import Progress
from eyedesk.models.levenberg_marquardt import LevenbergMarquardtRegressor
from eyedesk.models.levenberg_marquardt.network import Scaling
from eyedesk.papers.stepwise import StepwiseRegressor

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
TUNED = ("SVM", "BRDT", "GPR", "BRTE")  # by Optuna
MOST_NEURONS = 100
TRIALS = 30

# By the number of hidden layers. The thesis's one-layer networks had 5 to 13 neurons.
_USUAL_NEURONS = {1: tuple(range(1, 16)), 2: (2, 5, 8), 3: (2, 4, 6)}

_SYMBOLS = {"k": "K", "acd": "ACD", "al": "AL", "age": "Age", "preop_refraction": "Rxpre"}


@dataclass(frozen=True)
class Search:
    """Says which models to train, and how widely to search for their settings.

    `neurons` are the sizes to try in every hidden layer; none means a small grid.
    """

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
        """Read a search from lists as they are typed: `FF1_radbas,SVM`, and `2,5,10-20`."""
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
        """Give the sizes to try in each of a network's hidden layers."""
        depth = int(network[2])
        return (self.neurons or _USUAL_NEURONS[depth],) * depth


@dataclass(frozen=True)
class ThesisModel:
    """Holds one trained model's results.

    `errors` are equation 9 for the held-out eyes. A network has each member's `performance` too.
    """

    errors: Floats
    settings: dict[str, Any]
    performance: dict[str, Floats] = field(default_factory=dict)
    topology_scores: dict[tuple[int, ...], float] = field(default_factory=dict)


def train_models(
    training: TrainingSet, held_out: Eyes, search: Search, seed: int, progress: Progress, workers: int = -1
) -> dict[str, ThesisModel]:
    """Train the models of a search in parallel, and find their errors on the held-out eyes.

    Nothing is chosen by `held_out`: it is only predicted.
    """
    networks = [name for name in search.models if name in NETWORKS]
    for name in networks:
        try:
            _networks(name, search, seed).check_size(len(training.thesis_inputs), len(training.eyes["row"]))
        except ValueError as error:
            raise InputError(f"{name}: {error}. Search fewer neurons") from None
    topologies = sum(prod(map(len, search.layers(name))) for name in networks)
    stage = f"Training the thesis's models, with {topologies:,} topologies"
    progress(stage, 0, len(search.models))
    # The tuned models take longest, so they start first.
    order = sorted(search.models, key=lambda name: name in NETWORKS)
    jobs = (delayed(_train)(name, training, held_out, search, seed) for name in order)
    trained = {}
    for name, model in Parallel(workers if len(order) > 2 else 1, return_as="generator_unordered")(jobs):
        trained[name] = model
        progress(stage, len(trained), len(order))
    return {name: trained[name] for name in search.models}


def _networks(name: str, search: Search, seed: int) -> LevenbergMarquardtRegressor:
    return LevenbergMarquardtRegressor(
        hidden_layer_sizes=search.layers(name),
        activation=name.partition("_")[2],
        cascade=name.startswith("CS"),
        random_state=seed,
    )


def _train(
    name: str, training: TrainingSet, held_out: Eyes, search: Search, seed: int
) -> tuple[str, ThesisModel]:
    names, patients = training.thesis_inputs, training.eyes["patient"]
    rows, targets = matrix(training.eyes, names), training.ideal_power
    inputs, target = Scaling.of(rows), Scaling.of(targets)
    rows, targets = inputs.apply(rows), target.apply(targets)
    details: dict[str, Any] = {}
    with threadpool_limits(1):  # so that the result is the same with any number of workers
        if name in NETWORKS:
            model = _networks(name, search, seed).fit(rows, targets, patients)
            settings: dict[str, Any] = {"neurons": model.hidden_layer_sizes_}
            details["performance"] = model.errors_ | {"epoch": model.epochs_.astype(np.float64)}
            details["topology_scores"] = model.topology_scores_
        elif name == "SR":
            model = StepwiseRegressor().fit(rows, targets)
            terms = (":".join(_SYMBOLS[names[column]] for column in term) or "1" for term in model.terms_)
            settings = {"terms": " + ".join(terms)}
        else:
            from eyedesk.papers.iol_tuning import SPACES, tune  # Optuna is optional

            model, settings = tune(SPACES[name], rows, targets, patients, search.trials, seed)
        power = target.undo(model.predict(inputs.apply(matrix(held_out, names))))
    expected = expected_refraction(held_out, training.constants["srkt"], power)
    return name, ThesisModel(held_out["postop_refraction"] - expected, settings, **details)

"""Trains the thesis's models to predict the ideal power, on all cores."""

from dataclasses import dataclass, field
from math import prod
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from eyedesk.errors import InputError
from eyedesk.iol.learning.equations import expected_refraction
from eyedesk.iol.learning.eyes import Eyes, Floats, matrix
from eyedesk.iol.learning.preparation import Training
from eyedesk.iol.learning.search import NETWORKS, Search
from eyedesk.models.levenberg_marquardt import LevenbergMarquardtRegressor
from eyedesk.models.levenberg_marquardt.network import Scaling
from eyedesk.models.stepwise import StepwiseRegressor
from eyedesk.models.training import Progress

_SYMBOLS = {"k": "K", "acd": "ACD", "al": "AL", "age": "Age", "preop_refraction": "Rxpre"}


@dataclass(frozen=True)
class ThesisModel:
    """`errors` are equation 9 for the held-out eyes. A network has each member's `performance` too."""

    errors: Floats
    settings: dict[str, Any]
    performance: dict[str, Floats] = field(default_factory=dict)
    topology_scores: dict[tuple[int, ...], float] = field(default_factory=dict)


def train_models(
    training: Training, held_out: Eyes, search: Search, seed: int, progress: Progress, workers: int = -1
) -> dict[str, ThesisModel]:
    """Nothing is chosen by `held_out`: it is only predicted."""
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
    name: str, training: Training, held_out: Eyes, search: Search, seed: int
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
            from eyedesk.iol.learning.tuning import SPACES, tune  # Optuna is slow to import

            model, settings = tune(SPACES[name], rows, targets, patients, search.trials, seed)
        power = target.undo(model.predict(inputs.apply(matrix(held_out, names))))
    expected = expected_refraction(held_out, training.constants["srkt"], power)
    return name, ThesisModel(held_out["postop_refraction"] - expected, settings, **details)

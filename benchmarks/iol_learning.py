"""Learning a lens: the ensemble beside its peers at equal error, training, and all 22 models.

Each peer trains ten networks of the same topology, on one thread, and answers with their median. It is
given the fewest iterations with which its held-out error comes within `EQUAL` of ours, which no user could
know beforehand. We run at our defaults, and pay for finding when to stop. The eyes are simulated.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import least_squares
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.harness import Measurement, eyedesk, take_turns
from eyedesk.iol.learning.criteria import read_cohort
from eyedesk.iol.learning.eyes import THESIS_INPUTS, Floats, matrix
from eyedesk.iol.learning.fitting import TrainingSet
from eyedesk.iol.learning.served import LearnedLens
from eyedesk.iol.simulation import write_simulated
from eyedesk.iol.training import train
from eyedesk.models import LevenbergMarquardtRegressor
from eyedesk.models.levenberg_marquardt.network import Network, Scaling

THESIS_TRAINING_EYES, THESIS_EYES = 1539, 2194
ROWS_FOR_EACH_EYE_KEPT = 1.062
NEURONS, NETWORKS, HELD_OUT = 6, 10, 10_000
EQUAL = 1.002  # of the root mean squared error, which is nearly all noise: a straight line reaches 1.06
BUDGETS = (3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 125, 150, 200, 300, 500, 1000)

Predict = Callable[[Floats], Floats]


def ours(rows: Floats, targets: Floats) -> Predict:
    model = LevenbergMarquardtRegressor(hidden_layer_sizes=(NEURONS,), activation="tansig", random_state=0)
    return model.fit(rows, targets).predict


def lbfgs(rows: Floats, targets: Floats, iterations: int) -> Predict:
    """On standardised values, which halve its iterations."""
    inputs, target = (Scaling(values.mean(axis=0), values.std(axis=0)) for values in (rows, targets))
    rows, targets = inputs.apply(rows), target.apply(targets)
    settings = {"activation": "tanh", "solver": "lbfgs", "max_iter": iterations, "tol": 1e-8}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        networks = [
            MLPRegressor(hidden_layer_sizes=(NEURONS,), random_state=seed, **settings).fit(rows, targets)
            for seed in range(NETWORKS)
        ]
    return lambda new: target.undo(np.median([each.predict(inputs.apply(new)) for each in networks], axis=0))


def minpack(rows: Floats, targets: Floats, iterations: int) -> Predict:
    """With our own forward pass, analytic Jacobian and start, so that only the solver differs."""
    network, random = Network(rows.shape[1], (NEURONS,), "tansig", False), np.random.default_rng(0)
    state, slopes, nets = network.state(rows), np.empty((network.size, len(rows))), {}

    def forward(weights: Floats) -> list[Floats]:
        if (key := weights.tobytes()) not in nets:
            nets.clear()
            nets[key] = network.forward(weights, state)
        return nets[key]

    def jacobian(weights: Floats) -> Floats:
        return network.jacobian(state, network.sensitivities(weights, state, forward(weights)), slopes).T

    def errors(weights: Floats) -> Floats:
        return forward(weights)[-1] - targets

    solve = partial(least_squares, errors, jac=jacobian, method="lm", x_scale="jac", max_nfev=iterations)
    found = [solve(x0=network.initial_weights(random)).x for _ in range(NETWORKS)]
    return lambda new: np.median([network.forward(each, network.state(new))[-1] for each in found], axis=0)


PEERS = {"scikit-learn L-BFGS MLPs": lbfgs, "SciPy Levenberg-Marquardt": minpack}


def race(folder: Path, eyes: int, seed: int) -> Iterator[tuple[float, ...]]:
    """For each of `PEERS`: our seconds, its seconds, its iterations, and its error as a share of ours."""
    write_simulated(table := folder / "ensemble.csv", round(1.15 * (eyes + HELD_OUT)), seed)
    prepared = TrainingSet.of(read_cohort(table).eyes, THESIS_INPUTS)
    inputs, ideal = matrix(prepared.eyes, THESIS_INPUTS), prepared.ideal_power
    inputs, ideal = (Scaling.of(values[:eyes]).apply(values) for values in (inputs, ideal))
    learn, unseen = (inputs[:eyes], ideal[:eyes]), prepared.eyes["patient"] > prepared.eyes["patient"][eyes]

    def error(predict: Predict) -> float:
        return float(np.sqrt(np.mean((predict(inputs[unseen]) - ideal[unseen]) ** 2)))

    own = error(ours(*learn))
    for peer in PEERS.values():
        errors = {}
        with threadpool_limits(1):
            for budget in BUDGETS:
                errors[budget] = error(peer(*learn, budget)) / own
                if errors[budget] <= EQUAL:
                    break
            best = min(errors, key=errors.__getitem__)
            seconds = take_turns(partial(ours, *learn), partial(peer, *learn, best), rounds=3)
        yield *seconds, best, errors[best]


def ensemble(folder: Path, eyes: int, tables: int) -> Iterator[Measurement]:
    """The mean over several tables, since the iterations needed vary twofold."""
    means = np.mean([list(race(folder, eyes, seed)) for seed in range(tables)], axis=0).tolist()
    for name, (own, other, iterations, error) in zip(PEERS, means, strict=True):
        peer = f"ten {name}, {iterations:.0f} iterations, {error:.3f} of our error"
        yield Measurement("Ten networks", "Python", f"{eyes:,} eyes", own, peer, other)


def measurements(scale: int, data: Path | None) -> Iterator[Measurement]:
    with TemporaryDirectory() as name:
        folder, size = Path(name), f"{THESIS_EYES * scale:,} eyes"
        yield from ensemble(folder, THESIS_TRAINING_EYES * scale, tables=10 if scale == 1 else 2)

        write_simulated(table := folder / "outcomes.csv", round(THESIS_EYES * scale * ROWS_FOR_EACH_EYE_KEPT))
        command = eyedesk("iol", "train", table, "--output", folder / "model")
        in_python, cold = take_turns(partial(train, table), command, rounds=1 if scale > 1 else 3, warm=False)
        yield Measurement("Train and verify a lens model", "Python", size, in_python)
        yield Measurement("Train and verify a lens model", "command line", size, cold)

        lens, eyes = LearnedLens(train(table).model), read_cohort(table).eyes
        (seconds,) = take_turns(partial(lens.predict, eyes, eyes["implanted"]))
        yield Measurement("Predict with a lens model", "Python", size, seconds)

        if scale == 1:
            command = eyedesk("paper", "iol", table, "--output", folder / "report.html")
            (seconds,) = take_turns(command, rounds=1, warm=False)
            yield Measurement("All 22 models, with the report", "command line", size, seconds, limit=180)

"""Trains one network by Levenberg-Marquardt, with early stopping (Hagan and Menhaj, 1994)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import get_lapack_funcs

from eyedesk.models.levenberg_marquardt.network import Floats, Network

_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING = 1.0, 1e-12, 1e10
# Marquardt's tenfold fall overshoots, so that every other step is refused.
_RISE, _FALL = 8, 2
_BLOCK_BYTES = 2**19  # of the Jacobian at a time, so that it is still in the cache when it is squared
_FEWEST_BLOCK_CASES = 256

# Given the damping, the change of weights; None if the damped matrix is singular to working precision.
Step = Callable[[float], Floats | None]


class Descent(NamedTuple):
    """Holds the weights at the lowest validation error, and the epoch that reached them."""

    weights: Floats
    epoch: int


def descend(
    network: Network,
    weights: Floats,
    rows: Floats,
    targets: Floats,
    training: int,
    *,
    patience: int,
    tol: float,
    max_epochs: int,
) -> Descent:
    """Train on the first `training` rows, and stop early by the error on the rest or, with none, on those."""
    state = network.state(rows)
    validating = slice(training if training < len(rows) else 0, None)
    linearise = _by_weights if network.size <= training else _by_cases

    def evaluate(weights: Floats) -> tuple[list[Floats], Floats, float]:
        nets = network.forward(weights, state)
        errors = targets - nets[-1]
        return nets, errors, float(errors[:training] @ errors[:training])

    nets, errors, loss = evaluate(weights)
    best, lowest, damping = Descent(weights, 0), np.inf, _FIRST_DAMPING
    to_beat, improved = np.inf, 0
    for epoch in range(1, max_epochs + 1):
        training_state = state[:, :training]
        step = linearise(
            network, training_state, network.sensitivities(weights, training_state, nets), errors[:training]
        )
        while True:
            if (change := step(damping)) is not None:
                nets, trial_errors, trial_loss = evaluate(trial := weights + change)
                if trial_loss < loss:
                    break
            damping *= _RISE
            if damping > _MOST_DAMPING:
                return best
        weights, errors, loss = trial, trial_errors, trial_loss
        damping = max(damping / _FALL, _LEAST_DAMPING)
        if (validation := float(errors[validating] @ errors[validating])) < lowest:
            best, lowest = Descent(weights, epoch), validation
        if validation < to_beat:
            to_beat, improved = validation * (1 - tol), epoch
        elif epoch - improved >= patience:
            break
    return best


def _by_weights(network: Network, state: Floats, sensitivities: Sequence[Floats], errors: Floats) -> Step:
    """Solves (J'J + damping) change = J'errors, an equation for each weight."""
    width = max(_BLOCK_BYTES // (network.size * state.itemsize), _FEWEST_BLOCK_CASES)
    # With the errors as one more row, the same product gives the right-hand side.
    square = np.zeros((network.size + 1,) * 2, dtype=state.dtype)
    for start in range(0, len(errors), width):
        cases = slice(start, start + width)
        block = np.empty((len(square), len(errors[cases])), dtype=state.dtype)
        network.jacobian(state[:, cases], [layer[:, cases] for layer in sensitivities], block)
        block[-1] = errors[cases]
        square += block @ block.T  # NumPy sees the symmetry, and calls syrk
    return _damped(square[:-1, :-1], square[-1, :-1])


def _by_cases(network: Network, state: Floats, sensitivities: Sequence[Floats], errors: Floats) -> Step:
    """The same step as J'(JJ' + damping)^-1 errors, with an equation for each case.

    A layer's part of JJ' is the elementwise product of two small factors' squares, so J is never formed.
    """
    pairs = [(own, state[layer.reads]) for layer, own in zip(network.layers, sensitivities, strict=True)]
    square = np.zeros((len(errors),) * 2, dtype=state.dtype)
    for sensitivity, read in pairs:
        part = sensitivity.T @ sensitivity
        part *= read.T @ read
        square += part
    solve = _damped(square, errors)

    def step(damping: float) -> Floats | None:
        if (shares := solve(damping)) is None:
            return None
        return np.concatenate([((sensitivity * shares) @ read.T).ravel() for sensitivity, read in pairs])

    return step


def _damped(square: Floats, right: Floats) -> Step:
    """By Cholesky's method, without the checks of `scipy.linalg.solve`, which would cost more than it."""
    posv = get_lapack_funcs("posv", dtype=square.dtype)

    def solve(damping: float) -> Floats | None:
        matrix = square.copy()
        matrix.ravel()[:: len(matrix) + 1] += damping
        _, solution, failed = posv(matrix.T, right, lower=1, overwrite_a=1)
        return None if failed else solution

    return solve

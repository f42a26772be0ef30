"""Levenberg-Marquardt for one network, with early stopping (Hagan and Menhaj, 1994)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from eyedesk.models.levenberg_marquardt.network import Floats, Network

_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING, _DAMPING_FACTOR = 1e-3, 1e-12, 1e10, 10
_BLOCK_BYTES = 2**19  # of the Jacobian at a time, so that it is still in the cache when it is squared
_FEWEST_BLOCK_CASES = 256

# Given the damping, the change of weights; None if the damped matrix is singular to working precision.
Step = Callable[[float], Floats | None]


class Descent(NamedTuple):
    """The weights at the lowest validation error, and the epoch that reached them."""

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
    max_epochs: int,
) -> Descent:
    """Learn from the first `training` rows, and watch the rest. With no others, watch the training error."""
    state = network.state(rows)
    watched = slice(training if training < len(rows) else 0, None)
    linearise = _by_weights if network.size <= training else _by_cases

    def evaluate(weights: Floats) -> tuple[list[Floats], Floats, float]:
        nets = network.forward(weights, state)
        errors = targets - nets[-1]
        return nets, errors, float(errors[:training] @ errors[:training])

    nets, errors, loss = evaluate(weights)
    best, lowest, damping = Descent(weights, 0), np.inf, _FIRST_DAMPING
    for epoch in range(1, max_epochs + 1):
        learnt = state[:, :training]
        step = linearise(network, learnt, network.sensitivities(weights, learnt, nets), errors[:training])
        while True:
            if (change := step(damping)) is not None:
                nets, trial_errors, trial_loss = evaluate(trial := weights + change)
                if trial_loss < loss:
                    break
            damping *= _DAMPING_FACTOR
            if damping > _MOST_DAMPING:
                return best
        weights, errors, loss = trial, trial_errors, trial_loss
        damping = max(damping / _DAMPING_FACTOR, _LEAST_DAMPING)
        if (validation := float(errors[watched] @ errors[watched])) < lowest:
            best, lowest = Descent(weights, epoch), validation
        elif epoch - best.epoch >= patience:
            break
    return best


def _by_weights(network: Network, state: Floats, sensitivities: Sequence[Floats], errors: Floats) -> Step:
    """Solves (J'J + damping) change = J'errors, an equation for each weight."""
    syrk = get_blas_funcs("syrk", dtype=state.dtype)
    width = max(_BLOCK_BYTES // (network.size * state.itemsize), _FEWEST_BLOCK_CASES)
    # With the errors as one more row, the same product gives the right-hand side.
    square = np.zeros((network.size + 1,) * 2, dtype=state.dtype, order="F")
    for start in range(0, len(errors), width):
        cases = slice(start, start + width)
        block = np.empty((len(square), len(errors[cases])), dtype=state.dtype)
        network.jacobian(state[:, cases], [layer[:, cases] for layer in sensitivities], block)
        block[-1] = errors[cases]
        square = syrk(1.0, block.T, beta=1.0, c=square, trans=1, lower=1, overwrite_c=1)
    return _damped(square[:-1, :-1], square[-1, :-1])


def _by_cases(network: Network, state: Floats, sensitivities: Sequence[Floats], errors: Floats) -> Step:
    """The same step as J'(JJ' + damping)^-1 errors, with an equation for each case.

    A layer's part of JJ' is the elementwise product of two small factors' squares, so J is never formed.
    """
    syrk = get_blas_funcs("syrk", dtype=state.dtype)
    pairs = [(own, state[layer.reads]) for layer, own in zip(network.layers, sensitivities, strict=True)]
    square = np.zeros((len(errors),) * 2, dtype=state.dtype, order="F")
    for sensitivity, read in pairs:
        part = syrk(1.0, sensitivity.T, lower=1)
        part *= syrk(1.0, read.T, lower=1)
        square += part
    solve = _damped(square, errors)

    def step(damping: float) -> Floats | None:
        if (shares := solve(damping)) is None:
            return None
        return np.concatenate([((sensitivity * shares) @ read.T).ravel() for sensitivity, read in pairs])

    return step


def _damped(lower: Floats, right: Floats) -> Step:
    posv = get_lapack_funcs("posv", dtype=lower.dtype)

    def solve(damping: float) -> Floats | None:
        matrix = lower.copy(order="F")
        matrix.ravel(order="F")[:: len(matrix) + 1] += damping
        _, solution, failed = posv(matrix, right, lower=1, overwrite_a=1)
        return None if failed else solution

    return solve

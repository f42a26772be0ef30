"""Feed-forward and cascade-forward networks with one linear output, and their derivatives.

A network's `state` has a row for each unit and a column for each case. Biases are weights on a unit that
is always one, and a layer reads a run of neighbouring units, so one product serves either architecture.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

_BLOCK_ROWS = 4096  # predicted at a time, to stay in the processor's cache


class Activation(NamedTuple):
    """Describes an activation function.

    `slope` is given the net input and the value. The function responds within `reach` of zero.
    """

    value: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats | float]
    reach: float


ACTIVATIONS = {
    # The cap keeps a far-off unit out of the subnormal numbers, on which arithmetic is very slow.
    "radbas": Activation(lambda net: np.exp(-np.minimum(net * net, 16)), lambda net, out: -2 * net * out, 2),
    "tansig": Activation(np.tanh, lambda net, out: 1 - out * out, 2),
    "logsig": Activation(lambda net: 0.5 + 0.5 * np.tanh(0.5 * net), lambda net, out: out - out * out, 4),
    "purelin": Activation(lambda net: net, lambda net, out: 1.0, 1),
}


class Layer(NamedTuple):
    """Locates the units that a layer reads and writes, and its place among the network's weights."""

    reads: slice
    writes: slice
    weights: slice
    shape: tuple[int, int]

    def matrix(self, weights: Floats) -> Floats:
        """View this layer's part of the weights as a matrix, with a row for each unit."""
        return weights[self.weights].reshape(self.shape)


class Network:
    """Describes a network's topology. Its weights are kept apart, as one vector."""

    def __init__(self, inputs: int, hidden: Sequence[int], activation: str, cascade: bool) -> None:
        self.inputs, self.hidden, self.activation, self.cascade = inputs, tuple(hidden), activation, cascade
        self.layers: list[Layer] = []
        first, end, self.size = 0, 1 + inputs, 0
        for units in (*hidden, 1):
            start = end if cascade else end + 1  # leaves a row of ones for the next layer
            weights = slice(self.size, self.size + units * (end - first))
            shape = (units, end - first)
            self.layers.append(Layer(slice(first, end), slice(start, start + units), weights, shape))
            first, end, self.size = 0 if cascade else end, start + units, weights.stop
        self.units = end

    def initial_weights(self, random: np.random.Generator) -> Floats:
        """Draw weights that give each hidden unit its own slice of the inputs' range (Nguyen-Widrow)."""
        weights = random.uniform(-1, 1, self.size)
        for layer in self.layers[:-1]:
            matrix, (units, reads) = layer.matrix(weights), layer.shape
            length = 0.7 * units ** (1 / (reads - 1)) * ACTIVATIONS[self.activation].reach
            matrix[:, 1:] *= length / np.linalg.norm(matrix[:, 1:], axis=1, keepdims=True)
            matrix[:, 0] = length * np.linspace(-1, 1, units) * np.sign(matrix[:, 1]) * (units > 1)
        return weights

    def state(self, rows: Floats) -> Floats:
        """Make a state that holds `rows` in its input units, for `forward` to fill in."""
        state = np.ones((self.units, len(rows)), dtype=rows.dtype)
        state[1 : 1 + self.inputs] = rows.T
        return state

    def forward(self, weights: Floats, state: Floats) -> list[Floats]:
        """Fill in `state`, and return each layer's net input. The last is the output."""
        nets = []
        for layer in self.layers[:-1]:
            nets.append(layer.matrix(weights) @ state[layer.reads])
            state[layer.writes] = ACTIVATIONS[self.activation].value(nets[-1])
        output = self.layers[-1]
        return [*nets, weights[output.weights] @ state[output.reads]]

    def sensitivities(self, weights: Floats, state: Floats, nets: Sequence[Floats]) -> list[Floats]:
        """Give for each layer the output's derivative by its net inputs, for the cases that `state` holds."""
        cases = state.shape[1]
        found = [np.ones((1, cases), dtype=state.dtype)]
        for place in reversed(range(len(self.hidden))):
            own = self.layers[place].writes
            # Every later layer reads this one in a cascade; otherwise only the next does.
            readers = zip(self.layers[place + 1 : None if self.cascade else place + 2], found, strict=False)
            pull: Any = None
            for reader, sensitivity in readers:
                links = reader.matrix(weights).T[own.start - reader.reads.start :][: own.stop - own.start]
                part = links if reader is self.layers[-1] else links @ sensitivity
                pull = part if pull is None else pull + part
            slope = ACTIVATIONS[self.activation].slope(nets[place][:, :cases], state[own])
            found.insert(0, pull * slope * found[-1] if isinstance(slope, float) else pull * slope)
        return found

    def jacobian(self, state: Floats, sensitivities: Sequence[Floats], out: Floats) -> Floats:
        """Write to `out` the output's derivative by each weight (rows) for each case (columns)."""
        for layer, sensitivity in zip(self.layers, sensitivities, strict=True):
            block = out[layer.weights].reshape(*layer.shape, -1)
            np.multiply(sensitivity[:, None], state[layer.reads], out=block)
        return out


class Scaling(NamedTuple):
    """Maps each column's lowest and highest values to -1 and 1, and a constant column to 0."""

    middle: Floats
    half: Floats

    @classmethod
    def of(cls, values: Floats) -> "Scaling":
        """Fit the scaling to the range of `values`."""
        low, high = values.min(axis=0), values.max(axis=0)
        return cls((low + high) / 2, np.where(high > low, (high - low) / 2, 1.0))

    def apply(self, values: Floats) -> Floats:
        """Scale values from their own units."""
        return (values - self.middle) / self.half

    def undo(self, scaled: Floats) -> Floats:
        """Turn scaled values back into their own units."""
        return scaled * self.half + self.middle


@dataclass(frozen=True)
class Ensemble:
    """Holds trained networks of one topology, a row of `weights` each."""

    network: Network
    weights: Floats
    inputs: Scaling
    target: Scaling

    def predict(self, rows: Floats) -> Floats:
        """Give the median of the networks' outputs for each row, in the target's units."""
        medians = np.empty(len(rows))
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            state = self.network.state(self.inputs.apply(rows[block]))
            outputs = [self.network.forward(weights, state)[-1] for weights in self.weights]
            medians[block] = np.median(outputs, axis=0)
        return self.target.undo(medians)

"""Simulated tables and models, made once."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from eyedesk.retreatment import train
from eyedesk.retreatment.simulation import simulate, write_eyes

EXAMPLES = Path(__file__).parents[2] / "examples"
PLAN = {
    "age": 34,
    "axis": 170,
    "corneal_thickness": 540,
    "k_horizontal": 43,
    "k_vertical": 43.75,
    "technique": "lasik",
    "ablation": "wavefront_optimized",
    "temperature": 21,
    "humidity": 44,
    "min_intensity": 76,
    "max_intensity": 80,
    "min_voltage": 69,
    "max_voltage": 73,
}
TYPED = {name: str(value) for name, value in PLAN.items()}


def shuffled(rows, seed):
    eyes = simulate(rows, seed)
    return eyes | {"retreated": np.random.default_rng(seed).permutation(eyes["retreated"])}


@cache
def useful():
    return train(EXAMPLES / "retreatment.csv")


@cache
def useless():
    with TemporaryDirectory() as folder:
        write_eyes(table := Path(folder, "shuffled.csv"), shuffled(1000, 0))
        return train(table)

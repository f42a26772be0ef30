"""Simulates operations, to show that the machinery works. The risk factors in them are invented."""

from pathlib import Path

import numpy as np

from eyedesk.retreatment.columns import ABLATION, TECHNIQUE, TEMPLATE, Eyes
from eyedesk.tabular.writing import write_table

RATE = 0.03


def simulate(rows: int, seed: int) -> Eyes:
    """Simulate `rows` operations, by column.

    Each patient has two eyes, alike in their measurements, their day in theatre and their tendency to
    regress.
    """
    random = np.random.default_rng(seed)
    patient = np.arange(rows) // 2

    def normal(mean: float, between: float, within: float = 0) -> np.ndarray:
        return random.normal(mean, between, rows)[patient] + random.normal(0, within, rows)

    age = (18 + random.gamma(3, 4.5, rows)[patient]).clip(18, 68)
    thickness, horizontal = normal(545, 30, 6).clip(440, 660), normal(43, 1.4, 0.25)
    axis = (np.where(random.random(rows)[patient] < 0.75, 0, 90) + normal(0, 20, 10)).round() % 180
    cylinder = np.abs(normal(0.8, 0.6, 0.2))
    temperature, humidity = normal(21, 1.3).clip(17, 26), normal(44, 8).clip(20, 70)
    technique = random.choice(list(TECHNIQUE.choices), rows, p=[0.3, 0.08, 0.07, 0.55])[patient].astype(
        object
    )
    technique[(technique == "lasik") & (thickness < 500)] = "prk"
    ablation = random.choice(list(ABLATION.choices), rows, p=[0.2, 0.65, 0.15])[patient].astype(object)
    intensity, swing = normal(78, 5, 1), np.abs(normal(5, 2.5, 1))
    voltage = normal(70, 6, 1)

    tendency = (
        0.11 * (age - 30)
        + 0.009 * (humidity - 42) ** 2
        + 0.5 * np.maximum(swing - 5, 0)
        + 1.2 * np.abs(np.sin(np.radians(2 * axis)))
        + 0.9 * (technique != "lasik")
        - 0.015 * (thickness - 545)
        + normal(0, 0.7)
        + random.logistic(size=rows)
    )
    return {
        "patient": np.char.add("S", np.char.zfill((patient + 1).astype(str), 5)),
        "side": np.where(np.arange(rows) % 2, "left", "right"),
        "age": age.astype(int),
        "axis": axis.astype(int),
        "corneal_thickness": thickness.astype(int),
        "k_horizontal": horizontal.clip(38, 49).round(2),
        "k_vertical": (horizontal.clip(38, 49) + cylinder * np.cos(np.radians(2 * axis))).round(2),
        "technique": technique,
        "ablation": ablation,
        "temperature": temperature.round(1),
        "humidity": humidity.astype(int),
        "min_intensity": (intensity - swing / 2).round(1),
        "max_intensity": (intensity + swing / 2).round(1),
        "min_voltage": voltage.round(1),
        "max_voltage": (voltage + np.abs(normal(4, 1.5, 0.5))).round(1),
        "retreated": np.where(tendency > np.quantile(tendency, 1 - RATE), "yes", "no"),
        "simulated": np.full(rows, "yes"),
    }


def write_eyes(path: Path, eyes: Eyes) -> None:
    """Write eyes as a table with the template's columns."""
    names = [each.name for each in TEMPLATE if each.name in eyes]
    with write_table(path, names) as write:
        write(zip(*(eyes[name].tolist() for name in names), strict=True))


def write_simulated(path: Path, rows: int, seed: int) -> None:
    """Write a table of `rows` simulated operations."""
    write_eyes(path, simulate(rows, seed))

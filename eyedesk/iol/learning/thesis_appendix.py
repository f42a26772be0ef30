"""The last sections of the thesis's comparison: what each model became, and what the eyes were like."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from scipy import stats

from eyedesk.iol.learning.equations import ideal_power
from eyedesk.iol.learning.eyes import MEASURES, Eyes, Floats
from eyedesk.iol.learning.plots import topology_plot
from eyedesk.iol.learning.preparation import Training
from eyedesk.iol.learning.report import short_p
from eyedesk.iol.learning.search import OTHERS
from eyedesk.iol.learning.thesis_models import ThesisModel
from eyedesk.models.report import Section, Table, decimal
from eyedesk.models.report.parts import Block
from eyedesk.models.report.plots import histogram_plot

_NORMALITY_ROWS = (20, 5000)  # outside these, SciPy's p-values are not accurate


def settings_section(models: Mapping[str, ThesisModel]) -> Section:
    def spread(values: Floats, scale: int, places: int) -> str:
        low, middle, high = np.quantile(scale * values, [0, 0.5, 1])
        return f"{middle:.{places}f} ({low:.{places}f}-{high:.{places}f})"

    def told(settings: Mapping[str, Any]) -> str:
        return "; ".join(
            f"{name} {f'{v:.3g}' if isinstance(v, float) else v}" for name, v in settings.items()
        )

    blocks: list[Block] = []
    networks = {name: model for name, model in models.items() if name not in OTHERS}
    if networks:
        rows = [
            [
                name,
                "-".join(map(str, model.settings["neurons"])),
                f"{len(model.topology_scores):,}",
                *(
                    spread(model.performance[subset], 1000, 2)
                    for subset in ("training", "validation", "test")
                ),
                spread(model.performance["epoch"], 1, 0),
            ]
            for name, model in networks.items()
        ]
        caption = (
            "Feed-forward (FF) and cascade-forward (CS) networks, by hidden layers and activation: the "
            "median and range over ten. MSE is of the scaled ideal power, in thousandths."
        )
        header = [
            "Model",
            "Neurons",
            "Topologies",
            "Training MSE",
            "Validation MSE",
            "Test MSE",
            "Best epoch",
        ]
        blocks.append(Table(caption, header, rows))
    if shallow := {name: model.topology_scores for name, model in networks.items() if name[2] == "1"}:
        blocks.append(topology_plot("The search among networks of one hidden layer", shallow))
    if rows := [
        [f"{name}, {OTHERS[name]}", told(models[name].settings)] for name in models if name in OTHERS
    ]:
        blocks.append(Table("The other models", ["Model", "Settings"], rows, words=True))
    return Section("The models' settings", blocks, in_summary=False)


def population_section(training: Training, held_out: Eyes) -> Section:
    def measures(eyes: Eyes) -> Iterator[tuple[str, Floats]]:
        for name in training.thesis_inputs:
            yield f"{MEASURES[name].label}, {MEASURES[name].unit}", eyes[name]
        yield "Ideal power, D", ideal_power(eyes, training.constants["srkt"])

    def row(label: str, values: Floats) -> list[str]:
        testable = _NORMALITY_ROWS[0] <= len(values) <= _NORMALITY_ROWS[1] and np.ptp(values) > 0
        tests = [
            short_p(test(values).pvalue if testable else None) for test in (stats.shapiro, stats.normaltest)
        ]
        figures = (values.mean(), np.median(values), values.std(ddof=1), values.min(), values.max())
        return [label, *(decimal(float(figure), 2) for figure in figures), *tests]

    sets = {"Training": dict(measures(training.eyes)), "Held out": dict(measures(held_out))}
    header = ["Measure", "Mean", "Median", "SD", "Min", "Max", "Shapiro-Wilk p", "D'Agostino-Pearson p"]
    blocks: list[Block] = [
        Table(name, header, [row(*pair) for pair in own.items()]) for name, own in sets.items()
    ]
    for label in sets["Training"]:
        series = {name: own[label] for name, own in sets.items()}
        blocks.append(histogram_plot(label.partition(",")[0], series, label, 15))
    return Section("The training and held-out eyes", blocks, in_summary=False)

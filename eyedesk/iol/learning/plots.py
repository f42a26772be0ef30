"""Plots of prediction errors."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eyedesk.iol.learning.eyes import Floats
from eyedesk.iol.learning.scores import BANDS, Scores
from eyedesk.models.report import Picture, decimal, percent
from eyedesk.models.report.plots import COLOURS, plot, whiskers

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHADES = ("#08306b", "#2171b5", "#6baed6", "#c6dbef")
_MOST_POINTS = 1500


def methods_plot(caption: str, scores: Mapping[str, Scores], rival: str) -> Picture:
    """Each method's mean absolute error, and beside it the shares of eyes within each band."""

    def paint(figure: "Figure") -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        heights = np.arange(len(scores))
        values, reach = whiskers([each.errors.mean_absolute for each in scores.values()])
        left.errorbar(values, heights, xerr=reach, fmt="o", color=COLOURS[0])
        left.axvline(values[list(scores).index(rival)], color=COLOURS[1], linestyle="--", label=rival)
        left.set_yticks(heights, list(scores))
        left.set(xlabel="Mean absolute error, D", ylim=(len(scores) - 0.5, -0.5))
        left.grid(axis="x")
        reached = np.zeros(len(scores))
        for band, shade in zip(BANDS, _SHADES, strict=True):
            shares = 100 * np.array([each.within[band].value for each in scores.values()], float)
            right.barh(heights, shares - reached, left=reached, color=shade, label=f"±{band:.2f} D")
            reached = shares
        right.set(xlabel="Eyes within each band, %", xlim=(0, 100))
        right.tick_params(left=False)
        figure.legend(loc="outside upper right", ncols=5)

    told = (
        f"{name} {decimal(each.errors.mean_absolute)} D, and {percent(each.within[0.5].value)} within 0.5 D"
        for name, each in scores.items()
    )
    return plot(caption, f"Mean absolute errors: {'; '.join(told)}.", paint, (11, 1.3 + 0.27 * len(scores)))


def length_plot(caption: str, lengths: Floats, errors: Floats, radii: Floats) -> Picture:
    def paint(figure: "Figure") -> None:
        axes, some, order = (
            figure.subplots(),
            slice(None, None, 1 + len(errors) // _MOST_POINTS),
            lengths.argsort(),
        )
        axes.plot(lengths[some], errors[some], ".", markersize=3, color=COLOURS[0])
        for sign, label in ((1, "90% interval"), (-1, None)):
            axes.plot(lengths[order], sign * radii[order], color=COLOURS[1], linestyle="--", label=label)
        axes.set(xlabel="Axial length, mm", ylabel="Prediction error, D")
        figure.legend(loc="outside upper right", fontsize=9)

    told = f"{np.mean(abs(errors) <= radii):.0%} lie inside an interval that reaches {radii.min():.2f}"
    return plot(caption, f"Errors by axial length. {told} to {radii.max():.2f} D either way.", paint)


def topology_plot(caption: str, scores: Mapping[str, Mapping[tuple[int, ...], float]]) -> Picture:
    """For networks of one hidden layer."""

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        for place, (name, each) in enumerate(scores.items()):
            style: dict[str, Any] = {
                "color": COLOURS[place % 4],
                "marker": "osD^"[place % 4],
                "linestyle": ("-", ":")[place // 4],
            }
            axes.plot([sizes[0] for sizes in each], list(each.values()), label=name, markersize=4, **style)
        axes.set(xlabel="Neurons", ylabel="Median + SD of test MSE")
        lowest = [min(each.values()) for each in scores.values()]
        axes.set_ylim(0.95 * min(lowest), 1.2 * max(lowest))  # one bad topology would flatten the rest
        axes.locator_params(axis="x", integer=True)
        axes.grid()
        figure.legend(loc="outside right upper")

    told = (f"{name} at {min(each, key=each.__getitem__)[0]} neurons" for name, each in scores.items())
    return plot(caption, f"The lowest score of each network: {'; '.join(told)}.", paint, (11, 3.8))

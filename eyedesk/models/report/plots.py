"""The plots that reports share. Each tells its series apart by more than colour."""

import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from eyedesk.models.metrics import Calibration, Estimate
from eyedesk.models.report.parts import Picture, decimal, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Curve = Sequence[tuple[float, float]]

_INK, _GUIDE = "#1f2933", "#7b8794"
COLOURS = ("#0072b2", "#d55e00", "#1f2933", "#009e73")  # Okabe and Ito's, with ink
_MARKERS, _DASHES = "osD^", ("-", "--", ":", "-.")
_SQUARE = (4.0, 3.8)
_PANELS_A_ROW = 5
_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "grid.color": "#e4e7eb",
    "text.color": _INK,
    "text.parse_math": False,  # labels may come from a user's table
    "svg.hashsalt": "report",  # equal figures then give equal files
}


def _svg(paint: Callable[["Figure"], None], size: tuple[float, float]) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    text = io.StringIO()
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=size, layout="constrained")
        paint(figure)
        figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()


def plot(
    caption: str, description: str, paint: Callable[["Figure"], None], size: tuple[float, float] = _SQUARE
) -> Picture:
    """Make a picture of what `paint` draws, in the reports' style.

    `size` is in inches, and a row holds 11.
    """
    return Picture(caption, description, partial(_svg, paint, size), wide=size[0] > 6)


def _unit_square(axes: "Axes", step: float, top: float = 1) -> None:
    axes.plot([0, top], [0, top], color=_GUIDE, linewidth=0.8, linestyle=(0, (4, 3)))
    ticks = np.arange(0, top + step / 2, step)
    labels = [f"{tick:.0%}" for tick in ticks]
    axes.set(xlim=(-0.03 * top, 1.03 * top), ylim=(-0.03 * top, 1.03 * top), aspect="equal")
    axes.set_xticks(ticks, labels)
    axes.set_yticks(ticks, labels)
    axes.grid()


def whiskers(estimates: Sequence[Estimate]) -> tuple[Any, Any]:
    """Give the values and the lengths of their error bars. What is undefined is NaN, and is not drawn."""
    values, lows, highs = np.array([(e.value, e.low, e.high) for e in estimates], dtype=float).T
    return values, np.abs([values - lows, highs - values])


def confusion_plot(caption: str, counts: Sequence[Sequence[int]], classes: Sequence[str]) -> Picture:
    """Plot a confusion matrix, with each count shaded by its share of the true class."""
    table = np.array(counts)
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    many = len(classes) > 6

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
        for (row, column), count in np.ndenumerate(table):
            if count or not many:
                colour = "white" if shares[row, column] > 0.65 else "black"
                axes.text(column + 0.5, row + 0.5, f"{count:,}", ha="center", va="center", color=colour)
        middles = np.arange(len(classes)) + 0.5
        axes.set_xticks(middles, classes, rotation=40 if many else 0, ha="right" if many else "center")
        axes.set_yticks(middles, classes)
        axes.set(xlabel="Called", ylabel="True", ylim=(len(classes), 0))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    rows = (
        f"True {name}: "
        + (", ".join(f"{n} called {c}" for c, n in zip(classes, row, strict=True) if n) or "none")
        for name, row in zip(classes, counts, strict=True)
    )
    size = (11, 6.5) if many else (3.8, 3.4)
    return plot(caption, f"Confusion matrix. {'. '.join(rows)}.", paint, size)


def calibration_plot(caption: str, calibration: Calibration) -> Picture:
    """Plot the observed share against the predicted probability, with intervals."""

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        highest = max((max(band.predicted, band.observed.high or 0) for band in calibration.bins), default=1)
        top = next(top for top in (0.08, 0.2, 0.4, 0.6, 1) if highest <= top)
        _unit_square(axes, top / 4, top)
        observed, reach = whiskers([band.observed for band in calibration.bins])
        predicted = [band.predicted for band in calibration.bins]
        axes.errorbar(predicted, observed, reach, marker="o", color=COLOURS[0], capsize=3, elinewidth=1)
        axes.set(xlabel="Predicted probability", ylabel="Observed share")

    bands = (
        f"predicted {band.predicted:.0%}, observed {percent(band.observed)} of {band.observed.rows:,} rows"
        for band in calibration.bins
    )
    return plot(caption, f"Calibration: {'; '.join(bands)}.", paint)


def histogram_plot(
    caption: str, series: Mapping[str, ArrayLike], label: str, bins: int | Sequence[float] = 30
) -> Picture:
    """Plot a few distributions as outlines on one pair of axes."""
    columns = {name: np.asarray(values, dtype=float) for name, values in series.items()}
    edges = np.histogram_bin_edges(np.concatenate(list(columns.values())), bins)

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        for (name, values), colour, dashes in zip(columns.items(), cycle(COLOURS), cycle(_DASHES)):
            style: dict[str, Any] = {"color": colour, "linestyle": dashes, "linewidth": 1.5}
            axes.stairs(np.histogram(values, edges)[0], edges, fill=len(columns) == 1, label=name, **style)
        axes.set(xlabel=label, ylabel="Count")
        if len(columns) > 1:
            figure.legend(loc="outside upper right", ncols=2, fontsize=9)

    told = (
        f"{name} from {values.min():.2f} to {values.max():.2f}, median {np.median(values):.2f}"
        for name, values in columns.items()
        if len(values)
    )
    return plot(caption, f"Histogram of {label}: {'; '.join(told)}.", paint)


def _areas(areas: Mapping[str, Estimate]) -> str:
    return "ROC curves, with areas: " + "; ".join(f"{name} {decimal(a)}" for name, a in areas.items()) + "."


def roc_plot(caption: str, curves: Mapping[str, Curve], areas: Mapping[str, Estimate]) -> Picture:
    """Plot a few ROC curves on one pair of axes."""

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        _unit_square(axes, 0.25)
        for (name, curve), colour, dashes in zip(curves.items(), cycle(COLOURS), cycle(_DASHES)):
            label = f"{name}, {decimal(areas[name].value)}"
            axes.plot(*np.reshape(curve, (-1, 2)).T, color=colour, linestyle=dashes, label=label)
        axes.set(xlabel="False positive rate", ylabel="Sensitivity")
        axes.legend(loc="lower right", fontsize=9, frameon=True, edgecolor="none", framealpha=1)

    return plot(caption, _areas(areas), paint)


def roc_panels(caption: str, curves: Mapping[str, Curve], areas: Mapping[str, Estimate]) -> Picture:
    """Plot many ROC curves, each on a small pair of axes."""
    rows = -(-len(curves) // _PANELS_A_ROW)

    def paint(figure: "Figure") -> None:
        for place, (name, curve) in enumerate(curves.items(), 1):
            axes = figure.add_subplot(rows, _PANELS_A_ROW, place)
            _unit_square(axes, 0.5)
            axes.plot(*np.reshape(curve, (-1, 2)).T, color=COLOURS[0])
            axes.set_title(textwrap.fill(name, 22))
            axes.tick_params(labelsize=9, labelleft=place % _PANELS_A_ROW == 1)
            axes.text(1, 0.03, f"AUC {decimal(areas[name].value)}", ha="right")
        figure.supxlabel("False positive rate", fontsize=11)
        figure.supylabel("Sensitivity", fontsize=11)

    return plot(caption, _areas(areas), paint, (11, 2.35 * rows + 0.4))


def shares_plot(caption: str, series: Mapping[str, Mapping[str, Estimate]]) -> Picture:
    """Plot shares with their intervals: a line for each group, and on it a mark for each series."""
    groups = list(dict.fromkeys(group for estimates in series.values() for group in estimates))

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        for place, (name, estimates) in enumerate(series.items()):
            values, reach = whiskers(list(estimates.values()))
            offset = 0.6 * (place - (len(series) - 1) / 2) / len(series)
            heights = [groups.index(group) + offset for group in estimates]
            style: dict[str, Any] = {"color": COLOURS[place % 4], "marker": _MARKERS[place % 4]}
            axes.errorbar(values, heights, xerr=reach, linestyle="none", elinewidth=1.2, label=name, **style)
        axes.set_yticks(range(len(groups)), groups)
        axes.set_xticks(np.linspace(0, 1, 6), [f"{tick}%" for tick in range(0, 101, 20)])
        axes.set(xlim=(-0.02, 1.02), ylim=(len(groups) - 0.5, -0.5))
        axes.grid(axis="x")
        figure.legend(loc="outside upper right", ncols=len(series))

    told = (
        f"{name}: " + ", ".join(f"{group} {percent(estimate)}" for group, estimate in estimates.items())
        for name, estimates in series.items()
    )
    size = (11, 0.9 + len(groups) * (0.16 + 0.1 * len(series)))
    return plot(caption, f"{'. '.join(told)}.", paint, size)

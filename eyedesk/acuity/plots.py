"""The report's pictures. Each is drawn only when a page is written."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.acuity.evaluation import HeldOut
from eyedesk.acuity.labels import Labels, Row
from eyedesk.acuity.photographs import read_file, retina_of, square
from eyedesk.acuity.scale import Scale
from eyedesk.models import metrics
from eyedesk.models.report import Picture
from eyedesk.models.report.plots import COLOURS, confusion_plot, plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_EMBEDDED = 5
_THUMBNAIL = 160


def confusion(scheme: str, scale: Scale, truth: NDArray[np.intp], called: NDArray[np.intp]) -> Picture:
    return confusion_plot(scheme, metrics.confusion(truth, called, range(len(scale.levels))), scale.levels)


def histograms(scale: Scale, truth: NDArray[np.intp], called: Mapping[str, NDArray[np.intp]]) -> Picture:
    """A panel for each true level, and a last one for all."""
    count = len(scale.levels)
    panels = {f"Label {scale.levels[place]}": truth == place for place in np.unique(truth)}
    panels["All"] = np.ones(len(truth), bool)
    rows = -(-len(panels) // 3)

    def paint(figure: "Figure") -> None:
        for number, (title, picked) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(rows, 3, number)
            if title == "All":
                axes.bar(range(count), np.bincount(truth, minlength=count), color="#e4e7eb", label="labels")
            for (scheme, places), colour, marker in zip(
                called.items(), cycle((*COLOURS, "#cc79a7")), cycle("osD^v")
            ):
                counts = np.bincount(places[picked], minlength=count)
                axes.plot(counts, color=colour, marker=marker, markersize=4, linewidth=1, label=scheme)
            axes.set_xticks(range(count), scale.levels, fontsize=8)
            axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
            axes.set_title(f"{title} ({picked.sum():,})")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=6)
        figure.supxlabel("Level called", fontsize=11)
        figure.supylabel("Photographs", fontsize=11)

    told = "How often each scheme called each level, for each label. The confusion matrices have the counts."
    return plot("The levels called, for each label", told, paint, (11, 2.2 * rows + 0.8))


def mistakes(caption: str, labels: Labels, rows: Sequence[Row], estimates: NDArray[np.float64]) -> Picture:
    lines = -(-len(rows) // 6)

    def paint(figure: "Figure") -> None:
        for number, (row, estimate) in enumerate(zip(rows, estimates, strict=True), 1):
            axes = figure.add_subplot(lines, 6, number)
            axes.imshow(
                square(retina_of(read_file(labels.path(row)), _THUMBNAIL), _THUMBNAIL), interpolation="none"
            )
            axes.set_title(
                f"Row {row.number}\nlabel {labels.scale.levels[row.place]}, estimate {estimate:.2f}", size=9
            )
            axes.set_axis_off()

    return plot(caption, "The photographs that the next table lists.", paint, (11, 2.25 * lines))


def embeddings(scale: Scale, held_out: HeldOut) -> list[Any]:
    places = held_out.layer_places
    if len(places) < _FEWEST_EMBEDDED:
        return ["There are too few photographs to draw."]

    def paint(layer: NDArray[Any], figure: "Figure") -> None:
        from matplotlib import colormaps
        from sklearn.manifold import TSNE
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1):
            points = TSNE(perplexity=min(30, len(layer) / 3), init="random", random_state=0).fit_transform(
                layer
            )
        axes, count = figure.subplots(), len(scale.levels)
        colours = colormaps["viridis"].resampled(count)
        dots = axes.scatter(
            points[:, 0], points[:, 1], c=places, s=18, cmap=colours, vmin=-0.5, vmax=count - 0.5
        )
        axes.set(xticks=[], yticks=[])
        figure.colorbar(dots, label=scale.title).set_ticks(range(count), labels=scale.levels)

    told = f"{len(places):,} held-out photographs, coloured by label. Those that look alike lie close."
    return [plot(scheme, told, partial(paint, layer)) for scheme, layer in held_out.layers.items()]

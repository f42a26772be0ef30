"""What a report is made of, and how its figures are worded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from eyedesk.models.metrics import Estimate

UNDEFINED = "n/a"


class Cell(str):
    """Holds a figure with its interval, as text. A page sets the parts apart, and shows the counts too."""

    figure: str
    interval: str
    counts: str

    def __new__(cls, figure: str, interval: str = "", counts: str = "") -> Self:
        cell = super().__new__(cls, f"{figure} ({interval})" if interval else figure)
        cell.figure, cell.interval, cell.counts = figure, interval, counts
        return cell


@dataclass(frozen=True)
class Table:
    """Holds a table of text.

    Each row's first cell is its heading. Columns of `words` are set to the left, figures to the right.
    """

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: bool = False


@dataclass(frozen=True)
class Picture:
    """Holds a plot that is not yet drawn.

    `draw` returns SVG, and is called only for a page. `description` is for those who cannot see it.

    A `wide` picture has a row to itself, and a `large` one also keeps its size and scrolls.
    """

    caption: str
    description: str
    draw: Callable[[], str]
    wide: bool = False
    large: bool = False


@dataclass(frozen=True)
class Listing:
    """Holds numbered items, each a line of prose over a line of symbols."""

    items: Sequence[tuple[str, str]]


Block = str | Table | Picture | Listing


@dataclass(frozen=True)
class Section:
    """Holds a titled run of blocks.

    A plain string among the blocks is a paragraph. The terminal shows only sections `in_summary`.
    """

    title: str
    blocks: Sequence[Block]
    in_summary: bool = True


@dataclass(frozen=True)
class Report:
    """Holds a whole report, ready to be written as text, HTML or JSON.

    `facts` say what was measured on what. `figures` hold every number, for programs.
    """

    title: str
    facts: Mapping[str, str]
    warnings: Sequence[str]
    sections: Sequence[Section]
    footer: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)

    @property
    def fits_in_text(self) -> bool:
        """Say whether the terminal's summary leaves nothing out."""
        pictures = (
            block for section in self.sections for block in section.blocks if isinstance(block, Picture)
        )
        return all(section.in_summary for section in self.sections) and not any(pictures)


def percent(figure: Estimate | float | None, places: int = 1) -> Cell:
    """Write a share as a percentage, with its interval if it has one."""
    return _cell(figure, lambda value: f"{100 * value:.{places}f}", "%")


def decimal(figure: Estimate | float | None, places: int = 3) -> Cell:
    """Write a figure to so many decimal places, with its interval if it has one."""
    return _cell(figure, lambda value: f"{value:.{places}f}", "")


def p_value(value: float | None) -> str:
    """Write a p-value as in `p = 0.032` or `p < 0.001`."""
    return UNDEFINED if value is None else "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _cell(figure: Estimate | float | None, write: Callable[[float], str], unit: str) -> Cell:
    if not isinstance(figure, Estimate):
        figure = Estimate(figure, None, None, 0)
    if figure.value is None:
        return Cell(UNDEFINED)
    ends = [write(end) for end in (figure.low, figure.high) if end is not None]
    interval = (" to " if "-" in "".join(ends) else "-").join(ends)
    counts = "" if figure.hits is None else f"{figure.hits:,} of {figure.rows:,}"
    return Cell(write(figure.value) + unit, interval, counts)

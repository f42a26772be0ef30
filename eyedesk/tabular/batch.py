"""Runs a job over a table's rows a block at a time, into a file or a pandas data frame."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eyedesk.tabular.writing import Column, write_table

if TYPE_CHECKING:
    import pandas

ERROR = "error"
_MOST_PROBLEMS = 10


@dataclass
class Results:
    """A job's output for some rows. Every block of one table has the same `columns`, in the same order.

    `numbers` gives the input row of each output row, and `errors` says, by position in the output, why a row
    has no answer. They go in the column `error`, which comes last unless `columns` keeps a place for it.
    `rows` counts the input rows, where that is not the number of output rows.
    """

    numbers: Sequence[int]
    columns: dict[str, Column]
    errors: Mapping[int, str]
    rows: int | None = None

    def with_errors(self) -> dict[str, Column]:
        errors = [""] * len(self.numbers)
        for position, error in self.errors.items():
            errors[position] = error
        return self.columns | {ERROR: errors}


@dataclass
class Tally:
    """Counts a batch's rows, and those that could not be used. `progress` is told how many are done."""

    progress: Callable[[int], None] = lambda rows: None
    rows: int = 0
    failed: int = 0
    first_problems: list[str] = field(default_factory=list)

    def add(self, rows: int, problems: Collection[str] = ()) -> None:
        self.rows += rows
        self.failed += len(problems)
        self.first_problems = [*self.first_problems, *problems][:_MOST_PROBLEMS]
        self.progress(self.rows)


def row_errors(numbers: Sequence[int], problems: Mapping[int, str]) -> dict[int, str]:
    """Put each problem's row number before it, in the order of the rows."""
    return {at: f"row {numbers[at]}, {problems[at]}" for at in sorted(problems)}


def blanked(column: Column, positions: Collection[int]) -> Column:
    """Copy a column, leaving it empty at some positions."""
    is_numeric = hasattr(column, "dtype") and column.dtype.kind == "f"
    copy = column.copy() if is_numeric else list(column)
    for position in positions:
        copy[position] = float("nan") if is_numeric else ""
    return copy


def write_results(blocks: Iterable[Results], destination: Path, tally: Tally) -> None:
    """Write a job's results as CSV or Excel. The job must yield a block, or refuse its input."""
    blocks = iter(blocks)
    first = next(blocks)
    with write_table(destination, list(first.with_errors())) as write:
        for block in chain([first], blocks):
            write.columns(list(block.with_errors().values()))
            tally.add(len(block.numbers) if block.rows is None else block.rows, block.errors.values())


def results_frame(blocks: Iterable[Results], source: Any) -> "pandas.DataFrame":
    """Gather a job's results in a data frame, under the index of the frame that they came from."""
    import pandas

    frames, positions = [], list[int]()
    for block in blocks:
        frames.append(pandas.DataFrame(block.with_errors()))
        positions += (number - 1 for number in block.numbers)
    results = pandas.concat(frames, ignore_index=True)
    results = results.mask(results.eq("")).infer_objects()
    return results.set_axis(source.index.take(positions)) if isinstance(source, pandas.DataFrame) else results

"""Counts a batch's rows, and those that could not be used."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

_MOST_PROBLEMS = 10


@dataclass
class Tally:
    """`progress` is told how many rows are done."""

    progress: Callable[[int], None] = lambda rows: None
    rows: int = 0
    failed: int = 0
    first_problems: list[str] = field(default_factory=list)

    def add(self, rows: int, problems: Collection[str] = ()) -> None:
        """Each problem names its row."""
        self.rows += rows
        self.failed += len(problems)
        self.first_problems = [*self.first_problems, *problems][:_MOST_PROBLEMS]
        self.progress(self.rows)

"""Reads a table whose columns are answer ids."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, compress, cycle
from operator import getitem
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.knowledge.answers import ACUITY, NO_ANSWERS, PINHOLE, cells, pinhole_cell
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.knowledge.implied import ImpliedAnswers
from eyedesk.rules.schema import Matrix
from eyedesk.tables import Block, Table, open_table, simplify

_LETTER = re.compile("[a-z]", re.IGNORECASE)
_MOST_SPELLINGS = 20_000
_LIKELY_MISSPELLING = 0.82  # difflib's similarity


@dataclass(frozen=True)
class AnswerBlock:
    """Some rows. `problems` says, by position, why a row cannot be used; `extra` holds the other columns.

    The `unanswered` rows have no other problem than that.
    """

    numbers: list[int]
    matrix: Matrix
    problems: dict[int, str]
    unanswered: set[int]
    extra: dict[str, list[str]]


class _Column(dict[str, int]):
    """Numbers each distinct text in a column, so that it is parsed once however many rows have it."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.parsed: list[tuple[float, ...]] = []
        self.problems: dict[int, str] = {}
        self._cells = np.empty((0, 0))

    def cells(self) -> Matrix:
        """A column of cells for each distinct text."""
        if self._cells.shape[1] != len(self.parsed):
            self._cells = np.array(self.parsed).T
        return self._cells

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self.parsed)
        try:
            self.parsed.append(cells(self.question, text))
        except InputError as error:
            self.parsed.append(cells(self.question, None))
            self.problems[number] = str(error)
        return number


class AnswerTable:
    def __init__(
        self, table: Table, knowledge: Knowledge, extra: Collection[str], note: Callable[[str], None]
    ) -> None:
        self._note = note
        self._unnamed = {position for position, name in enumerate(table.columns) if not name}
        self.path = table.path
        self._table, self._schema = table, knowledge.schema
        self._implied = ImpliedAnswers(knowledge)
        self._pinhole = knowledge.questions.get(PINHOLE)
        names = [simplify(name) for name in table.columns]
        self._columns = {
            i: _Column(knowledge.questions[n]) for i, n in enumerate(names) if n in knowledge.questions
        }
        self.extra = {name: names.index(name) for name in extra if name in names}
        self.ignored = [
            written
            for written, name in zip(table.columns, names, strict=True)
            if name and name not in knowledge.questions and name not in extra
        ]
        for written in self.ignored:
            if meant := _misspelt(simplify(written), knowledge, names):
                raise InputError(
                    f"{self.path}: the column '{written}' looks like a misspelling of '{meant}'; "
                    "correct it, or give it a clearly different name to have it ignored"
                )
        if not self._columns:
            raise InputError(
                f"{self.path}: no column is named by an answer id, such as age or reduced_vision"
            )

    def blocks(self) -> Iterator[AnswerBlock]:
        return map(self._read, self._table.blocks())

    def _read(self, block: Block) -> AnswerBlock:
        for position, column in self._columns.items():
            if len(column) > _MOST_SPELLINGS:
                self._columns[position] = _Column(column.question)
        for position in sorted(self._unnamed):
            if any(row[position].strip() for row in block.rows):
                self._unnamed.remove(position)
                self._note(f"Ignoring column {position + 1}, which has no heading")
        # Row by row, as the cells lie in memory: column by column takes three times as long.
        is_answer = [position in self._columns for position in range(len(self._table.columns))]
        texts = compress(chain.from_iterable(block.rows), cycle(is_answer))
        looked_up = map(getitem, cycle(self._columns.values()), texts)
        by_column = np.fromiter(looked_up, np.intp).reshape(len(block.rows), -1).T
        transposed = np.full((self._schema.width, len(block.rows)), np.nan)
        found: dict[int, list[str]] = {}
        for (position, column), numbers in zip(self._columns.items(), by_column, strict=True):
            transposed[self._schema.columns[column.question.id]] = column.cells().take(numbers, axis=1)
            if column.problems:
                for row in np.flatnonzero(np.isin(numbers, list(column.problems))).tolist():
                    problem = f"column {self._table.columns[position]}: {column.problems[numbers[row]]}"
                    found.setdefault(row, []).append(problem)
        self._add_pinholes(by_column, transposed, found)
        empty = np.flatnonzero(np.isnan(transposed).all(axis=0)).tolist()
        problems = {row: f"row {block.numbers[row]}: {NO_ANSWERS}" for row in empty}
        problems |= {row: f"row {block.numbers[row]}, {'; '.join(each)}" for row, each in found.items()}
        problems |= {row: f"row {block.numbers[row]} {problem}" for row, problem in block.problems.items()}
        matrix = self._implied.fill(np.ascontiguousarray(transposed.T))
        extra = {name: [row[position] for row in block.rows] for name, position in self.extra.items()}
        unanswered = set(empty).difference(found, block.problems)
        return AnswerBlock(block.numbers, matrix, dict(sorted(problems.items())), unanswered, extra)

    def _add_pinholes(
        self, by_column: NDArray[np.intp], transposed: Matrix, found: dict[int, list[str]]
    ) -> None:
        """Answer the pinhole question from acuities such as `6/60 PH 6/12`."""
        if self._pinhole is None:
            return
        pinholes = transposed[self._schema.columns[PINHOLE].start]
        for (position, column), numbers in zip(self._columns.items(), by_column, strict=True):
            if column.question.id != ACUITY:
                continue
            texts = list(column)
            worded = [n for n, text in enumerate(texts) if n not in column.problems and _LETTER.search(text)]
            for row in np.flatnonzero(np.isin(numbers, worded)).tolist():
                try:
                    pinholes[row] = pinhole_cell(self._pinhole, texts[numbers[row]], pinholes[row])
                except InputError as error:
                    found.setdefault(row, []).append(f"column {self._table.columns[position]}: {error}")


def _misspelt(name: str, knowledge: Knowledge, present: Collection[str]) -> str | None:
    """The answer id that a column's name is probably meant to be."""
    ids = knowledge.questions
    words = re.findall(r"[^\W_]+", name) or [""]
    for id, question in ids.items():
        if id not in present and question.is_complaint and not question.optional:
            own = id.split("_")
            shortened = len(name) > 4 and words[0] == own[0] and set(words) < set(own)
            if shortened or (id in knowledge.gravest_questions and words[0] == own[0]):
                return id
        reordered = sorted(name.replace("_", "")) == sorted(id.replace("_", ""))
        with_a_note = (
            name.startswith((f"{id}_(", f"{id}(", f"{id}_[", f"{id}_y/n", f"{id}_yes")) and id not in present
        )
        if reordered or with_a_note:
            return id
    # `stage` and `page` are near `age`, so beside an id that is there already only a closer likeness counts.
    # The same goes for an optional one, which most tables lack: `surgery_date` is no slip for `surgery_days`.
    for id in get_close_matches(name[:100], ids, cutoff=_LIKELY_MISSPELLING):
        if not (id in present or ids[id].optional) or get_close_matches(name, [id], cutoff=0.9):
            return id
    return None


@contextmanager
def open_answers(
    path: Path | str, knowledge: Knowledge, extra: Collection[str], note: Callable[[str], None]
) -> Iterator[AnswerTable]:
    """Open a table of answers with any of the `extra` columns. `note` is told which others are ignored."""
    with open_table(path, [*knowledge.questions, *extra]) as table:
        answers = AnswerTable(table, knowledge, extra, note)
        if answers.ignored:
            note(f"Ignoring columns that are not answers: {', '.join(answers.ignored)}")
        yield answers

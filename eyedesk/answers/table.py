"""Reads a table whose columns are answer ids."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from eyedesk.answers.headings import has_its_own_unit, likely_question
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import ACUITY, NO_ANSWERS, PINHOLE, cells, pinhole_cell
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.knowledge.implied import ImpliedAnswers
from eyedesk.rules.schema import Matrix
from eyedesk.tabular.batch import row_errors
from eyedesk.tabular.columns import CellReader, find_column, read_cells
from eyedesk.tabular.headings import Heading
from eyedesk.tabular.identifiers import PATIENT, find_row_id, same_patients
from eyedesk.tabular.table import NO_ROWS, Block, Source, Table, open_table

_LETTER = re.compile("[a-z]", re.IGNORECASE)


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

    def patients(self) -> list[str]:
        """Name each row's patient by the patient's column, or else by the row's id or number."""
        unnamed = [""] * len(self.numbers)
        patients, ids = (self.extra.get(name, unnamed) for name in ("patient", "id"))
        return [
            next(filter(None, same_patients(names)), f"row {number}")
            for *names, number in zip(patients, ids, self.numbers, strict=True)
        ]


class AnswerTable:
    """An open table of answers. `extra` gives the place of each other column that was asked for and found."""

    def __init__(
        self, table: Table, knowledge: Knowledge, extra: Collection[str], note: Callable[[str], None]
    ) -> None:
        self._note = note
        self._unnamed = {position for position, name in enumerate(table.columns) if not name}
        self.path = table.path
        self._table, self._schema = table, knowledge.schema
        self._implied = ImpliedAnswers(knowledge)
        self._pinhole = knowledge.questions.get(PINHOLE)
        self._places = {id: at for id in knowledge.questions if (at := table.find(Heading(id))) is not None}
        found = {name: _find_extra(table, name) for name in extra}
        self.extra = {name: place for name, place in found.items() if place is not None}
        used = {*self._places.values(), *self.extra.values()}
        self.ignored = [name for place, name in enumerate(table.columns) if name and place not in used]
        self._check_headings(knowledge)
        questions = {place: knowledge.questions[id] for id, place in self._places.items()}
        self._readers = {at: CellReader(partial(cells, q), cells(q, None)) for at, q in questions.items()}

    def _check_headings(self, knowledge: Knowledge) -> None:
        for id, place in self._places.items():
            if not has_its_own_unit(heading := self._table.columns[place], knowledge.questions[id]):
                raise InputError(
                    f"{self.path}: the column '{heading}' may not hold what '{id}' means; "
                    f"head it '{id}', and write any unit in its cells"
                )
        for heading in self.ignored:
            if meant := likely_question(heading, knowledge, self._places):
                raise InputError(
                    f"{self.path}: the column '{heading}' looks like a misspelling of '{meant}'; "
                    "correct it, or give it a clearly different name to have it ignored"
                )
        if not any(is_about_the_problem(knowledge.questions[id]) for id in self._places):
            only = f", only by {', '.join(self._places)}" if self._places else ""
            raise InputError(
                f"{self.path}: no column is named by the answer id of a symptom or a finding, "
                f"such as reduced_vision{only}"
            )

    def blocks(self) -> Iterator[AnswerBlock]:
        """Read the rows a block at a time. A table that has none is refused."""
        block = None
        for block in self._table.blocks():
            yield self._read(block)
        if block is None:
            raise InputError(f"{self.path}: {NO_ROWS}")

    def _read(self, block: Block) -> AnswerBlock:
        for position in sorted(self._unnamed):
            if "".join(block.column(position)).strip():
                self._unnamed.remove(position)
                self._note(f"Ignoring column {position + 1}, which has no heading")
        values, problems = read_cells(self._table, block, self._readers)
        transposed = np.full((self._schema.width, len(block)), np.nan)
        for id, place in self._places.items():
            transposed[self._schema.columns[id]] = values[place].T
        self._add_pinholes(block, transposed, problems)
        unanswered = set(np.flatnonzero(np.isnan(transposed).all(axis=0)).tolist()).difference(problems)
        errors = row_errors(block.numbers, dict.fromkeys(unanswered, NO_ANSWERS) | problems)
        matrix = self._implied.fill(np.ascontiguousarray(transposed.T))
        extra = {name: block.column(place) for name, place in self.extra.items()}
        return AnswerBlock(block.numbers, matrix, errors, unanswered, extra)

    def _add_pinholes(self, block: Block, transposed: Matrix, problems: dict[int, str]) -> None:
        """Answer the pinhole question from acuities such as `6/60 PH 6/12`."""
        if self._pinhole is None or (place := self._places.get(ACUITY)) is None:
            return
        pinholes, acuities = transposed[self._schema.columns[PINHOLE].start], block.column(place)
        worded = set(filter(_LETTER.search, set(acuities)))
        for row, acuity in enumerate(acuities if worded else ()):
            if acuity in worded and row not in problems:
                try:
                    pinholes[row] = pinhole_cell(self._pinhole, acuity, pinholes[row])
                except InputError as error:
                    problems[row] = f"column '{self._table.columns[place]}': {error}"


def _find_extra(table: Table, name: str) -> int | None:
    if name == "patient":
        return find_column(table, PATIENT)
    return table.find(name) if name != "id" else find_row_id(table)


def is_about_the_problem(question: Question) -> bool:
    """Say whether a question asks what is wrong now. Age and history alone cannot give a level."""
    return question.group != "patient" or question.unit == "decimal_acuity"


def patients_of(blocks: Collection[AnswerBlock]) -> list[str]:
    """Name each row's patient, alike in all the rows of one patient."""
    return same_patients(name for block in blocks for name in block.patients())


@contextmanager
def open_answers(
    source: Source, knowledge: Knowledge, extra: Collection[str], note: Callable[[str], None]
) -> Iterator[AnswerTable]:
    """Open a table of answers with any of the `extra` columns. `note` is told which others are ignored."""
    with open_table(source, [*knowledge.questions, *extra, *PATIENT.heading.names]) as table:
        answers = AnswerTable(table, knowledge, extra, note)
        if answers.ignored:
            note(f"Ignoring columns that are not answers: {', '.join(answers.ignored)}")
        yield answers

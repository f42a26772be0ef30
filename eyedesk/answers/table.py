"""Reads a table whose columns are answer ids or a complaint in words, or that a mapping makes so."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.headings import has_its_own_unit, likely_question, names_another_unit
from eyedesk.answers.mapping import COMPLAINT, IGNORE, NOT_ANSWERS, ClinicMapping
from eyedesk.answers.words import NOTHING_READ, Reading, WordReader
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import ACUITY, NO_ANSWERS, PINHOLE, cells, pinhole_cell
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.knowledge.implied import ImpliedAnswers
from eyedesk.rules.schema import Matrix
from eyedesk.tabular.batch import row_errors
from eyedesk.tabular.cells import is_missing, simplify
from eyedesk.tabular.columns import CellReader, find_column, read_cells
from eyedesk.tabular.headings import Heading
from eyedesk.tabular.identifiers import PATIENT, find_row_id, same_patients
from eyedesk.tabular.table import NO_ROWS, Block, Source, Table, open_table

_LETTER = re.compile("[a-z]", re.IGNORECASE)


@dataclass(frozen=True)
class AnswerBlock:
    """Some rows. `problems` says, by position, why a row cannot be used; `extra` holds the other columns.

    The `unanswered` rows have no other problem than that. There are `readings` if the table `is_interpreted`.
    """

    numbers: list[int]
    matrix: Matrix
    problems: dict[int, str]
    unanswered: set[int]
    extra: dict[str, list[str]]
    readings: list[Reading]

    def patients(self) -> list[str]:
        """Name each row's patient by the patient's column, or else by the row's id or number."""
        unnamed = [""] * len(self.numbers)
        patients, ids = (self.extra.get(name, unnamed) for name in ("patient", "id"))
        return [
            next(filter(None, same_patients(names)), f"row {number}")
            for *names, number in zip(patients, ids, self.numbers, strict=True)
        ]


class AnswerTable:
    """An open table of answers. `extra` gives the place of each other column that was asked for and found.

    Complaints in words are read only if `complaint` is among those asked for.
    """

    def __init__(
        self,
        table: Table,
        knowledge: Knowledge,
        extra: Collection[str],
        note: Callable[[str], None],
        mapping: ClinicMapping | None = None,
    ) -> None:
        self._note = note
        self._unnamed = {position for position, name in enumerate(table.columns) if not name}
        self.path, self.mapping = table.path, (mapping := mapping or ClinicMapping())
        self._table, self._schema = table, knowledge.schema
        self._implied = ImpliedAnswers(knowledge)
        self._pinhole = knowledge.questions.get(PINHOLE)
        names = _mapped_names(table, mapping)
        self._complaints = [at for at, name in enumerate(names) if name == COMPLAINT and COMPLAINT in extra]
        named = replace(table, columns=names)
        self._places = {id: at for id in knowledge.questions if (at := named.find(Heading(id))) is not None}
        found = {name: _find_extra(named, name) for name in extra if name != COMPLAINT}
        self.extra = {name: place for name, place in found.items() if place is not None}
        used = {*self._places.values(), *self.extra.values(), *self._complaints}
        self.ignored = [
            name
            for at, name in enumerate(table.columns)
            if name and at not in used and not mapping.column(name)
        ]
        self._check_headings(knowledge)
        questions = {place: knowledge.questions[id] for id, place in self._places.items()}
        self._readers = {
            at: CellReader(partial(self._cells, q), cells(q, None)) for at, q in questions.items()
        }
        self._words = WordReader(knowledge, unmentioned_means_no=mapping.unmentioned == "no")
        self._telling = telling_columns(knowledge)

    @property
    def has_complaints(self) -> bool:
        return bool(self._complaints)

    @property
    def is_interpreted(self) -> bool:
        """Say whether some answers come from words or from silence, and not from a column of their own."""
        return self.has_complaints or self.mapping.unmentioned == "no"

    def _cells(self, question: Question, cell: str) -> tuple[float, ...]:
        return cells(question, self.mapping.translate(question.id, cell))

    def _check_headings(self, knowledge: Knowledge) -> None:
        for id, place in self._places.items():
            heading, question = self._table.columns[place], knowledge.questions[id]
            is_mapped = bool(self.mapping.column(heading))
            if names_another_unit(heading, question) or not (
                is_mapped or has_its_own_unit(heading, question)
            ):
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
        if not self._complaints and not any(
            is_about_the_problem(knowledge.questions[id]) for id in self._places
        ):
            only = f", only by {', '.join(self._places)}" if self._places else ""
            raise InputError(
                f"{self.path}: no column is named by the answer id of a symptom or a finding, "
                f"such as reduced_vision{only}; "
                "head a column of words `complaint`, or name your own columns with `eyedesk mapping`"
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
        matrix, readings, unread = np.ascontiguousarray(transposed.T), list[Reading](), {}
        if self.is_interpreted:
            readings, refused = self._words.fill(matrix, self._texts(block), self._is_written(block))
            problems = refused | problems
            is_blank = np.isnan(matrix[:, self._telling]).all(axis=1)
            unread = {at: NOTHING_READ for at, each in enumerate(readings) if each.has_words and is_blank[at]}
        empty = dict.fromkeys(np.flatnonzero(np.isnan(matrix).all(axis=1)).tolist(), NO_ANSWERS) | unread
        errors = row_errors(block.numbers, empty | problems)
        extra = {name: block.column(place) for name, place in self.extra.items()}
        unanswered = empty.keys() - problems
        return AnswerBlock(block.numbers, self._implied.fill(matrix), errors, unanswered, extra, readings)

    def _texts(self, block: Block) -> list[str]:
        """Give each row's complaint, with a line for each column that holds some of it."""
        rows = zip(*map(block.column, self._complaints), [""] * len(block), strict=True)
        return ["\n".join(filterfalse(is_missing, texts)) for texts in rows]

    def _is_written(self, block: Block) -> NDArray[np.bool_]:
        is_written = np.zeros((len(block), self._schema.width), dtype=bool)
        for id, place in self._places.items():
            is_written[:, self._schema.column(id)] = (block.series(place).str.strip_chars() != "").to_numpy()
        return is_written

    def _add_pinholes(self, block: Block, transposed: Matrix, problems: dict[int, str]) -> None:
        """Answer the pinhole question from acuities such as `6/60 PH 6/12`."""
        if self._pinhole is None or (place := self._places.get(ACUITY)) is None:
            return
        pinholes, acuities = transposed[self._schema.columns[PINHOLE].start], block.column(place)
        worded = set(filter(_LETTER.search, set(acuities)))
        for row, acuity in enumerate(acuities if worded else ()):
            if acuity in worded and row not in problems:
                try:
                    pinholes[row] = pinhole_cell(
                        self._pinhole, self.mapping.translate(ACUITY, acuity), pinholes[row]
                    )
                except InputError as error:
                    problems[row] = f"column '{self._table.columns[place]}': {error}"


def _mapped_names(table: Table, mapping: ClinicMapping) -> list[str]:
    """Give each column's heading in eyedesk's words, and none to one that is to be ignored."""
    mapping.check_filled_in()
    headings = set(map(simplify, table.columns))
    for heading, name in mapping.columns.items():
        # A table of new patients has no outcomes yet, but answers that went missing would go unnoticed.
        if simplify(heading) not in headings and (name == COMPLAINT or name not in (IGNORE, *NOT_ANSWERS)):
            raise InputError(f"{table.path}: has no column '{heading[:60]}', which {mapping.path} names")
    names = [mapping.column(heading) or simplify(heading) for heading in table.columns]
    for place, name in enumerate(names):
        if name not in ("", IGNORE, COMPLAINT) and (first := names.index(name)) < place:
            raise InputError(
                f"{table.path}: the columns '{table.columns[first]}' and '{table.columns[place]}' both give "
                f"{name}; in {mapping.path}, map one of them to {IGNORE}"
            )
    return [
        "" if name == IGNORE else name if name == COMPLAINT or mapping.column(heading) else heading
        for heading, name in zip(table.columns, names, strict=True)
    ]


def _find_extra(table: Table, name: str) -> int | None:
    if name == "patient":
        return find_column(table, PATIENT)
    return table.find(name) if name != "id" else find_row_id(table)


def is_about_the_problem(question: Question) -> bool:
    """Say whether a question asks what is wrong now. Age and history alone cannot give a level."""
    return question.group != "patient" or question.unit == "decimal_acuity"


def telling_columns(knowledge: Knowledge) -> list[int]:
    """List the matrix's columns for the questions about the problem."""
    return [knowledge.schema.column(id) for id, q in knowledge.questions.items() if is_about_the_problem(q)]


def patients_of(blocks: Collection[AnswerBlock]) -> list[str]:
    """Name each row's patient, alike in all the rows of one patient."""
    return same_patients(name for block in blocks for name in block.patients())


@contextmanager
def open_answers(
    source: Source,
    knowledge: Knowledge,
    extra: Collection[str],
    note: Callable[[str], None],
    mapping: ClinicMapping | None = None,
) -> Iterator[AnswerTable]:
    """Open a table of answers with any of the `extra` columns. `note` is told which others are ignored."""
    expected = [*knowledge.questions, *extra, *PATIENT.heading.names, *(mapping.columns if mapping else ())]
    with open_table(source, expected) as table:
        answers = AnswerTable(table, knowledge, extra, note, mapping)
        if answers.ignored:
            note(f"Ignoring columns that are not answers: {', '.join(answers.ignored)}")
        yield answers

"""Adds to a table's answers what its complaints say in words, and what their silence is taken to mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.knowledge.answers import cells, said_not_sure
from eyedesk.knowledge.base import Knowledge
from eyedesk.rules.schema import Matrix

if TYPE_CHECKING:
    from eyedesk.answers.complaint import ComplaintReader

NOTHING_READ = "no symptom or event was recognised in the complaint; a person must read it"
_WHY_UNPLACED = {
    "no_question": "no question asks this",
    "unclear": "unclear",
    "past": "in the past",
    "fear": "a fear",
    "other_person": "someone else's",
}
_UNDERSTOOD = ("past", "fear", "other_person")


@dataclass
class Reading:
    """What became of one row's words. `read` and `unplaced` quote them, for a person to check.

    The row is `in_doubt` if it holds clinical words that were not understood, or that a column contradicts.
    `to_ask` are the gravest questions that only words or silence deny.
    """

    has_words: bool = False
    read: tuple[str, ...] = ()
    unplaced: tuple[str, ...] = ()
    in_doubt: bool = False
    silence_is_no: bool = False
    to_ask: tuple[str, ...] = ()

    @property
    def basis(self) -> str:
        """Say what the row's result rests on."""
        source = "words, not confirmed" if self.has_words else "answers"
        return f"{source}; unmentioned symptoms {'taken as no' if self.silence_is_no else 'unknown'}"


class WordReader:
    """Fills the gaps in a matrix of explicit answers, which it never changes."""

    def __init__(self, knowledge: Knowledge, *, unmentioned_means_no: bool) -> None:
        self._knowledge, self._unmentioned_means_no = knowledge, unmentioned_means_no
        # A symptom with several values has no one cell for no, so it stays unknown.
        symptoms = [q for q in knowledge.questions.values() if q.is_complaint and q.absent and not q.several]
        self._symptoms = np.array([knowledge.schema.column(q.id) for q in symptoms], dtype=np.intp)
        self._absent = np.array([cells(q, q.absent)[0] for q in symptoms])
        self._gravest = [(at, q) for at, q in enumerate(symptoms) if q.id in knowledge.gravest_questions]

    @cached_property
    def _reader(self) -> "ComplaintReader":
        from eyedesk.answers.complaint import ComplaintReader

        return ComplaintReader(self._knowledge)

    def fill(
        self, matrix: Matrix, texts: list[str], is_written: NDArray[np.bool_]
    ) -> tuple[list[Reading], dict[int, str]]:
        """Fill the matrix in place. Give each row's reading, and by position why a text was refused.

        `is_written` marks the cells in which the table says something, if only `unknown`.
        """
        was_open = np.isnan(matrix[:, self._symptoms])
        readings, problems = [Reading(has_words=bool(text)) for text in texts], {}
        for at, text in enumerate(texts):
            try:
                if text:
                    self._add_words(matrix[at], text, readings[at])
            except InputError as error:
                problems[at] = str(error)
        if self._unmentioned_means_no:
            self._take_silence_as_no(matrix, readings, is_written)
        is_assumed = was_open & (matrix[:, self._symptoms] == self._absent)
        for at, question in self._gravest:
            for row in np.flatnonzero(is_assumed[:, at]):
                readings[row].to_ask += (question.label,)
        return readings, problems

    def _add_words(self, row: Matrix, text: str, reading: Reading) -> None:
        complaint, schema = self._reader.read(text), self._knowledge.schema
        overruled = set()
        for id, answer in complaint.answers.items():
            given, said = row[schema.columns[id]], cells(self._knowledge.questions[id], answer)
            if np.isnan(given[0]) and not said_not_sure(given)[0]:
                given[:] = said
            elif not np.allclose(given, said, atol=0.005, equal_nan=True):
                overruled.add(id)
        read, unplaced = [], [f"{each.words} ({_WHY_UNPLACED[each.reason]})" for each in complaint.unplaced]
        for mention in complaint.mentions:
            if mention.id in overruled:
                unplaced.append(f"{mention.words} (the column {mention.id} says otherwise)")
            else:
                value = mention.value if isinstance(mention.value, str) else f"{mention.value:.3g}"
                read.append(f"{mention.id} = {value} ({mention.words})")
        reading.read, reading.unplaced = tuple(read), tuple(unplaced)
        reading.in_doubt = any(each.reason not in _UNDERSTOOD for each in complaint.unplaced) or any(
            self._knowledge.questions[id].is_complaint for id in overruled
        )

    def _take_silence_as_no(
        self, matrix: Matrix, readings: list[Reading], is_written: NDArray[np.bool_]
    ) -> None:
        """Deny what a row leaves out, unless there is a sign that its real complaint was missed."""
        symptoms = matrix[:, self._symptoms]
        is_trusted = (np.abs(symptoms - self._absent) > 0).any(axis=1)
        is_trusted &= [not reading.in_doubt for reading in readings]
        is_silent = np.isnan(symptoms) & ~said_not_sure(symptoms) & ~is_written[:, self._symptoms]
        matrix[:, self._symptoms] = np.where(is_silent & is_trusted[:, None], self._absent, symptoms)
        for row in np.flatnonzero(is_trusted):
            readings[row].silence_is_no = True


@dataclass
class ReadingCounts:
    """Counts how a table's rows were read, so that every output can say so in the same words."""

    unmentioned: str
    rows: int = 0
    with_words: int = 0
    in_doubt: int = 0
    silence_is_no: int = 0

    def add(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            self.rows += 1
            self.with_words += reading.has_words
            self.in_doubt += reading.in_doubt
            self.silence_is_no += reading.silence_is_no

    def remarks(self) -> Iterator[str]:
        """Yield sentences on what the answers rest on."""
        if self.with_words:
            yield (
                f"In {self.with_words:,} of {self.rows:,} rows, answers were read from words, and nobody has "
                f"confirmed them. {self.in_doubt:,} of those have clinical words that could not be placed."
            )
        if self.unmentioned != "no":
            yield "A symptom that a row does not mention is taken as unknown, so few can be green."
            return
        left = self.rows - self.silence_is_no
        but = f", except in {left:,} rows that report no symptom or have words that could not be placed"
        but = but if left else ""
        yield f"A symptom that a row does not mention is taken as no, as the mapping says{but}."

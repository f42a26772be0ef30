"""How far an interview has got, worked out afresh from its answers."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from eyedesk.assessment.interviewing.prospects import Prospect, Prospects
from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.answers import AnswerError, AnswerReader, Answers, cells, said_not_sure
from eyedesk.knowledge.entries import Question, Topic
from eyedesk.rules.schema import Matrix
from eyedesk.tabular.fields import as_record

WHO, AGE, COMPLAINT = "who", "age", "complaint"
WHO_OPTIONS = ("self", "child", "relative")


@dataclass(frozen=True)
class Progress:
    """`answers` are for `assess`, and `row` holds them. `topics` has the reply to each, by its answer id.

    `complaint` is what was typed, and `complaints` are the symptoms and events that have been reported.
    A question is `closed` if its branch rules it out, whether or not it has an answer.
    It is `open` if it has not been put, and could be now or later; they are in the screens' order.
    One `waits` for the answers that decide whether it applies, and the `follow_ups` are known to apply.
    """

    answers: dict[str, Any]
    row: Matrix
    who: str | None
    age: float
    complaint: str | None
    topics: dict[str, str]
    complaints: frozenset[str]
    asked: frozenset[str]
    too_young: frozenset[str]
    closed: frozenset[str]
    open: dict[str, Question]
    waits: dict[str, tuple[str, ...]]
    follow_ups: frozenset[str]


class ProgressReader:
    """Works out from the replies so far what is known and what is still open."""

    def __init__(self, knowledge: Knowledge, reader: AnswerReader) -> None:
        self._knowledge, self._reader = knowledge, reader
        ids = (id for screen in knowledge.screens.values() for id in screen.question_ids)
        self._in_order = {id: knowledge.questions[id] for id in ids}
        self._columns = np.array([knowledge.schema.column(id) for id in self._in_order])
        branches = {id: q.ask_if for id, q in self._in_order.items() if q.ask_if}
        self._branched = list(branches)
        self._branches = Prospects(list(branches.values()), knowledge.schema)
        # The interview's own answers are read as any other is, so that they take the same spellings.
        self._own = {
            topic.answer_id: _choice(topic.answer_id, "yes", "no") for topic in knowledge.topics.values()
        }
        self._own[WHO] = _choice(WHO, *WHO_OPTIONS)

    def __call__(self, given: Answers, in_words: Container[str] = ()) -> Progress:
        """Raises `AnswerError` naming every answer that is wrong. No topic denies a symptom `in_words`."""
        if not isinstance(given, Mapping) and not isinstance(given := as_record(given), Mapping):
            raise InputError("answers must be a mapping from answer id to value")
        answers, problems = dict(given), dict[str, str]()
        own = dict(self._take_own(answers, problems))
        complaint = None if COMPLAINT in self._knowledge.questions else answers.pop(COMPLAINT, None)
        if not isinstance(complaint, str | None):
            problems[COMPLAINT] = "expected text"
        try:
            row = self._reader.row(answers)
        except AnswerError as error:
            problems |= error.problems
        if problems:
            raise AnswerError(problems)

        age = row.item(self._knowledge.schema.column(AGE)) if AGE in self._in_order else math.nan
        too_young = {id for limit in self._knowledge.too_young if age < limit.under for id in limit.questions}
        asked, reported = self._asked(row), frozenset(self._complaints(row))
        answers = {id: answer for id, answer in answers.items() if id in asked}
        for topic in self._knowledge.topics.values():
            reply = own.get(topic.answer_id)
            held = [id for id in topic.names if id not in asked and id not in too_young]
            if reply == "no":
                held = [id for id in held if not (id in in_words and self._in_order[id].is_complaint)]
                answers |= self._denials(held)
                asked.update(held)
            elif reply and self._says_it_all(topic):
                answers |= dict.fromkeys(held, reply)
            elif reply == "yes" and topic.open_ended and not held and reported.isdisjoint(topic.names):
                # They have something of this kind, but did not know it from the list, so none is ruled out.
                answers |= {id: "not_sure" for id in topic.names if id not in too_young}
        row = self._reader.row(answers)
        asked |= self._asked(row)
        too_young -= asked
        unasked = {id: q for id, q in self._in_order.items() if id not in asked and id not in too_young}
        # A baby's flashes stay unknown for the level, but are no reason to ask when the flashes began.
        for_branches = self._reader.row(answers | self._denials(too_young)) if too_young else row
        waits, follow_ups = self._follow_branches(for_branches, unasked)
        may_apply = {self._branched[way.rule] for way in self._branches(for_branches, unasked)}
        who = own.pop(WHO, None)
        return Progress(
            answers=answers,
            row=row,
            who=who if who in WHO_OPTIONS else None,
            age=age,
            complaint=complaint,
            topics=own,
            complaints=frozenset(self._complaints(row)),
            asked=frozenset(asked),
            too_young=frozenset(too_young),
            closed=frozenset(self._branched) - may_apply,
            open=unasked,
            waits=waits,
            follow_ups=frozenset(follow_ups),
        )

    def _take_own(self, answers: dict[str, Any], problems: dict[str, str]) -> Iterator[tuple[str, str]]:
        for id, question in self._own.items():
            if id in answers and id not in self._in_order:
                try:
                    (cell,) = cells(question, answers.pop(id))
                except InputError as error:
                    problems[id] = str(error)
                    continue
                if not math.isnan(cell):
                    yield id, question.variable.values[int(cell)]
                elif said_not_sure(np.array(cell)):
                    yield id, "not_sure"

    def _says_it_all(self, topic: Topic) -> bool:
        """Whether a yes to the topic leaves nothing to ask. One of symptoms may be ticked in mere doubt."""
        first, *others = (self._in_order[id] for id in topic.names)
        return first.is_yes_or_no and not others and not first.is_complaint

    def _asked(self, row: Matrix) -> set[str]:
        values = row[0, self._columns]
        put = ~np.isnan(values) | said_not_sure(values)
        return {id for id, was_put in zip(self._in_order, put.tolist(), strict=True) if was_put}

    def _complaints(self, row: Matrix) -> Iterator[str]:
        for (id, question), value in zip(self._in_order.items(), row[0, self._columns].tolist(), strict=True):
            if (
                question.is_complaint
                and not math.isnan(value)
                and question.variable.values[int(value)] != question.absent
            ):
                yield id

    def _denials(self, ids: Iterable[str]) -> dict[str, str]:
        return {id: absent for id in ids if (absent := self._in_order[id].absent)}

    def _follow_branches(
        self, row: Matrix, unasked: dict[str, Question]
    ) -> tuple[dict[str, tuple[str, ...]], set[str]]:
        """Take what cannot apply out of `unasked`. Give what the others wait for, and those that apply."""
        while True:  # closing one question can close another
            ways: dict[str, list[Prospect]] = defaultdict(list)
            for prospect in self._branches(row, unasked):
                ways[self._branched[prospect.rule]].append(prospect)
            if not (closed := [id for id in self._branched if id in unasked and id not in ways]):
                break
            for id in closed:
                del unasked[id]
        waits, follow_ups = {}, set()
        for id in ways.keys() & unasked.keys():
            if any(not (way.needs or way.in_doubt) for way in ways[id]):
                follow_ups.add(id)
            elif all(way.needs for way in ways[id]):
                waits[id] = tuple(dict.fromkeys(name for way in ways[id] for name in way.needs))
        return waits, follow_ups


def is_history(topic: Topic, knowledge: Knowledge) -> bool:
    """Say whether a topic is about the patient's past, and not about what is wrong."""
    return not knowledge.questions[next(iter(topic.names))].is_complaint


def _choice(id: str, *values: str) -> Question:
    return Question(id=id, group="patient", label=id, text=id, options={value: value for value in values})

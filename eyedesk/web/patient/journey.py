"""How far a patient has got. It is rebuilt from the form's fields on every request, and never stored."""

from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from typing import Self

from eyedesk.answers.questionnaire import Questionnaire
from eyedesk.assessment import Assessment, Assessor
from eyedesk.knowledge.entries import Question, Screen
from eyedesk.rules import comparisons
from eyedesk.web.patient.groups import (
    LEFT_EMPTY,
    NOT_SURE,
    Fields,
    Group,
    Problem,
    Replies,
    group_for,
    groups_on,
)

_questionnaire = lru_cache(maxsize=8)(Questionnaire)


class Journey:
    """`answers` are for the assessor. `screens` are those that apply, and `pending` the questions left."""

    def __init__(self, assessor: Assessor, replies: Replies) -> None:
        self._assessor = assessor
        self.knowledge = knowledge = assessor.knowledge
        questionnaire = _questionnaire(knowledge)
        self.answers = questionnaire.settle(self._known(replies))
        self._closed = questionnaire.closed(self.answers)
        # Dropped, so that a branch that is opened again is asked again.
        self.replies = {id: reply for id, reply in replies.items() if id not in self._closed}
        self.screens = [s for s in knowledge.screens.values() if not self._closed.issuperset(s.question_ids)]
        self.pending = knowledge.questions.keys() - self._closed - self.replies.keys()

    @classmethod
    def carried_in(cls, sent: Fields, assessor: Assessor, *, except_on: Screen | None) -> Self:
        """From a page's hidden fields. One that makes no sense is dropped, so its question is asked again."""
        replies: dict[str, tuple[str, ...]] = {}
        shown = except_on.question_ids if except_on else []
        for id, question in assessor.knowledge.questions.items():
            if id in sent and id not in shown:
                with suppress(Problem):
                    replies.update(group_for(question, assessor.knowledge).read(sent))
        return cls(assessor, replies)

    def with_screen(
        self, screen: Screen, sent: Fields, reported: Container[str]
    ) -> tuple[Self, dict[str, str]]:
        """The journey with every usable reply on this screen, and the problem with each other group.

        `reported` is what `reported_on` gave when the screen was shown. The details of a symptom that has
        been added since are asked again, for those given before were about another.
        """
        replies, problems = dict(self.replies), {}
        for group in self.groups(screen):
            try:
                replies.update(group.read(sent))
            except Problem as problem:
                problems[group.name] = str(problem)
        added = {id for id, report in self._reports(screen, replies).items() if report not in reported}
        for id, question in self.knowledge.questions.items():
            prompts = comparisons(question.ask_if) if question.ask_if else ()
            if not question.only_raises and any(test.variable in added for test in prompts):
                replies.pop(id, None)
        return type(self)(self._assessor, replies), problems

    def reported_on(self, screen: Screen) -> list[str]:
        """A word for each symptom on this screen that the patient has, with its grade."""
        return list(self._reports(screen, self.replies).values())

    def _reports(self, screen: Screen, replies: Replies) -> dict[str, str]:
        questions = (self.knowledge.questions[id] for id in screen.question_ids if id in replies)
        present = [q.id for q in questions if q.is_complaint and replies[q.id][0] not in (q.absent, NOT_SURE)]
        return {id: f"{id}:{replies[id][0]}" for id in present}

    def assess(self) -> Assessment:
        """Raises `InputError` if the patient was sure of nothing."""
        return self._assessor.assess(self.answers | dict.fromkeys(self.unsure, NOT_SURE))

    def groups(self, screen: Screen) -> list[Group]:
        return list(groups_on(screen, self.knowledge, self._closed))

    @property
    def is_emergency(self) -> bool:
        return self._assessor.ends_early(self.answers, self.pending)

    @property
    def unsure(self) -> set[str]:
        """The questions that were asked and have no answer."""
        return self.replies.keys() - self.answers.keys()

    def prompted(self, screen: Screen) -> list[Question]:
        """The complaints because of which a screen of follow-up questions is being shown."""
        questions = self.knowledge.questions
        branches = [questions[id].ask_if for id in screen.question_ids]
        if not all(branches):
            return []
        names = dict.fromkeys(test.variable for rule in branches if rule for test in comparisons(rule))
        complaints = [questions[id] for id in names if questions[id].is_complaint]
        return [q for q in complaints if self.answers.get(q.id, q.absent) != q.absent]

    def first_unfinished(self) -> Screen | None:
        return next((s for s in self.screens if not self.pending.isdisjoint(s.question_ids)), None)

    def last_answered(self) -> Screen:
        answered = [s for s in self.screens if not self.replies.keys().isdisjoint(s.question_ids)]
        return answered[-1] if answered else self.screens[0]

    def before(self, screen: Screen) -> Screen | None:
        position = self.screens.index(screen)
        return self.screens[position - 1] if position else None

    def after(self, screen: Screen) -> Screen | None:
        position = self.screens.index(screen) + 1
        return self.screens[position] if position < len(self.screens) else None

    def _known(self, replies: Replies) -> dict[str, object]:
        known: dict[str, object] = {}
        for id, reply in replies.items():
            if values := [value for value in reply if value not in (NOT_SURE, LEFT_EMPTY)]:
                known[id] = values if self.knowledge.questions[id].several else values[0]
        return known

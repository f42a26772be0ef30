"""How far a patient has got. It is rebuilt from the form's fields on every request, and never stored."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from eyedesk.assessment import Assessor
from eyedesk.assessment.interviewing import Prompt, Turn, interviewer_for
from eyedesk.assessment.interviewing.progress import AGE, COMPLAINT
from eyedesk.assessment.interviewing.revising import outdated_answers
from eyedesk.knowledge.answers import AnswerError
from eyedesk.web.language import current_language, gettext
from eyedesk.web.patient.groups import (
    LONGEST_COMPLAINT,
    NOT_SURE,
    Fields,
    Group,
    Problem,
    Replies,
    groups_for,
)

# No id in the knowledge can hold a hyphen, so these clash with no question.
SCREEN_FIELD = "form-screen"  # one for each screen so far
_FORMER = "was-"  # before the id of a reply whose control is on the page, and may have been altered
_MOST_SCREENS = 50
_KEPT_WHOLE = ("safety", "topics")  # these can be left half answered, by a red ending or by writing instead


@dataclass(frozen=True)
class Screen:
    """The answers that one turn of the interview asked for."""

    stage: str
    ids: tuple[str, ...]

    @classmethod
    def of(cls, stage: str, prompts: Sequence[Prompt]) -> Self:
        """Make the screen that asks these prompts."""
        return cls(stage, tuple(id for prompt in prompts for id in prompt.answer_ids))

    def __str__(self) -> str:
        return " ".join((self.stage, *self.ids))


class Journey:
    """The interview chooses each new screen. The `screens` so far are kept only for Back and Change."""

    def __init__(self, assessor: Assessor, replies: Replies, screens: Sequence[Screen] = ()) -> None:
        self.assessor, self.knowledge, self._interviewer = (
            assessor,
            assessor.knowledge,
            interviewer_for(assessor),
        )
        self.replies, self.screens = dict(replies), list(screens)
        self.progress = self._interviewer.progress(self.said)
        self.say = self._interviewer.voice(self.progress, gettext)

    @classmethod
    def carried_in(cls, sent: Fields, assessor: Assessor, page: str = "") -> Self:
        """From a page's hidden fields. One that makes no sense is dropped, so its question is asked again."""
        known = interviewer_for(assessor).answer_ids
        screens = []
        for written in sent.getlist(SCREEN_FIELD)[:_MOST_SCREENS]:
            stage, *ids = written.split(" ")
            screens.append(Screen(stage, tuple(id for id in dict.fromkeys(ids) if id in known)))
        shown = next((screen.ids for place, screen in enumerate(screens) if str(place) == page), ())
        fields = {id: _FORMER + id if id in shown else id for id in known}
        replies = {id: tuple(sent.getlist(name)) for id, name in fields.items() if name in sent}
        if len(replies.get(COMPLAINT, [""])[0]) > LONGEST_COMPLAINT:
            del replies[COMPLAINT]
        try:
            journey = cls(assessor, replies, screens)
        except AnswerError as error:
            journey = cls(assessor, {id: r for id, r in replies.items() if id not in error.problems}, screens)
        if AGE in journey.replies and math.isnan(journey.progress.age):
            return cls(assessor, {id: r for id, r in journey.replies.items() if id != AGE}, screens)
        return journey

    def carried(self, shown: Screen | None = None) -> Iterator[tuple[str, str]]:
        """Yield the hidden fields that `carried_in` reads."""
        yield from ((SCREEN_FIELD, str(screen)) for screen in self.screens)
        for id, reply in self.replies.items():
            yield from ((_FORMER + id if shown and id in shown.ids else id, value) for value in reply)

    @property
    def said(self) -> dict[str, Any]:
        """The replies as the interview takes them. A doubt beside a tick adds nothing to a list."""
        said: dict[str, Any] = {}
        for id, reply in self.replies.items():
            said[id] = reply[0] if len(reply) == 1 else [value for value in reply if value != NOT_SURE]
        return said

    @cached_property
    def turn(self) -> Turn:
        """The interview's next questions, or its result."""
        return self._interviewer.turn(self.said, language=current_language().code, translate=gettext)

    @cached_property
    def suggested(self) -> dict[str, Any]:
        """The answers that the patient's own words point to."""
        return self._interviewer.suggestions(self.progress, current_language().code)

    def title(self, screen: Screen) -> str:
        """Give a screen's heading."""
        return self._interviewer.title(screen.stage, self.say)

    def groups(self, screen: Screen) -> list[Group]:
        """Give a screen's controls, worded for whoever is answering."""
        prompts = self._interviewer.prompts(screen.ids, self.progress, self.say, self.suggested)
        return groups_for(prompts, self.knowledge)

    def with_screen(self, screen: Screen, sent: Fields) -> tuple["Journey", dict[str, str]]:
        """The journey with every usable reply on this screen, and the problem with each other group."""
        given: dict[str, tuple[str, ...]] = {}
        problems, left = {}, set[str]()
        for group in self.groups(screen):
            try:
                given.update(group.read(sent))
                left.update(group.prompt.answer_ids)
            except Problem as problem:
                problems[group.name] = str(problem)
        # Topics that are left unticked beside the same words as before were denied on a later screen.
        if given.get(COMPLAINT) == self.replies.get(COMPLAINT):
            left = {id for id in left if self.replies.get(id) != ("no",)}
        replies = {id: reply for id, reply in self.replies.items() if id not in left} | given
        while True:  # forgetting a symptom outdates its details in turn
            revised = Journey(self.assessor, replies, self.screens)
            outdated = outdated_answers(self.knowledge, self.progress, revised.progress, revised.suggested)
            replies = {id: reply for id, reply in replies.items() if id in given or id not in outdated}
            if replies == revised.replies:
                return revised, problems

    def tidied(self) -> "Journey":
        """Take out of the screens each question that has no reply, or no longer has one."""
        screens = [
            screen if screen.stage in _KEPT_WHOLE else Screen(screen.stage, self._answered(screen))
            for screen in self.screens
        ]
        self.screens = [screen for screen in screens if self._answered(screen)]
        return self

    def _answered(self, screen: Screen) -> tuple[str, ...]:
        return tuple(id for id in screen.ids if id in self.replies)

    def place_of(self, id: str) -> int | None:
        """The last screen on which this was asked."""
        return next(
            (place for place, screen in reversed([*enumerate(self.screens)]) if id in screen.ids), None
        )

    def to_check(self) -> Iterator[tuple[int, Screen, list[Group]]]:
        """Yield each screen's place and groups. A question that was asked twice is at its later place."""
        for place, screen in enumerate(self.screens):
            ids = tuple(id for id in self._answered(screen) if self.place_of(id) == place)
            if ids:
                yield place, screen, self.groups(Screen(screen.stage, ids))

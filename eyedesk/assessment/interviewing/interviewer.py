"""Decides what to ask next, and when to stop."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from eyedesk.assessment.assessor import Assessor
from eyedesk.assessment.interviewing.flag_needs import FlagNeeds
from eyedesk.assessment.interviewing.model_needs import ModelNeeds
from eyedesk.assessment.interviewing.phrases import TITLES, Phrase
from eyedesk.assessment.interviewing.progress import AGE, COMPLAINT, WHO, Progress, ProgressReader, is_history
from eyedesk.assessment.interviewing.prompts import Prompter
from eyedesk.assessment.interviewing.sharpening import sharpening_questions
from eyedesk.assessment.interviewing.trials import Trials
from eyedesk.assessment.interviewing.turn import Prompt, Stage, Turn
from eyedesk.assessment.interviewing.voice import Translate, Voice
from eyedesk.errors import InputError
from eyedesk.knowledge import GREEN, RED, YELLOW
from eyedesk.knowledge.answers import AnswerError, Answers
from eyedesk.knowledge.base import UNSURE_ROUTE
from eyedesk.triage.advice import Advice

# What each outcome of a question is worth, in words that the patient must read. These were chosen on
# simulated patients. The flags are not weighed in this way: a question that one hangs on is always asked.
_RED, _HIGHER, _LOWER, _DIFFERENTIAL = 1_000_000, 2_000, 150, 1_500
_SCREEN = 35  # what one more screen costs
_MOST_SYMPTOMS = 40  # of those that are in no topic, on one screen


class Interviewer:
    """Chooses each turn of an interview. Thread-safe, and the same answers always bring the same turn."""

    def __init__(self, assessor: Assessor) -> None:
        self._assessor, self._knowledge = assessor, assessor.knowledge
        knowledge = assessor.knowledge
        self.progress = ProgressReader(knowledge, assessor.reader)
        self._prompter, self._trials = Prompter(knowledge), Trials(knowledge, assessor.diagnosis)
        self._model_needs = ModelNeeds(assessor, self._trials)
        self._costs = {id: self._prompter.words_in(q) for id, q in knowledge.questions.items()}
        self._flag_needs = FlagNeeds(knowledge, self._costs)
        self.answer_ids = frozenset({WHO, COMPLAINT, *self._prompter.topics, *knowledge.questions})
        self._screen_of = {
            id: screen.id for screen in knowledge.screens.values() for id in screen.question_ids
        }
        self._topic_of = {id: topic for topic in knowledge.topics.values() for id in topic.names}

    def turn(self, answers: Answers, *, language: str = "en", translate: Translate = str) -> Turn:
        """`language` is that of any `complaint` among the answers, and `translate` words the turn in it."""
        progress = self.progress(answers)
        if suggested := self.suggestions(progress, language):
            progress = self.progress(answers, suggested)
        say, gathered = self.voice(progress, translate), MappingProxyType(progress.answers)
        is_emergency = self._assessor.ends_early(progress.answers, progress.open)
        stage, ids = ("result", []) if is_emergency else self._next(progress, suggested)
        title = self.title(stage, say)
        if ids:
            doubt = self.phone_now(progress)
            questions = self._prompter(ids, progress, say, suggested)
            return Turn(stage, title, questions, gathered, advice=doubt and say.advice(doubt))
        result = self._assessor.assess(gathered)
        further = sharpening_questions(self._assessor, self._trials, progress) if is_emergency else []
        return Turn(
            stage,
            title,
            questions=(),
            answers=gathered,
            result=result,
            advice=say.advice(result.advice),
            ended_early=is_emergency,
            further_questions=self._prompter(further, progress, say, suggested),
        )

    def voice(self, progress: Progress, translate: Translate = str) -> Voice:
        """Choose the wording for whoever is answering."""
        return Voice(self._knowledge, progress.who, progress.age, translate)

    def title(self, stage: str, say: Voice) -> str:
        """Give the heading of a stage."""
        return say(TITLES.get(stage, Phrase.HISTORY))

    def prompts(
        self, ids: Iterable[str], progress: Progress, say: Voice, suggested: Mapping[str, Any]
    ) -> tuple[Prompt, ...]:
        """Word any questions as a turn would, for showing them again."""
        return self._prompter(ids, progress, say, suggested)

    def suggestions(self, progress: Progress, language: str) -> dict[str, Any]:
        """Give what the patient's own words say that they have. A denial in words is never taken up."""
        if not progress.complaint:
            return {}
        try:
            read = self._assessor.complaints.read(progress.complaint, language).answers
        except InputError as error:
            raise AnswerError({COMPLAINT: str(error)}) from None
        questions = self._knowledge.questions
        return {
            id: answer
            for id, answer in read.items()
            if answer not in (questions[id].absent, [questions[id].absent], "not_sure")
        }

    def _next(self, progress: Progress, suggested: Mapping[str, Any]) -> tuple[Stage, list[str]]:
        if safety := [id for id in progress.open if id in self._knowledge.gravest_questions]:
            return "safety", safety
        if AGE in self._knowledge.questions and math.isnan(progress.age):
            if AGE in progress.asked:
                raise AnswerError({AGE: "the age is needed; give a best guess"})
            return "patient", [AGE] if progress.who else [WHO, AGE]
        topics, symptoms = self._what_is_wrong(progress, suggested)
        if topics and not (symptoms or progress.topics or progress.complaint or progress.complaints):
            return "topics", [COMPLAINT, *topics]
        if ids := [*self._to_confirm(progress, suggested, topics), *symptoms, *topics]:
            return "symptoms", list(dict.fromkeys([*ids, *self._history_topics(progress)]))
        return self._follow_up(progress, suggested)

    def _to_confirm(
        self, progress: Progress, suggested: Mapping[str, Any], topics: list[str]
    ) -> Iterator[str]:
        """Yield the symptoms in the patient's words that no topic will bring."""
        for id in self._knowledge.gravest_questions:
            # "No chemical" and then "I got bleach in it" is asked again, once: while topics remain.
            if topics and id in suggested and id not in progress.complaints:
                yield id
        for id, question in self._knowledge.questions.items():
            # A topic leaves out what a child is too young for, but some can tell their carer even so.
            in_a_topic = id in self._topic_of and id not in progress.too_young
            if id in suggested and question.is_complaint and not (id in progress.asked or in_a_topic):
                yield id

    def _what_is_wrong(self, progress: Progress, suggested: Mapping[str, Any]) -> tuple[list[str], list[str]]:
        """Give the topics still to ask about, and the symptoms that are in a chosen topic or in none."""
        topics, symptoms = [], []
        for topic in self._knowledge.topics.values():
            unasked = [id for id in topic.names if id in progress.open]
            if not unasked or is_history(topic, self._knowledge):
                continue
            reported = any(id in suggested or id in progress.complaints for id in topic.names)
            if reported or topic.answer_id in progress.topics:
                symptoms += unasked
            else:
                topics.append(topic.answer_id)
        if symptoms or not topics:
            usual = (
                id
                for id, question in progress.open.items()
                if question.holds_flags_open and not question.ask_if
            )
            symptoms += [id for id in usual if id not in self._topic_of][:_MOST_SYMPTOMS]
        return topics, symptoms

    def _history_topics(self, progress: Progress) -> list[str]:
        """Give the topics of history that a flag needs, and that would add a screen if asked later."""
        needed = {first for id in self._flag_needs(progress, YELLOW) for first in self._first(id, progress)}
        leading_on = {id for ids in progress.waits.values() for id in ids}
        early = {id for id in needed if id in leading_on or not progress.open[id].several}
        return [
            topic.answer_id
            for topic in self._knowledge.topics.values()
            if is_history(topic, self._knowledge)
            and topic.answer_id not in progress.topics
            and not early.isdisjoint(topic.names)
        ]

    def _follow_up(self, progress: Progress, suggested: Mapping[str, Any]) -> tuple[Stage, list[str]]:
        questions, gravity = self._knowledge.questions, self._wanted(progress, suggested)
        # Gravest first, but the questions about one thing stay together.
        gravest: dict[str, int] = {}
        for id, at_stake in gravity.items():
            gravest[self._screen_of[id]] = max(at_stake, gravest.get(self._screen_of[id], GREEN))
        ids = sorted(
            (id for id in progress.open if id in gravity), key=lambda id: -gravest[self._screen_of[id]]
        )
        has_details = any(questions[id].detail and questions[id].ask_if for id in progress.asked)
        if has_details or all(questions[id].group in ("patient", "examination") for id in ids):
            # So near the end, a list is asked outright: its topic would cost one more screen.
            asked = (
                id if questions[id].several else self._or_its_topic(id, progress, suggested) for id in ids
            )
            return "history" if ids else "result", list(dict.fromkeys(asked))
        # The first details settle so many flags that a long list is put off, unless others wait on it.
        leading_on = {id for others in progress.waits.values() for id in others}
        asked = (self._or_its_topic(id, progress, suggested) for id in ids)
        put_off = {id for id in ids if questions[id].several and id not in leading_on and id not in suggested}
        return "details", [id for id in dict.fromkeys(asked) if id not in put_off]

    def _wanted(self, progress: Progress, suggested: Mapping[str, Any]) -> dict[str, int]:
        """Give each question that is worth asking now, with the gravest rank that may hang on it."""
        at_stake = self._flag_needs(progress, self._assessor.judge(progress.row).ranks.item())
        # A detail means nothing until it is known to apply, but a finding can be tried ahead of its branch.
        tried = [id for id, question in progress.open.items() if id not in progress.waits or question.absent]
        useful = {}
        for id, stakes in self._model_needs(progress.row, tried).items():
            if _RED * stakes.red > self._costs[id]:
                at_stake[id] = RED
            worth = _HIGHER * stakes.higher + _LOWER * stakes.lower + _DIFFERENTIAL * stakes.differential
            if worth > self._costs[id] and id not in progress.waits:
                useful[id] = worth - self._costs[id]
        needed = {id: GREEN for id in progress.open if id in suggested and id not in progress.waits}
        for id, rank in at_stake.items():
            needed |= {first: max(rank, needed.get(first, GREEN)) for first in self._first(id, progress)}
        if needed or sum(useful.values()) > _SCREEN:
            return dict.fromkeys(useful, GREEN) | needed
        return {}

    def _first(self, id: str, progress: Progress) -> Iterator[str]:
        """Yield the question itself or, if it is not yet known to apply, those that will tell."""
        if id not in progress.waits:
            yield id
        for other in progress.waits.get(id, ()):
            yield from self._first(other, progress)

    def _or_its_topic(self, id: str, progress: Progress, suggested: Mapping[str, Any]) -> str:
        topic = self._topic_of.get(id)
        return (
            id if topic is None or id in suggested or topic.answer_id in progress.topics else topic.answer_id
        )

    def phone_now(self, progress: Progress) -> Advice | None:
        """What a doubt about a safety check calls for, which should not wait for the end of the questions."""
        knowledge, floor = self._knowledge, self._assessor.red_flags(progress.row)
        asked = [id in progress.asked and id in knowledge.gravest_questions for id in knowledge.questions]
        doubts = floor.open_questions[:, 0] & asked
        masks = (bytes(len(floor.fired)), doubts.tobytes(), floor.advice_applies.tobytes())
        advice = self._assessor.adviser.advise(YELLOW, None, bool(doubts.any()), *masks)[2]
        return advice if advice.route == UNSURE_ROUTE else None


@lru_cache(maxsize=4)  # a worker has one assessor in use, and a comparison a few more
def interviewer_for(assessor: Assessor) -> Interviewer:
    """Return the assessor's interviewer, which is slow to build and so is shared."""
    return Interviewer(assessor)

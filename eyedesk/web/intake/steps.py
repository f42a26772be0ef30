"""Carries out what a button under the note stands for. The script and the plain page both come here."""

from math import isnan
from typing import Literal

from pydantic import BaseModel, ValidationError
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import BadRequest

from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.answers import cells
from eyedesk.knowledge.entries import Question
from eyedesk.web.intake.form import Values, control_name, held, questions_by_control
from eyedesk.web.intake.review import NOT_SURE, REVIEW, Entry, Review

STEP = "step"  # the name of every such button
REPLY = "reply-"  # before a field's name, for the box in which a number is asked
EYE = "eye"
ACUITY_OF = {"right": "acuity_right", "left": "acuity_left"}


class Step(BaseModel):
    """One press. It names what was on the screen, so that it can never take in something unseen.

    `accept`, `accept_all`, `keep` and `remove` are for findings, and `answer` for a question. `tick` and
    `untick` mark an item of the list that is `asking`, and `deny` says no to the rest. `separate` has
    its questions asked one by one.
    """

    verb: Literal["accept", "accept_all", "keep", "remove", "answer", "tick", "untick", "deny", "separate"]
    entries: list[Entry]
    words: list[str] = []
    asking: list[str] = []

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def take_step(knowledge: Knowledge, sent: Values) -> Values:
    """Return the form's values once any button that was pressed, and any number typed, have had effect."""
    editor = _Editor(knowledge, sent)
    for name in sent:
        if name.startswith(REPLY) and (typed := editor.values.pop(name).strip()):
            editor.take(Step(verb="answer", entries=[(name.removeprefix(REPLY), typed)]))
    if pressed := editor.values.pop(STEP, None):
        try:
            step = Step.model_validate_json(pressed)
        except ValidationError:
            raise BadRequest from None
        editor.take(step)
    return editor.values


def changes(before: Values, after: Values) -> dict[str, list[str]]:
    """List the fields that a step has changed, with their values, for the script to put on the page."""
    names = (name for name in {*before, *after} if name != STEP and not name.startswith(REPLY))
    return {name: held(after, name) for name in sorted(names) if held(before, name) != held(after, name)}


def _is_an_answer(question: Question, typed: list[str]) -> bool:
    try:
        return bool(typed) and not isnan(cells(question, typed[0])[0])
    except InputError:
        return False


class _Editor:
    def __init__(self, knowledge: Knowledge, values: Values) -> None:
        self.values, self._review = MultiDict(values), Review.read(values.get(REVIEW, ""))
        self._questions = questions_by_control(knowledge)
        self._topics = {control_name(topic.answer_id): topic for topic in knowledge.topics.values()}

    def take(self, step: Step) -> None:
        review, names = self._review, {*self._questions, *self._topics, EYE, *ACUITY_OF.values()}
        if any(name not in names for name, _ in step.entries):
            raise BadRequest
        for entry in step.entries:
            name, value = entry
            match step.verb:
                case "accept" | "accept_all":
                    self._accept(entry, singly=step.verb == "accept")
                case "keep":
                    review.forget(entry)
                case "remove":
                    if entry in review.accepted:
                        self._erase(name, value)
                    review.forget(entry)
                    review.removed.append((entry, step.words))
                case "untick":
                    self._erase(name, value)
                case _:
                    # Without the script, an answer may have been marked in the grid since this was drawn.
                    if step.verb != "deny" or not self._is_answered(name):
                        self._write(name, value)
                    review.unchecked.discard(name)
        if step.verb == "separate":
            review.separate.update(step.asking)
        review.asking = [] if step.verb == "separate" else step.asking
        self.values[REVIEW] = review.model_dump_json(exclude_defaults=True)

    def _accept(self, entry: Entry, *, singly: bool) -> None:
        name, value = entry
        question, there = self._questions.get(name), held(self.values, name)
        adds = question and question.several and question.absent not in (value, *there)
        if there and not (singly or adds):
            return
        self._write(name, value)
        self._review.forget(entry)
        self._review.accepted.add(entry)
        # A denial that was accepted by itself has been looked at. A grade or a list may still be short.
        if question and not (singly and value == question.absent):
            self._review.unchecked.add(name)

    def _is_answered(self, name: str) -> bool:
        return bool(held(self.values, name)) or name in self._review.topics

    def _write(self, name: str, value: str) -> None:
        question, there = self._questions.get(name), held(self.values, name)
        if name in self._topics:
            if value not in ("yes", "no", NOT_SURE):
                raise BadRequest
            self._review.topics[name] = value  # type: ignore[assignment]
        elif value == NOT_SURE:
            # A doubt takes back a denial, but never a symptom.
            if question and (there == [question.absent] or not _is_an_answer(question, there)):
                self.values.poplist(name)
                self._review.unsure.add(name)
        else:
            adds = question and question.several and value != question.absent
            kept = [each for each in there if each not in (value, "none")] if adds else []
            self.values.setlist(name, [*kept, value])
            self._review.unsure.discard(name)

    def _erase(self, name: str, value: str) -> None:
        self._review.topics.pop(name, None)
        self._review.unsure.discard(name)
        self.values.setlist(name, [each for each in held(self.values, name) if each != value])

"""Reads the nurse's note into findings, each of which counts for nothing until it has been accepted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import isclose
from typing import Any, Literal

from eyedesk.answers.complaint import Complaint, Mention
from eyedesk.answers.writing import as_spoken
from eyedesk.clinic.fields import LONGEST_NOTE, printable
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import ACUITY
from eyedesk.knowledge.entries import Question
from eyedesk.tabular.measures import parse_age, read_acuity
from eyedesk.web.current import current_assessor
from eyedesk.web.intake.form import IntakeForm, control_name, held, questions_by_control
from eyedesk.web.intake.layout import examination_gates
from eyedesk.web.intake.review import NOT_SURE, Entry
from eyedesk.web.intake.steps import ACUITY_OF, EYE, Step
from eyedesk.web.staff.presentation import answer_in_words, in_words, label

# `contrary`: another answer is there. `withdrawn`: accepted, but its words have since left the note.
Status = Literal["offered", "contrary", "withdrawn", "accepted", "removed"]

_WHY_UNPLACED = {
    "no_question": "no question fits",
    "unclear": "unclear",
    "past": "read as in the past",
    "fear": "read as a fear",
    "other_person": "read as about someone else",
}
# The line that entries.js writes for a yes to a list. It says that the kind is not known.
_UNSPECIFIED = re.compile(r"^[^\n:]*: yes, not specified\.$", re.MULTILINE)
_READERS_ROUNDING = 0.006  # it gives ages to two places, and acuities to three


@dataclass(frozen=True)
class Suggestion:
    """A finding of the note. Accepting puts its `entry` in the form, which gives `id` this `answer`."""

    entry: Entry
    id: str
    answer: str | float
    mentions: tuple[Mention, ...]
    status: Status
    is_denial: bool
    can_be_removed: bool
    instead: str = ""  # the answer that is there, if it is another

    @property
    def text(self) -> str:
        """The finding in the words of the grid."""
        name, value = self.entry
        return f"{label(self.id if name == control_name(self.id) else name)}: {in_words(value)}"

    @property
    def words(self) -> list[str]:
        """Each place in the note from which it was read."""
        return [mention.words for mention in self.mentions]

    @property
    def is_undecided(self) -> bool:
        """Whether it waits for the nurse to accept or remove it."""
        return self.status not in ("accepted", "removed")

    @property
    def accept(self) -> Step:
        """The step that accepts it. One that has left the note then stands as the nurse's own answer."""
        return Step(verb="keep" if self.status == "withdrawn" else "accept", entries=[self.entry])

    @property
    def remove(self) -> Step:
        """The step that removes it."""
        return Step(verb="remove", entries=[self.entry], words=self.words)


@dataclass(frozen=True)
class Reading:
    """What a note says. `pieces` are the whole note in order, each with the kind of mark that it takes."""

    suggestions: list[Suggestion] = field(default_factory=list)
    pieces: list[tuple[str, str]] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # the words, and why
    language: str = "en"

    @property
    def undecided(self) -> list[Suggestion]:
        """The findings that have been neither accepted nor removed."""
        return [each for each in self.suggestions if each.is_undecided]

    @property
    def accept_all(self) -> Step | None:
        """The step that accepts whatever contradicts nothing, or None if nothing is left to."""
        entries = [each.entry for each in self.suggestions if each.status == "offered"]
        return Step(verb="accept_all", entries=entries) if entries else None


def read_note(form: IntakeForm, assessed: Mapping[str, Any]) -> Reading:
    """Read the form's note, and set each finding against what is `assessed`: the form with the record."""
    text = printable(form.values.get("note", ""))[:LONGEST_NOTE]
    if not text:
        return Reading(list(_withdrawn(form, [])))
    complaint = current_assessor().complaints.read(_UNSPECIFIED.sub(lambda line: " " * len(line[0]), text))
    unplaced = [(each.start, each.end, _WHY_UNPLACED.get(each.reason, "")) for each in complaint.unplaced]
    grouped: dict[tuple[str, str | float], list[Mention]] = defaultdict(list)
    for mention in complaint.mentions:
        question = form.knowledge.questions[mention.id]
        if mention.id in form.knowledge.gravest_questions and mention.value == question.absent:
            unplaced.append((mention.start, mention.end, "a safety check is always asked"))
        elif mention.id not in examination_gates(form.knowledge):
            grouped[mention.id, mention.value].append(mention)
    found = [_suggestion(form, assessed, complaint, mentions) for mentions in grouped.values()]
    # Symptoms matter most and are most often read wrongly, so they come first.
    found.sort(key=lambda each: (not form.knowledge.questions[each.id].is_complaint, each.is_denial))
    found += _side(form, complaint)
    found += _withdrawn(form, found)
    marks = [(start, end, "unplaced") for start, end, _ in unplaced] + [
        (mention.start, mention.end, "denial" if each.is_denial else "finding")
        for each in sorted(found, key=lambda each: each.is_denial)
        for mention in each.mentions
        if each.status != "removed"
    ]
    aside = dict.fromkeys((text[start:end], why) for start, end, why in sorted(unplaced))
    return Reading(found, _pieces(text, marks), list(aside), complaint.language)


def _pieces(text: str, marks: list[tuple[int, int, str]]) -> list[tuple[str, str]]:
    """Cut the text wherever its mark changes. Of marks that overlap, the first in the list wins."""
    kinds = [""] * len(text)
    for start, end, kind in reversed(marks):
        kinds[start:end] = [kind] * (end - start)
    cuts = [0, *(place for place in range(1, len(text)) if kinds[place] != kinds[place - 1]), len(text)]
    return [(text[start:end], kinds[start]) for start, end in pairwise(cuts)]


def _suggestion(
    form: IntakeForm, assessed: Mapping[str, Any], complaint: Complaint, mentions: list[Mention]
) -> Suggestion:
    id, answer = mentions[0].id, mentions[0].value
    question = form.knowledge.questions[id]
    name, _ = entry = _entry(question, mentions[0], complaint)
    there = assessed.get(id) if name == control_name(id) else _acuity_in(form, name)
    if name in form.problems:
        status: Status = "contrary"
        instead = form.values.get(name, "")
    else:
        status = _compare(question, answer, there)
        instead = answer_in_words(id, there) if status == "contrary" else ""
    status, can_be_removed = _decided(form, entry, mentions, status)
    is_denial = answer == question.absent
    return Suggestion(entry, id, answer, tuple(mentions), status, is_denial, can_be_removed, instead)


def _side(form: IntakeForm, complaint: Complaint) -> Iterator[Suggestion]:
    if side := complaint.side:
        questions, there = form.knowledge.questions, form.examination.eye
        sided = (each for each in complaint.mentions if set(questions[each.id].options) == {"one", "both"})
        mentions = list({(each.start, each.end): each for each in sided}.values())
        status: Status = "offered" if there is None else "accepted" if there == side else "contrary"
        instead = str(there) if status == "contrary" else ""
        status, can_be_removed = _decided(form, (EYE, side), mentions, status)
        yield Suggestion((EYE, side), EYE, side, tuple(mentions), status, False, can_be_removed, instead)


def _withdrawn(form: IntakeForm, found: Iterable[Suggestion]) -> Iterator[Suggestion]:
    """Yield what was accepted from words that have gone, unless a newer finding would replace it."""
    questions, entries = questions_by_control(form.knowledge), {each.entry for each in found}
    contested = {each.entry[0] for each in found if each.status == "contrary"}
    for name, value in sorted(form.review.accepted - entries):
        if name not in contested and form.holds(name, value):
            question = questions.get(name)
            is_denial = bool(question and value == question.absent)
            yield Suggestion(
                (name, value), question.id if question else name, value, (), "withdrawn", is_denial, True
            )


def _decided(form: IntakeForm, entry: Entry, mentions: list[Mention], status: Status) -> tuple[Status, bool]:
    """Let the nurse's decision stand over the comparison. Also say whether there is anything to remove."""
    if entry in form.review.accepted and form.holds(*entry):
        return "accepted", True
    if status != "accepted" and form.review.has_removed(entry, [each.words for each in mentions]):
        return "removed", False
    return status, status != "accepted"


def _compare(question: Question, answer: str | float, there: Any) -> Status:
    if there is None or (there == NOT_SURE and answer != NOT_SURE):
        return "offered"
    if isinstance(there, list):
        return "contrary" if answer == question.absent else "accepted" if answer in there else "offered"
    if answer in (NOT_SURE, "unspecified"):
        agrees = there != question.absent
    elif isinstance(answer, str):
        agrees = there == answer if answer == question.absent else there in question.or_worse(answer)
    elif question.unit == "years":  # an age in a note is the last birthday's, or the last whole month's
        agrees = answer - _READERS_ROUNDING <= there < answer + min(1, max(answer / 2, 0.02))
    else:
        agrees = isclose(there, answer, abs_tol=0.001)
    return "accepted" if agrees else "contrary"


def _entry(question: Question, mention: Mention, complaint: Complaint) -> Entry:
    """Choose the field and its value. A number stays as it was written, wherever the field can read that."""
    name, number = control_name(question.id), mention.value
    if isinstance(number, str):
        return name, number
    try:
        if question.unit == "years" and isclose(
            age := parse_age(mention.words), number, abs_tol=_READERS_ROUNDING
        ):
            number = age
        elif question.unit == "decimal_acuity":
            acuity = read_acuity(mention.words)
            if acuity.value is not None and isclose(acuity.value, number, abs_tol=0.001):
                side = acuity.side or complaint.side
                if question.id == ACUITY and side in ACUITY_OF:
                    as_written = re.sub(r"(?i)^(?:va|av)\b[\s:]*", "", " ".join(mention.words.split()))
                    return ACUITY_OF[side], as_written
                number = acuity.value
    except InputError:
        pass  # the reader understands more words than a box does, so its own number serves
    return name, as_spoken(question, number)


def _acuity_in(form: IntakeForm, name: str) -> float | None:
    typed = getattr(form.examination, name)
    return (
        read_acuity(typed, form.examination.acuity_scale).value if held(form.values, name) and typed else None
    )

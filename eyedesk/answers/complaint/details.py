"""Answers the detail questions: since when, in which eye, and with what course.

A question is known by its options, and describes the answers that its `ask_if` names, so a clinic's own
detail questions are answered too.
"""

from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import Generic, NamedTuple, TypeVar

from eyedesk.answers.complaint.findings import Answer, Finding
from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.answers.complaint.numbers import days
from eyedesk.answers.complaint.result import Side
from eyedesk.answers.complaint.statements import Statements
from eyedesk.knowledge.entries import Question
from eyedesk.rules import Comparison, comparisons

# The most days that each option covers.
_DAYS = {
    "under_1_hour": 0.99 / 24,
    "under_1_day": 0.99,
    "1_to_7_days": 7,
    "1_to_4_weeks": 31,
    "under_2_months": 62,
    "over_1_day": inf,
    "over_1_month": inf,
    "over_2_months": inf,
}
_RECENT = 7  # days
_NEW_REACH = 5  # tokens
_DAYS_SINCE_SURGERY = "surgery_days"
_REASSURING = ("no", "gradual")  # of persistence, worsening and onset
_SIDES = ("both", "left", "right", "one")

Value = TypeVar("Value")


class _Marker(NamedTuple, Generic[Value]):
    span: Span
    value: Value
    reassures: bool = False


class DetailQuestions:
    """The questions that describe other answers."""

    def __init__(self, questions: Mapping[str, Question]) -> None:
        self._opened_by = {
            id: {test.variable: _values(test) for test in comparisons(question.ask_if)}
            for id, question in questions.items()
            if question.ask_if
        }
        asked = [questions[id] for id in self._opened_by]
        self.dates = [q for q in asked if q.id == _DAYS_SINCE_SURGERY or set(q.options) <= set(_DAYS)]
        self.sides = [q for q in asked if set(q.options) == {"one", "both"}]

    def describes(self, id: str, finding: Finding) -> bool:
        """Say whether the question is asked of this finding. One that is always asked describes any."""
        opened_by = self._opened_by.get(id, {finding.question.id: None})
        if not finding.is_present or finding.question.id not in opened_by:
            return False
        values = opened_by[finding.question.id]
        return values is None or finding.meaning.value in values


def _values(test: Comparison) -> tuple[str, ...] | None:
    return test.value if test.operator == "in" and isinstance(test.value, tuple) else None


class Details:
    """The details of one text's findings."""

    def __init__(self, chart: Chart, findings: list[Finding], questions: DetailQuestions) -> None:
        self._chart, self._findings, self._questions = chart, findings, questions
        self._statements = Statements(chart, findings)
        self._sides = self._assign(self._side_markers())

    def side(self) -> Side | None:
        """Return the affected eye."""
        side = _together(each for f, each in self._sides.items() if f.is_present and f.question.is_complaint)
        return None if side == "one" else side  # type: ignore[return-value]

    def answers(self) -> Iterator[Answer]:
        """Yield the answers to the questions about dates and sides."""
        dates = self._assign(self._date_markers())
        for question in self._questions.dates:
            described = [each for each in self._findings if self._questions.describes(question.id, each)]
            if not (dated := [each for each in described if each in dates]):
                continue
            newest = min((dates[each] for each in dated), key=lambda marker: marker.value)
            if newest.reassures and self._may_be_newer(newest.span, described, dated):
                continue
            if (value := _as_answer(question, newest.value)) is not None:
                yield Answer(question.id, value, newest.span.used)
        for question in self._questions.sides:
            markers = [each for f, each in self._sides.items() if self._questions.describes(question.id, f)]
            sides = {marker.value for marker in markers}
            # Both eyes is the milder answer, and "my eyes itch and the left is very red" must not give it.
            if sides in ({"both", "left"}, {"both", "right"}, {"both", "one"}):
                continue
            value = "both" if _together(markers) == "both" else "one"
            yield from (Answer(question.id, value, marker.span.used) for marker in markers)

    def ids_of(self, detail: Finding) -> list[str]:
        """Return those of a detail's questions that describe a finding near it."""
        near = self._statements.near(detail.span)
        if detail.meaning.value in _REASSURING or detail.status == "denied":
            near = [each for each in near if self._statements.is_surely_about(detail.span, each)]
        return [id for id in detail.meaning.ids if any(self._questions.describes(id, each) for each in near)]

    def _may_be_newer(self, date: Span, described: list[Finding], dated: list[Finding]) -> bool:
        """Say whether a symptom may be new, or may have changed. It must not pass for as old as the date."""
        chart, symptoms = self._chart, set(described)
        # "Floaters for years and they have suddenly increased."
        for change in chart.spans("$change"):
            if change.start >= date.end and not symptoms.isdisjoint(self._statements.near(change)):
                return True
        # Only the same words are surely the same symptom: "blurred for years" does not date "I can't see".
        wordings = {self._wording(each) for each in dated}
        return any(
            self._wording(each) not in wordings or chart.any_in(chart.around(each.span, _NEW_REACH), "$new")
            for each in symptoms.difference(dated)
        )

    def _wording(self, finding: Finding) -> frozenset[str]:
        return frozenset(self._chart.tokens[position].word for position in finding.span.used)

    def _date_markers(self) -> Iterator[_Marker[float]]:
        chart = self._chart
        taken = {p for finding in self._findings if finding.meaning.value is None for p in finding.span.used}
        for span in chart.spans("$duration"):
            words = [position for position in span.used if not chart.has(position, "$pause")]
            if taken.isdisjoint(words) and not chart.any_in(words, "$not_duration"):
                taken.update(words)
                if (ago := days(chart, span)) is not None:
                    yield _Marker(Span(words[0], words[-1] + 1, tuple(words)), ago, ago > _RECENT)

    def _side_markers(self) -> Iterator[_Marker[str]]:
        for span in self._chart.spans(*(f"${side}" for side in _SIDES)):
            here = self._chart.starting[span.start]
            yield _Marker(span, next(side for side in _SIDES if span in here.get(f"${side}", ())))

    def _assign(self, markers: Iterable[_Marker[Value]]) -> dict[Finding, _Marker[Value]]:
        """Give each finding its best marker: its own before a shared one, and a new date before an old."""
        statements = self._statements
        best: dict[Finding, tuple[tuple[int, ...], _Marker[Value]]] = {}
        for marker in markers:
            distances = {
                each: statements.distance(marker.span, each) for each in statements.near(marker.span)
            }
            if not distances:
                continue
            nearest = min(distances, key=distances.__getitem__)
            # The date of an operation, or of an old injury, is not that of the symptoms.
            is_apart = nearest.question.group == "patient" or nearest.status in (
                "past",
                "other_person",
                "fear",
            )
            if is_apart or (marker.reassures and nearest.question.group == "event"):
                shared = [each for each in distances if each.span == nearest.span]
            else:
                shared = [each for each in distances if each.question.group != "patient"]
                shared += [] if marker.reassures else statements.following(marker.span)
            for finding in shared:
                if marker.reassures and not statements.is_surely_about(marker.span, finding):
                    continue
                is_own = finding.span == nearest.span
                order = (not is_own, is_own and marker.reassures, *statements.distance(marker.span, finding))
                if finding not in best or order < best[finding][0]:
                    best[finding] = order, marker
        return {finding: marker for finding, (_, marker) in best.items()}


def _together(markers: Iterable[_Marker[str]]) -> str | None:
    sides = {marker.value for marker in markers}
    return "both" if {"left", "right"} <= sides else next((side for side in _SIDES if side in sides), None)


def _as_answer(question: Question, ago: float) -> str | int | None:
    if question.range:
        lowest, highest = question.range
        return int(ago) if lowest <= ago <= min(highest, _DAYS["under_2_months"]) else None
    return min(
        (option for option in question.options if ago <= _DAYS[option]), key=_DAYS.__getitem__, default=None
    )

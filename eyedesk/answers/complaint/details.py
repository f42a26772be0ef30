"""Gives each date, side and course to the findings that it describes, and so to their detail questions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple, TypeVar

from eyedesk.answers.complaint.findings import Finding
from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.answers.complaint.numbers import days
from eyedesk.answers.complaint.result import Side
from eyedesk.knowledge.entries import Question
from eyedesk.rules import Comparison, comparisons

# The most days that each option covers. A question with only these options is answered by a date.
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
_DAYS_SINCE = ("surgery_days",)
_REACH = 30  # tokens
_MOST_UNKNOWN = 4  # words between an old date and what it dates

Value = TypeVar("Value")


class Answer(NamedTuple):
    """One answer, and the tokens that gave it."""

    id: str
    value: str | float
    shown: Iterable[int]


class DetailQuestions:
    """The questions that describe another answer, each with the answers that its `ask_if` names."""

    def __init__(self, questions: Mapping[str, Question]) -> None:
        self.describes = {
            id: frozenset(test.variable for test in comparisons(question.ask_if))
            for id, question in questions.items()
            if question.ask_if
        }
        # The date of marked redness is not asked of mild redness.
        self.only_for = {
            id: question.ask_if.value
            for id, question in questions.items()
            if isinstance(question.ask_if, Comparison) and question.ask_if.operator == "="
        }
        asked = [questions[id] for id in self.describes]
        self.dates = [
            q for q in asked if q.id in _DAYS_SINCE or (not q.range and set(q.options) <= set(_DAYS))
        ]
        self.sides = [q for q in asked if set(q.options) == {"one", "both"}]


class Details:
    """The details of one text's findings."""

    def __init__(self, chart: Chart, findings: list[Finding], questions: DetailQuestions) -> None:
        self._chart, self._questions, self._findings = chart, questions, findings
        self._used = {position for finding in findings for position in finding.span.used}
        # What is denied or belongs to someone else is kept here, so that its date is not taken for another's.
        self._subjects = [
            f for f in findings if not (f.question.detail or f.question.range or f.question.id == "sex")
        ]
        self._at: dict[int, list[Finding]] = defaultdict(list)
        for finding in self._subjects:
            self._at[finding.span.start].append(finding)
        self._statements = list(_statements(chart))
        self._sides = self._assign(self._side_markers())

    def side(self) -> Side | None:
        """Return the affected eye."""
        sides = {side for f, (_, side) in self._sides.items() if f.is_present and f.question.is_complaint}
        if "both" in sides or {"left", "right"} <= sides:
            return "both"
        return "left" if "left" in sides else "right" if "right" in sides else None

    def answers(self) -> Iterator[Answer]:
        """Yield the answers to the questions about dates and sides."""
        dates = self._assign(self._date_markers(), old=_RECENT)
        for question in self._questions.dates:
            described = self._described(question.id)
            dated = [dates[finding] for finding in described if finding in dates]
            if not dated:
                continue
            span, ago = min(dated, key=lambda each: each[1])
            # A symptom with no date may be new, and must not pass for as old as another in its group.
            if ago > _RECENT and {f.question.id for f in described} - {
                f.question.id for f in described if f in dates
            }:
                continue
            if not question.range:
                covering = [option for option in question.options if ago <= _DAYS[option]]
                yield from (Answer(question.id, option, span.used) for option in covering[:1])
            elif ago <= _DAYS["under_2_months"] and question.range[0] <= ago <= question.range[1]:
                yield Answer(question.id, int(ago), span.used)
        for question in self._questions.sides:
            sided = [self._sides[f] for f in self._described(question.id) if f in self._sides]
            sides = {side for _, side in sided}
            value = "both" if "both" in sides or {"left", "right"} <= sides else "one"
            yield from (
                Answer(question.id, value, span.used)
                for span, side in sided
                if value == "one" or side != "one"
            )

    def ids_of(self, detail: Finding) -> list[str]:
        """Return those of a detail's questions that describe a finding near it."""
        near = self._near(detail.span)
        if (
            near
            and not detail.question.range
            and detail.meaning.value in (detail.question.options.keys() & {"no", "gradual"})
        ):
            near = [f for f in near if self._is_close(detail.span, f)] or near[:0]
        present = {finding.question.id for finding in near if finding.is_present}
        describes = self._questions.describes
        return [id for id in detail.meaning.ids if id not in describes or present & describes[id]]

    def _described(self, id: str) -> list[Finding]:
        ids, value = self._questions.describes[id], self._questions.only_for.get(id)
        return [
            f
            for f in self._subjects
            if f.is_present and f.question.id in ids and value in (None, f.meaning.value)
        ]

    def _date_markers(self) -> list[tuple[Span, float]]:
        chart = self._chart
        numeric = {
            p
            for finding in self._findings
            if finding.question.range
            for p in finding.span.used
            if finding.meaning.value is None
        }
        spans = (span for span in chart.spans("$duration") if not chart.any_in(span.used, "$not_duration"))
        return [
            (span, ago)
            for span in spans
            if numeric.isdisjoint(span.used) and (ago := days(chart, span)) is not None
        ]

    def _side_markers(self) -> list[tuple[Span, str]]:
        chart, sides = self._chart, ("both", "left", "right", "one")
        return [
            (span, next(side for side in sides if span in chart.starting[span.start].get(f"${side}", ())))
            for span in chart.spans(*(f"${side}" for side in sides))
        ]

    def _assign(
        self, markers: list[tuple[Span, Value]], old: float | None = None
    ) -> dict[Finding, tuple[Span, Value]]:
        """Give each finding its nearest marker. One over `old` can lower the level, so it must be close."""
        best: dict[Finding, tuple[tuple[int, ...], Span, Value]] = {}
        for span, value in markers:
            near = self._near(span)
            if not near:
                continue
            nearest = min(near, key=lambda finding: self._distance(span, finding))
            is_old = old is not None and value > old  # type: ignore[operator]
            if nearest.question.group == "patient" or nearest.status in ("past", "other_person", "fear"):
                near = [
                    finding
                    for finding in near
                    if (
                        self._distance(span, finding)[:2] == self._distance(span, nearest)[:2]
                        and not finding.is_present
                    )
                    or finding is nearest
                ]
            elif is_old and nearest.question.group == "event":
                near = [nearest]
            else:
                near = [finding for finding in near if finding.question.group != "patient"]
                if not is_old:
                    near += self._following(span)
            for finding in near:
                distance = self._distance(span, finding)
                if (not is_old or self._is_close(span, finding)) and (
                    finding not in best or distance < best[finding][0]
                ):
                    best[finding] = distance, span, value
        return {finding: (span, value) for finding, (_, span, value) in best.items()}

    def _within(self, start: int, stop: int) -> list[Finding]:
        return [finding for position in range(start, stop) for finding in self._at.get(position, ())]

    def _near(self, span: Span) -> list[Finding]:
        """Return the findings of the marker's statement, or else of the nearest statement that has any."""
        statement = self._statements[span.start]
        start, stop = max(statement.start, span.start - _REACH), min(statement.stop, span.end + _REACH)
        if own := self._within(start, stop):
            return own
        before = [
            f for f in self._within(span.start - _REACH, start) if f.is_present and f.question.is_complaint
        ]
        after = [f for f in self._within(stop, span.end + _REACH) if f.is_present and f.question.is_complaint]
        sentence = self._chart.sentences[span.start]
        if after and (
            not before or (after[0].span.start in sentence and before[-1].span.start not in sentence)
        ):
            return [f for f in after if f.span.start in self._statements[after[0].span.start]]
        return [f for f in before if f.span.start in self._chart.sentences[before[-1].span.start]]

    def _following(self, span: Span) -> list[Finding]:
        """Return the complaints that come next. They share a side or a recent date if they have none."""
        start = min(self._statements[span.start].stop, span.end + _REACH)
        return [f for f in self._within(start, span.end + _REACH) if f.question.is_complaint]

    def _between(self, span: Span, finding: Finding) -> range:
        return range(min(span.end, finding.span.end), max(span.start, finding.span.start))

    def _distance(self, span: Span, finding: Finding) -> tuple[int, ...]:
        between = self._between(span, finding)
        is_apart = finding.span.start not in self._statements[span.start]
        return is_apart, sum(map(self._chart.is_break, between)), len(between)

    def _is_close(self, span: Span, finding: Finding) -> bool:
        """Say whether the marker can only be about this finding."""
        chart, statement = self._chart, self._statements[span.start]
        if finding.span.start not in statement:
            words = range(max(statement.start, span.start - _REACH), min(statement.stop, span.end + _REACH))
            return chart.any_in(words, "$onset") and (
                finding.span.start < span.start or finding.span.start in chart.sentences[span.start]
            )
        between = self._between(span, finding)
        plain = (
            "$small",
            "$link",
            "$carries",
            "$ocular",
            "$sight",
            "$onset",
            "$and",
            "$or",
            "$pause",
            "$duration",
        )
        unknown = [p for p in between if p not in self._used and not chart.has(p, *plain)]
        # In "floaters 2 years, curtain", the date ends its item and is not the curtain's.
        is_new_item = (
            span.end <= finding.span.start
            and any(map(chart.is_break, between))
            and any(
                not chart.has(p, "$small", "$link")
                for p in range(max(statement.start, span.start - 3), span.start)
            )
        )
        return len(unknown) <= _MOST_UNKNOWN and not is_new_item


def _statements(chart: Chart) -> Iterator[range]:
    """Yield each token's statement: its sentence, cut at "but", at "now" and at "and I"."""
    start = 0
    for position in range(1, len(chart.tokens) + 1):
        if (
            position == chart.sentences[position - 1].stop
            or chart.has(position, "$stop")
            or (chart.has(position, "$now") and chart.is_break(position - 1))
            or (chart.has(position, "$and") and chart.has(position + 1, "$subject"))
        ):
            yield from [range(start, position)] * (position - start)
            start = position

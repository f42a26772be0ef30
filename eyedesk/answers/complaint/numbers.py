"""Reads the number in a phrase: an age, a length of time, an acuity or a score."""

from contextlib import suppress

from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.errors import InputError
from eyedesk.knowledge.entries import Question
from eyedesk.tabular.measures import parse_acuity

DAYS_IN_A_YEAR = 365
_SOME = 3  # as in "for weeks"
# Nurses write three days as 3/7, three weeks as 3/52, three months as 3/12 and three hours as 3/24.
_SHORTHAND_DAYS = {"7": 1, "52": 7, "12": DAYS_IN_A_YEAR / 12, "24": 1 / 24}


def days(chart: Chart, span: Span) -> float | None:
    """Return how long ago the phrase says that something began. Of a range, that is the more recent end."""
    numbers, unit = _amounts(chart, span, "$number"), _amounts(chart, span, "$unit")
    if unit and numbers:
        return numbers[0] * unit[0]
    if times := _amounts(chart, span, "$time"):
        return times[0]
    if unit:
        return unit[0] * (_SOME if chart.any_in(span.used, "$plural") else 1)
    for count, _, per in (fraction.partition("/") for fraction in _fractions(chart, span)):
        if per in _SHORTHAND_DAYS:
            return float(count) * _SHORTHAND_DAYS[per]
    return None


def number(chart: Chart, span: Span, question: Question) -> float | None:
    """Return the phrase's answer to a question that takes a number, if it is within the question's range."""
    numbers, fractions = _amounts(chart, span, "$number"), _fractions(chart, span)
    value = None
    if question.unit == "years" and (unit := _amounts(chart, span, "$unit")):
        value = round((numbers or [1])[0] * unit[0] / DAYS_IN_A_YEAR, 2)
    elif question.unit == "years" and fractions:
        value = (age := days(chart, span)) and round(age / DAYS_IN_A_YEAR, 2)
    elif fractions and question.unit == "decimal_acuity":
        with suppress(InputError):
            value = round(parse_acuity(fractions[-1]), 3)
    elif fractions:
        value = float(fractions[0].partition("/")[0])
    elif numbers:
        value = numbers[0]
    lowest, highest = question.range or (0, 0)
    return value if value is not None and lowest <= value <= highest else None


def _amounts(chart: Chart, span: Span, group: str) -> list[float]:
    """Return the values of the group's longest matches within the span."""
    amounts, end = [], 0
    for position in span.used:
        within = [each for each in chart.starting[position].get(group, ()) if each.end <= span.end]
        if within and position >= end:
            longest = max(within, key=lambda each: each.end)
            amounts.append(longest.amount or 0.0)
            end = longest.end
    return amounts


def _fractions(chart: Chart, span: Span) -> list[str]:
    return [chart.tokens[position].word for position in span.used if chart.has(position, "$fraction")]

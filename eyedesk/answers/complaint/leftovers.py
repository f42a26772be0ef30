"""Finds the clinical words that gave no answer, so that a miss is not silent."""

from collections.abc import Iterable, Iterator
from typing import get_args

from eyedesk.answers.complaint.findings import Finding
from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.answers.complaint.result import Reason

_CLAUSE = 8  # tokens on each side of an accident, among which its cause is named


def left_over(chart: Chart, findings: list[Finding]) -> Iterator[tuple[Iterable[int], Reason]]:
    """Yield the tokens of each phrase that a person should read, and why it gave no answer."""
    for finding in findings:
        if finding.status in get_args(Reason) and not finding.question.detail:
            yield finding.span.used, finding.status  # type: ignore[misc]
    # A detail, such as the kind of chemical, gives no answer without the finding that it describes.
    used = {p for finding in findings if not finding.question.detail for p in finding.span.used}
    yield from ((span.used, "no_question") for span in chart.spans("$clinical") if used.isdisjoint(span.used))
    yield from ((clause, "unclear") for clause in _unexplained_accidents(chart, findings))


def _unexplained_accidents(chart: Chart, findings: list[Finding]) -> Iterator[range]:
    """Yield each clause in which something unknown got into or struck the eye.

    No list holds every product and tool. A brand that is missing reads as a speck of dust, or as nothing.
    """
    events = [each for each in findings if each.question.group == "event" and not each.question.detail]
    answered = {chart.sentences[each.span.start] for each in events}
    # In "pain went into my eye", the words are a symptom's.
    symptoms = {
        p for each in findings if each.question.group in ("pain", "vision", "other") for p in each.shown
    }
    for accident in chart.spans("$accident"):
        is_explained = chart.sentences[accident.start] in answered and chart.any_in(
            chart.around(accident, 2 * _CLAUSE), "$cause"
        )
        if not is_explained and symptoms.isdisjoint((accident.start - 1, accident.start)):
            yield _clause(chart, accident)


def _clause(chart: Chart, span: Span) -> range:
    window = chart.around(span, _CLAUSE)
    start = max((p + 1 for p in range(window.start, span.start) if chart.is_break(p)), default=window.start)
    return range(
        start, next((p for p in range(span.end, window.stop) if chart.has(p, "$pause")), window.stop)
    )

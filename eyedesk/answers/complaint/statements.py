"""Works out which findings a date, a side or a word such as "suddenly" is said of."""

from collections import defaultdict
from collections.abc import Iterator

from eyedesk.answers.complaint.findings import Finding
from eyedesk.answers.complaint.matching import Chart, Span

_REACH = 30  # tokens
_MOST_UNKNOWN = 4  # words between a marker and a finding that it is surely about
_PLAIN = ("$small", "$link", "$carries", "$ocular", "$sight", "$onset", "$and", "$or", "$duration")


class Statements:
    """A text's sentences, cut further at "but", at "now" and at "and I", with the findings in each."""

    def __init__(self, chart: Chart, findings: list[Finding]) -> None:
        self._chart = chart
        self._of_token = list(_statements(chart))
        self._used = {position for finding in findings for position in finding.span.used}
        # What is denied or is someone else's is kept here, so that its date is not taken for another's.
        self._starting: dict[int, list[Finding]] = defaultdict(list)
        for finding in findings:
            if not (finding.question.detail or finding.is_about_identity or finding.question.range):
                self._starting[finding.span.start].append(finding)

    def near(self, marker: Span) -> list[Finding]:
        """Return the findings of the marker's statement, or else of the nearest statement that has any."""
        words, sentences = self._words(marker), self._chart.sentences
        if own := self._within(words.start, words.stop):
            return own
        before = self._complaints(marker.start - _REACH, words.start)
        after = self._complaints(words.stop, marker.end + _REACH)
        sentence = sentences[marker.start]
        if before and (before[-1].span.start in sentence or not after or after[0].span.start not in sentence):
            return [each for each in before if each.span.start in sentences[before[-1].span.start]]
        return [each for each in after if each.span.start in self._of_token[after[0].span.start]]

    def following(self, marker: Span) -> list[Finding]:
        """Return the complaints that come soon after the marker's statement."""
        return self._complaints(self._words(marker).stop, marker.end + _REACH)

    def distance(self, marker: Span, finding: Finding) -> tuple[int, ...]:
        """Return a measure by which the nearest finding sorts first."""
        between = _between(marker, finding)
        is_apart = finding.span.start not in self._of_token[marker.start]
        return is_apart, sum(map(self._chart.is_break, between)), len(between)

    def is_surely_about(self, marker: Span, finding: Finding) -> bool:
        """Say whether the marker can hardly be about anything else, which is asked of one that reassures."""
        chart, words = self._chart, self._words(marker)
        comes_first = marker.start < finding.span.start
        if finding.span.start not in words:
            is_in_reach = not comes_first or finding.span.start in chart.sentences[marker.start]
            return is_in_reach and chart.any_in(words, "$onset")
        between = _between(marker, finding)
        leads = all(chart.has(position, *_PLAIN) for position in range(words.start, marker.start))
        # In "floaters 2 years, curtain" and in "curtain, floaters 2 years", the date is not the curtain's.
        if comes_first and not leads and any(map(chart.is_break, range(marker.end - 1, finding.span.start))):
            return False
        if not comes_first and chart.any_in(between, "$pause") and not self._used.isdisjoint(between):
            return False
        return sum(p not in self._used and not chart.has(p, *_PLAIN) for p in between) <= _MOST_UNKNOWN

    def _words(self, marker: Span) -> range:
        statement = self._of_token[marker.start]
        return range(max(statement.start, marker.start - _REACH), min(statement.stop, marker.end + _REACH))

    def _within(self, start: int, stop: int) -> list[Finding]:
        return [finding for position in range(start, stop) for finding in self._starting.get(position, ())]

    def _complaints(self, start: int, stop: int) -> list[Finding]:
        return [each for each in self._within(start, stop) if each.is_present and each.question.is_complaint]


def _between(marker: Span, finding: Finding) -> range:
    return range(min(marker.end, finding.span.end), max(marker.start, finding.span.start))


def _statements(chart: Chart) -> Iterator[range]:
    """Yield each token's statement."""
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

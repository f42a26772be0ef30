"""Turns a chart's matches into findings: those whose conditions hold and that lie within no other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from eyedesk.answers.complaint.matching import Chart, Match, Span
from eyedesk.answers.complaint.result import Reason
from eyedesk.answers.complaint.sites import Sites
from eyedesk.knowledge.entries import Question
from eyedesk.knowledge.phrases import Meaning, Phrases

_SHOWN_TOGETHER = 7  # tokens
_NEARBY, _BESIDE = 40, 8  # tokens, for `&` and for `!`

Status = Literal["stated", "denied", "doubted", "dropped"] | Reason


class Answer(NamedTuple):
    """One answer, and the tokens that gave it."""

    id: str
    value: str | float
    shown: Iterable[int]


@dataclass(eq=False, slots=True)
class Finding:
    """A phrase in the text, and what its context makes of it. `shown` are the tokens to point to."""

    meaning: Meaning
    question: Question
    span: Span
    shown: set[int]
    site: str | None = None
    status: Status = "stated"

    @property
    def says_absent(self) -> bool:
        """Whether the phrase is a denial by itself, as "painless" is."""
        return self.meaning.value is not None and self.meaning.value == self.question.absent

    @property
    def is_present(self) -> bool:
        return self.status == "stated" and not self.says_absent

    @property
    def is_about_identity(self) -> bool:
        return self.question.id in ("age", "sex")

    def set_aside(self, reason: Reason) -> None:
        """Take no answer from this. It is shown as unplaced if it reported something."""
        is_clinical = self.is_present and not (self.question.detail or self.is_about_identity)
        self.status = reason if is_clinical else "dropped"


def find(chart: Chart, sites: Sites, questions: Mapping[str, Question]) -> list[Finding]:
    """Return the findings in the order of the text."""
    findings: dict[tuple[Meaning, tuple[int, ...]], Finding] = {}
    for match in chart.matches:
        meaning, pattern, span = match
        if chart.is_masked(span) or not _conditions_hold(chart, match):
            continue
        span = _without_breaks(chart, span)
        shown, name = set(span.used), None
        if pattern.sites:
            site = next((each for each in sites.of(span) if each.name in pattern.sites), None)
            if site is None:
                continue
            between = range(min((span.end, *site.beside)), max((span.start, *site.beside)))
            if len(between) <= _SHOWN_TOGETHER and not any(map(chart.is_break, between)):
                shown.update(site.beside)
            name = site.name
        findings[meaning, span.used] = Finding(meaning, questions[meaning.ids[0]], span, shown, name)
    users = defaultdict(list)
    for finding in findings.values():
        for position in finding.span.used:
            users[position].append(finding)
    kept = [
        f for f in findings.values() if not any(_contains(chart, other, f) for other in users[f.span.start])
    ]
    return sorted(kept, key=lambda finding: (finding.span.start, finding.span.end, finding.meaning.rank))


def with_consequences(
    chart: Chart, findings: list[Finding], phrases: Phrases, questions: Mapping[str, Question]
) -> list[Finding]:
    """Add the findings that those present imply, and drop those that they replace."""
    present = [finding for finding in findings if finding.is_present]
    replaced = {
        (meaning.ids[0], chart.sentences[finding.span.start])
        for finding in present
        for meaning in phrases.replaced.get(finding.question.id, ())
    }
    for finding in present:
        if (finding.question.id, chart.sentences[finding.span.start]) in replaced:
            finding.status = "dropped"
    return findings + [
        Finding(meaning, questions[meaning.ids[0]], finding.span, finding.shown)
        for finding in present
        for meaning in phrases.implied.get(finding.question.id, ())
    ]


def _without_breaks(chart: Chart, span: Span) -> Span:
    """Leave out a comma or an "or" at either end, which a pattern names only to see where its words stop."""
    words = [position for position in span.used if not chart.is_break(position)] or span.used
    used = tuple(position for position in span.used if words[0] <= position <= words[-1])
    return Span(used[0], used[-1] + 1, used)


def _conditions_hold(chart: Chart, match: Match) -> bool:
    _, pattern, span = match
    if pattern.unless and chart.any_in(chart.around(span, _BESIDE), *pattern.unless):
        return False
    nearby = range(span.start - _NEARBY, span.end + _NEARBY)
    return not pattern.needs or any(
        chart.has(position, *pattern.needs) and not chart.has(position, "$ignore") for position in nearby
    )


def _contains(chart: Chart, longer: Finding, shorter: Finding) -> bool:
    """Say whether one finding explains the other's words, as "light hurts" explains "hurts"."""
    if longer.question.group == "event" and shorter.question.group == "event":
        return False  # one accident can be of several kinds
    if longer.question is not shorter.question and any(
        each.question.detail or each.question.range for each in (longer, shorter)
    ):
        return False  # a detail describes a finding, and does not replace it
    if longer.site and shorter.site and longer.site != shorter.site:
        return False
    used = set(longer.span.used)
    passed = (position for position in range(longer.span.start, longer.span.end) if position not in used)
    return set(shorter.span.used) < used and not any(map(chart.is_break, passed))

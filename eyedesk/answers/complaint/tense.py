"""Marks the findings that are only feared, asked about, or over and done with."""

from eyedesk.answers.complaint.findings import Finding
from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.answers.complaint.tokens import QUERY

_REACH = 12  # tokens
_LOOK_AHEAD = 30  # tokens, for the "ever since" that makes something past a part of the complaint


def mark_fears_and_past(chart: Chart, findings: list[Finding]) -> None:
    """Set the status of each finding that is not a fact about the patient now."""
    # The cue's last word may begin the finding, as in "afraid of losing my sight".
    feared = {p for cue in chart.spans("$fear") for p in (cue.end - 1, *_scope(chart, cue, 1))}
    suspected = {p for cue in chart.spans("$suspicion", QUERY) for p in _scope(chart, cue, 1)}
    histories = {each.span.end for each in findings if each.question.group == "patient"}
    past: set[int] = set()
    for cue in chart.spans("$past", unless="$not_past"):
        if not chart.any_in(range(cue.start, cue.end + _LOOK_AHEAD), "$still"):
            past.update(range(cue.start, cue.end))
            moves_on = chart.has(cue.end, "$and") and not chart.has(cue.end, "$link")  # "... and have pain"
            for position in [] if moves_on else _scope(chart, cue, 1):
                if position in histories and not chart.has(position, "$link", "$and", "$or"):
                    break  # "previous cataract surgery sudden loss of vision"
                past.add(position)
            if chart.is_break(cue.end) or chart.has(cue.end, "$now"):
                past.update(_scope(chart, cue, -1))
    for finding in findings:
        question, start = finding.question, finding.span.start
        if finding.is_about_identity:
            continue
        is_feared = start in feared and not _is_taken_for_granted(chart, finding)
        if is_feared or (start in suspected and question.group == "patient" and not question.range):
            finding.set_aside("fear")
        elif start in past and question.group != "patient":
            finding.set_aside("past")


def _is_taken_for_granted(chart: Chart, finding: Finding) -> bool:
    """Say whether a finding is real though it is asked about, as in "can stress cause these floaters?"."""
    if finding.question.group == "event":
        return True  # people ask "what if bleach gets in your eye?" when it just has
    start = finding.span.start
    return chart.has(start - 1, "$definite") and not chart.has(start, "$ocular", "$sight")


def _scope(chart: Chart, cue: Span, step: int) -> list[int]:
    """Return the tokens after the cue, or before it, as far as the end of the clause."""
    window = chart.around(cue, _REACH)
    scope: list[int] = []
    for position in range(cue.end, window.stop) if step > 0 else reversed(range(window.start, cue.start)):
        is_new_clause = chart.has(position, ",") or (
            chart.has(position, "$and") and chart.has(position + 1, "$subject", "$now")
        )
        if chart.has(position, "$stop", "$now") or (is_new_clause and (scope or step < 0)):
            break
        scope.append(position)
    return scope

"""Marks the findings that a text denies or doubts.

A wrong denial could hide an emergency, so a denial reaches only over words known to carry it. Where it is not
plain whether a finding is denied, the finding is unclear and its answer stays unknown.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from eyedesk.answers.complaint.findings import Finding, Status
from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.answers.complaint.sites import Sites

_REACH = 70  # tokens; a doctor's list of what is absent can be long
_MOST_UNKNOWN = 4  # words in an item of such a list
_LONG_LIST = 4  # items after the first
_CLAUSE = 8  # tokens


@dataclass
class _Item:
    """One item of a list. It is bare if it has no side, date or other word of its own."""

    joiner: str | None
    findings: list[Finding] = field(default_factory=list)
    unknown: int = 0
    is_bare: bool = True
    names_site: bool = False

    @property
    def has_symptom(self) -> bool:
        return any(each.question.group not in ("patient", "event") for each in self.findings)


def mark_denials(chart: Chart, sites: Sites, findings: list[Finding]) -> None:
    """Set the status of each finding that is denied, doubted or unclear."""
    users: dict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        for position in finding.span.used:
            users[position].append(finding)

    def cues(*atoms: str) -> list[Span]:
        # The "not" of "can not see" belongs to the symptom.
        return [
            cue
            for cue in chart.spans(*atoms, unless="$not_denial")
            if not any(set(cue.used) <= set(each.span.used) for each in users.get(cue.start, ()))
        ]

    for cue in cues("$denial", "$list_denial", "$doubt"):
        if chart.has(cue.start, "$denial_after") and _deny_before(chart, users, cue):
            continue
        items = _items(chart, sites, users, cue)
        if any(span.end == cue.end for span in chart.starting[cue.start].get("$doubt", ())):
            # "Not sure if the floaters matter" takes the floaters for granted.
            in_doubt = [
                each for each in items[0].findings if not chart.has(each.span.start - 1, "$refers_back")
            ]
            _set(in_doubt, "doubted", cue)
        else:
            _deny(items, cue, takes_list=chart.any_in(cue.used, "$list_denial"))
    for cue in cues("$denial_after"):
        _deny_before(chart, users, cue)
    for finding in findings:
        is_denied = finding.status == "denied"
        tells_nothing = is_denied and (finding.says_absent or not finding.meaning.is_name)
        if tells_nothing or ((is_denied or finding.says_absent) and _is_qualified(chart, finding)):
            finding.status = "dropped"


def _set(findings: list[Finding], status: Status, cue: Span | None = None) -> None:
    for finding in findings:
        finding.status = status
        finding.shown.update(cue.used if cue else ())


def _items(chart: Chart, sites: Sites, users: dict[int, list[Finding]], cue: Span) -> list[_Item]:
    """Split what follows the cue into items, as far as it reads as a list."""
    items = [_Item(None)]
    for position in range(cue.end, chart.around(cue, _REACH).stop - 1):
        item = items[-1]
        here = [each for each in users.get(position, ()) if each.span.start >= cue.end or len(items) == 1]
        is_started = bool(item.findings or item.unknown)
        if _ends_the_list(chart, position, here, item):
            break
        if chart.is_break(position) and not any(each in item.findings for each in here):
            if chart.has(position, "$link"):
                if is_started:
                    break  # "no pain with the floaters"
                continue
            joiner = "or" if chart.has(position, "$or") else "and" if chart.has(position, "$and") else ","
            if len(items) == 1 and not is_started and position == cue.end:
                break  # "No, it is the pain that worries me."
            if is_started or len(items) == 1:
                items.append(_Item(joiner))
            else:
                item.joiner = joiner
        elif item.joiner in (",", "and") and not is_started and chart.has(position, "$subject"):
            break
        elif fresh := [each for each in here if each not in item.findings]:
            complaints = [each for each in item.findings if not each.question.detail]
            if complaints and not set(here) & set(complaints) and not fresh[0].question.detail:
                is_cause = chart.any_in(range(complaints[-1].span.end, position), "$link")
                if is_cause or item.unknown:
                    break  # "no pain from the lump"
                items.append(item := _Item(","))
            elif item.unknown and (len(items) == 1 or fresh[0].question.group == "event"):
                break  # "no goggles or mask bleach splashed in eye"
            item.findings += fresh
        elif (
            item.joiner and not here and chart.has(position, "$left", "$right", "$both", "$duration", "$verb")
        ):
            item.is_bare = False
            if chart.has(position, "$verb") and (item.joiner != "or" or item.names_site):
                items.pop()  # "no pain, eye is red"
                break
        elif position in sites:
            item.names_site = not item.findings
        elif not (here or chart.has(position, "$small", "$carries", "$link")):
            item.unknown += 1
            if item.unknown > _MOST_UNKNOWN:
                break
    return items


def _ends_the_list(chart: Chart, position: int, here: list[Finding], item: _Item) -> bool:
    if chart.has(position, "$stop", "$now") and not here:
        return True
    # A measurement or a history begins the next part of a note.
    if any(each.question.range for each in here) or (
        chart.has(position, "$past") and item.joiner in (",", "and")
    ):
        return True
    return chart.has(position, "$denial", "$list_denial") and not chart.has(position, "$or")


def _deny(items: list[_Item], cue: Span, takes_list: bool) -> None:
    """Deny the first item, and those after it that an "or" joins to it."""
    _set(items[0].findings, "denied", cue)
    listed: list[_Item] = []
    for item in items[1:]:
        if item.findings and (item.unknown > 1 or not item.is_bare) and item.joiner != "or":
            if item.joiner == "and" and listed:
                listed.pop()  # "denies trauma, flashes and floaters for 2 days"
            break
        listed.append(item)
        if item.joiner == "and" and not takes_list:
            break
    ors = [index + 1 for index, item in enumerate(listed) if item.joiner == "or"]
    # A list keeps to one kind of thing, so "no history of diabetes, blurred vision" is not one.
    if takes_list and (items[0].has_symptom or not any(item.has_symptom for item in listed)):
        denied = len(listed)
    elif len(listed) >= _LONG_LIST:
        denied = max(ors, default=0)
    else:
        denied = min(ors, default=0)
        while denied and denied + 1 in ors:
            denied += 1
    _set([finding for item in listed[:denied] for finding in item.findings], "denied")
    # "No pain, redness, itching" denies all three from one writer, and only the first from another.
    rest = listed[denied:]
    may_go_on = len(rest) > 1 or (rest and not denied and rest[0].joiner == "and")
    if may_go_on and (denied or takes_list or items[0].findings):
        _set([f for item in rest for f in item.findings if not f.says_absent], "unclear")


def _deny_before(chart: Chart, users: dict[int, list[Finding]], cue: Span) -> bool:
    """Deny the finding in "pain: none", and say whether there was one."""
    if not chart.is_break(cue.end):
        return False
    for position in reversed(range(chart.around(cue, 3).start, cue.start)):
        if position in users:
            _set(users[position], "denied", cue)
            return True
        if not chart.has(position, "$small"):
            break
    return False


def _is_qualified(chart: Chart, finding: Finding) -> bool:
    """Say whether a denial holds only for one eye or for some of the time, as in "no pain at first"."""
    window = chart.around(finding.span, _CLAUSE)
    start = max(
        (p + 1 for p in range(window.start, finding.span.start) if chart.is_break(p)), default=window.start
    )
    end = next((p for p in range(finding.span.end, window.stop) if chart.is_break(p)), window.stop - 1)
    clause = [p for p in range(start, end + 1) if p not in finding.span.used]
    sides = (
        chart.any_in(range(start, end), "$left", "$right", "$other_eye") and finding.question.group != "event"
    )
    return sides or chart.any_in(clause, "$qualifier")

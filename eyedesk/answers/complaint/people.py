"""Works out who the patient is, and marks the findings that belong to someone else."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from eyedesk.answers.complaint.findings import Finding
from eyedesk.answers.complaint.matching import Chart

WRITER = "(writer)"
_REACH = 40  # tokens from a person to what is said of them
_OCULAR_REACH = 6  # tokens


class _Person(NamedTuple):
    """Someone named at a place in the text. "He" or "she" `is_guessed` if named in an earlier sentence."""

    place: int
    name: str | None
    is_pronoun: bool = False
    is_guessed: bool = False


def mark_other_people(chart: Chart, findings: list[Finding]) -> None:
    """Take as the patient whoever has the eye complaint, who may be the writer's child or parent."""
    if not chart.spans("$relative", "$bystander"):
        return
    people = _people(chart)
    places = [person.place for person in people]
    owners = {}
    for finding in findings:
        index = bisect_right(places, max(finding.shown)) - 1
        if index >= 0 and places[index] in chart.around(finding.span, _REACH) and people[index].name:
            owners[finding] = people[index]
    patient = _patient(chart, findings, people, owners)
    for finding, person in owners.items():
        if person.name == patient or (person.is_guessed and patient != WRITER):
            continue
        # In "my son threw sand in eye", the son did it and did not suffer it.
        if finding.question.group != "event" or person.is_pronoun or person.name == WRITER:
            finding.set_aside("other_person")


def _people(chart: Chart) -> list[_Person]:
    people: list[_Person] = []
    latest = None
    for span in chart.spans("$relative", "$bystander", "$third", "$self", unless="$not_self"):
        here = chart.starting[span.start]
        if span in (*here.get("$relative", ()), *here.get("$bystander", ())):
            kin = [position for position in span.used if chart.has(position, "$kin")] or span.used
            # "My son" and "my son's eye" are one person.
            people.append(latest := _Person(span.start, chart.tokens[kin[-1]].word.removesuffix("s")))
        elif span in here.get("$self", ()):
            people.append(_Person(span.start, WRITER))
        else:
            is_guessed = latest is None or latest.place not in chart.sentences[span.start]
            people.append(_Person(span.start, latest and latest.name, True, is_guessed))
    return people


def _patient(
    chart: Chart, findings: list[Finding], people: list[_Person], owners: dict[Finding, _Person]
) -> str:
    complaints = [each for each in findings if each.is_present and each.question.is_complaint]
    first = complaints[0].span.start if complaints else len(chart.tokens)
    # "Mother has glaucoma" at the end of a note is family history, but at its start it names the patient.
    candidates = dict.fromkeys(
        person.name
        for person in people
        if person.name not in (None, WRITER) and not person.is_pronoun
        if person.place < first or chart.has(person.place, "$relative")
    )
    counts = Counter(
        owners[each].name for each in complaints if each in owners and _is_of_the_eye(chart, each)
    )
    relative = max(candidates, key=counts.__getitem__, default=None)
    if relative is None:
        return WRITER
    if counts[WRITER] or counts[relative]:
        # A carer's "I see a red patch" reads as their own, so the relative may have to outweigh it.
        return relative if counts[relative] > 2 * counts[WRITER] else WRITER
    speaks_of_self = any(person.name == WRITER and each.is_present for each, person in owners.items())
    return WRITER if speaks_of_self or people[0].name != relative or people[0].place > first else relative


def _is_of_the_eye(chart: Chart, finding: Finding) -> bool:
    nearby = chart.around(finding.span, _OCULAR_REACH)
    return finding.question.group in ("vision", "pain") or chart.any_in(nearby, "$ocular", "$sight")

"""Works out who the patient is, and marks the findings that belong to someone else."""

from bisect import bisect_left
from collections import Counter

from eyedesk.answers.complaint.findings import Finding
from eyedesk.answers.complaint.matching import Chart

WRITER, THIRD_PERSON = "(writer)", "(he or she)"
_REACH = 40  # tokens


def mark_other_people(chart: Chart, findings: list[Finding]) -> None:
    """Take as the patient whoever has the eye complaint, who may be the writer's child or parent."""
    cues = [(span, chart.tokens[span.used[-1]].word) for span in chart.spans("$relative")]
    if not cues:
        return
    relatives = {position: person for span, person in cues for position in span.used}
    named = {position: THIRD_PERSON for span in chart.spans("$third") for position in span.used}
    named |= {span.start: WRITER for span in chart.spans("$self", unless="$not_self")}
    named |= relatives
    places = sorted(named)

    # Who "he" or "she" is at each place: the last relative named, and whether that was in the same sentence.
    antecedents: dict[int, tuple[str | None, bool]] = {}
    latest = None
    for place in places:
        latest = place if place in relatives else latest
        is_close = latest is not None and latest in chart.sentences[place]
        antecedents[place] = (None if latest is None else relatives[latest]), is_close

    def owner(finding: Finding) -> tuple[str | None, bool]:
        """Return whose the finding is, and whether the sentence leaves no doubt of it."""
        index = bisect_left(places, max(finding.shown) + 1) - 1
        if index < 0 or places[index] not in chart.around(finding.span, _REACH):
            return None, False
        place = places[index]
        if finding.question.group == "event" and place in relatives and place < finding.span.start:
            return named[place], False  # in "my son threw sand in eye", the son did it
        return antecedents[place] if named[place] == THIRD_PERSON else (named[place], True)

    owners = {finding: owner(finding) for finding in findings}
    complaints = Counter(
        person
        for finding, (person, _) in owners.items()
        if person and finding.is_present and finding.question.is_complaint and _is_of_the_eye(chart, finding)
    )
    own = complaints.pop(WRITER, 0)
    patient, most = complaints.most_common(1)[0] if complaints else (named[places[0]], 0)
    speaks_of_self = any(person == WRITER and f.is_present for f, (person, _) in owners.items())
    if (own and most <= 2 * own) or (not most and speaks_of_self) or patient == THIRD_PERSON:
        patient = WRITER
    for finding, (person, is_sure) in owners.items():
        is_other = person not in (None, patient)
        if is_other and not is_sure and (patient != WRITER or finding.question.group == "event"):
            is_other = patient == WRITER and chart.any_in(
                range(finding.span.start, finding.span.end), "$third"
            )
        if is_other:
            finding.set_aside("other_person")


def _is_of_the_eye(chart: Chart, finding: Finding) -> bool:
    question = finding.question
    return question.group in ("vision", "pain") or chart.any_in(
        chart.around(finding.span, 6), "$ocular", "$sight"
    )

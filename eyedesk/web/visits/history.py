"""A visit's assessments and events as one timeline."""

from dataclasses import dataclass, field
from datetime import datetime

from eyedesk.clinic.storage.tables import StoredAssessment, Visit, VisitEvent
from eyedesk.clinic.visits import waits
from eyedesk.web.staff.presentation import differences


@dataclass(frozen=True)
class Step:
    """An event, or an assessment with how it differs from the one before."""

    at: datetime
    version: int
    event: VisitEvent | None = None
    assessment: StoredAssessment | None = None
    changes: list[tuple[str, str, str]] = field(default_factory=list)


def timeline(visit: Visit) -> list[Step]:
    """Newest first."""
    steps, before = [], None
    for assessment in visit.assessments:
        entered = assessment.examination | assessment.answers
        steps.append(
            Step(
                assessment.at,
                assessment.version,
                assessment=assessment,
                changes=differences(before or entered, entered),
            )
        )
        before = entered
    steps += [Step(event.at, event.version, event=event) for event in visit.events]
    return sorted(steps, key=waits.order)[::-1]

"""Says in a plain sentence why a patient has their level."""

from collections.abc import Callable, Sequence

from eyedesk.answers.network import Finding
from eyedesk.assessment.result import Decider
from eyedesk.knowledge import Knowledge, Level
from eyedesk.triage.advice import FiredFlag


def reason(
    knowledge: Knowledge,
    level: Level,
    decided_by: Decider,
    flags: Sequence[FiredFlag],
    weighed_most: Sequence[Finding],
    translate: Callable[[str], str] = str,
) -> str:
    """Return the gravest flag's reason or, where a network decided, the symptoms that counted with it."""
    reasons = knowledge.reasons
    if decided_by == "flags":
        return translate(flags[0].reason)
    if decided_by == "open_questions":
        return translate(reasons.open_questions)
    if level == "green":
        return translate(reasons.green)
    labels = [translate(f.label) for f in weighed_most if knowledge.questions[f.id].is_complaint]
    if not labels:
        return translate(reasons.no_symptoms)
    return translate(reasons.symptoms) % {
        "symptoms": "; ".join(label[0].lower() + label[1:] for label in labels)
    }


def reasons_for_clinician(first: str, flags: Sequence[FiredFlag]) -> list[str]:
    """List the reason for the level, and then what every flag has to say."""
    return list(
        dict.fromkeys([first, *(text for f in flags for text in (f.reason, f.for_clinician) if text)])
    )

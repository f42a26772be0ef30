"""An assessment as a FHIR RiskAssessment."""

from datetime import datetime

from eyedesk.assessment import DISCLAIMER, Assessment
from eyedesk.assessment.reasons import reasons_for_clinician
from eyedesk.diagnosis.differential import Candidate
from eyedesk.fhir import names
from eyedesk.fhir.names import Resource
from eyedesk.fhir.responses import QuestionnaireResponse, Reference
from eyedesk.knowledge import Knowledge
from eyedesk.triage.advice import Advice

_RISK_SYSTEM = "http://terminology.hl7.org/CodeSystem/risk-probability"
_RISKS = {"red": "high", "orange": "high", "yellow": "moderate", "green": "low"}
# Validators read R4's rule ras-2 as failed by a prediction that has no probability at all.
_NOT_ESTIMATED = {
    end: {"value": value, "unit": "%", "system": names.UCUM, "code": "%"}
    for end, value in (("low", 0), ("high", 100))
}


def risk_assessment(
    knowledge: Knowledge, result: Assessment, response: QuestionnaireResponse, now: datetime
) -> Resource:
    """Return an assessment as a RiskAssessment.

    The first prediction is the level. Its odds are not estimated, because a flag sets it regardless.
    """
    level = {
        "outcome": {
            "coding": [{"system": names.LEVELS, "code": result.level}],
            "text": headline(knowledge, result),
        },
        "probabilityRange": _NOT_ESTIMATED,
        "qualitativeRisk": {"coding": [{"system": _RISK_SYSTEM, "code": _RISKS[result.level]}]},
        "rationale": " ".join(reasons(knowledge, result)),
    }
    network = [
        {
            "outcome": {
                "coding": [{"system": names.NETWORK_LEVELS, "code": name}],
                "text": f"The triage network's estimate for {name}, before the red flags",
            },
            "probabilityDecimal": _percentage(share),
        }
        for name, share in result.probabilities.items()
    ]
    differential = result.differential
    conditions = [
        *(
            _condition(
                candidate, "No condition fits well." if differential.nothing_fits else "Among the likeliest."
            )
            for candidate in differential.candidates
        ),
        *(_condition(candidate, "Not ruled out.") for candidate in differential.not_ruled_out),
    ]
    resource = {
        "resourceType": "RiskAssessment",
        "extension": [{"url": names.IMMEDIATE, "valueBoolean": result.immediate}],
        "status": "final" if response.status in ("completed", "amended") else "preliminary",
        "method": {"text": provenance(result)},
        "code": {"text": "Eye triage"},
        "subject": _reference(response.subject) or {"display": "An unidentified patient"},
        "encounter": _reference(response.encounter),
        "occurrenceDateTime": now.isoformat(timespec="seconds"),
        "basis": response.id and [{"reference": f"QuestionnaireResponse/{response.id}"}],
        "prediction": [level, *network, *conditions],
        "mitigation": " ".join(instructions(result.advice)),
        "note": [{"text": DISCLAIMER}],
    }
    return {name: value for name, value in resource.items() if value}


def headline(knowledge: Knowledge, result: Assessment) -> str:
    """Word the level, and how soon to be seen, in one line."""
    title = knowledge.levels[result.level].title
    return (
        f"{result.level.capitalize()} ({title}): {result.advice.when}{'. Minutes matter' * result.immediate}"
    )


def reasons(knowledge: Knowledge, result: Assessment) -> list[str]:
    """List the reasons for the level, as sentences for a clinician."""
    found = reasons_for_clinician(result.reason, result.flags)
    if result.weighed_most:
        found.append(f"Weighed most: {'; '.join(map(str, result.weighed_most))}.")
    if result.open_questions:
        labels = "; ".join(knowledge.questions[id].label for id in result.open_questions)
        found.append(f"Unanswered, so a red flag is still possible: {labels}.")
    return found


def instructions(advice: Advice) -> list[str]:
    """List the patient's advice as sentences, starting with when and where to go."""
    route = [f"{advice.when}.", advice.where, advice.out_of_hours]
    return [*route, *advice.do, *advice.avoid, *advice.seek_help_sooner]


def provenance(result: Assessment) -> str:
    """Name the models and the knowledge that made an assessment."""
    return f"eyedesk, with {' and '.join(result.models.values())}, and knowledge {result.knowledge_version}"


def _percentage(share: float) -> float:
    return round(100 * share, 2)


def _condition(candidate: Candidate, rationale: str) -> Resource:
    coding = [
        {"system": names.CONDITIONS, "code": candidate.id},
        {"system": names.ICD_10, "code": candidate.icd10},
    ]
    return {
        "outcome": {"coding": coding, "text": candidate.name},
        "probabilityDecimal": _percentage(candidate.probability),
        "rationale": rationale,
    }


def _reference(given: Reference | None) -> Resource | None:
    """Without a link to a contained resource, which would lead nowhere from ours."""
    if given is None:
        return None
    contained = (given.reference or "").startswith("#")
    return given.model_dump(exclude_defaults=True, exclude={"reference"} if contained else None)

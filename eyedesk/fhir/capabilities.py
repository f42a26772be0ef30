"""The resources in which a FHIR server describes itself."""

from eyedesk.fhir import names
from eyedesk.fhir.names import Resource

ASSESS_OPERATION: Resource = {
    "resourceType": "OperationDefinition",
    "id": "assess",
    "url": names.OPERATION,
    "name": "Assess",
    "status": "active",
    "kind": "operation",
    "description": "Triages the patient who gave these answers. Nothing is stored.",
    "affectsState": False,
    "code": "assess",
    "resource": ["QuestionnaireResponse"],
    "system": False,
    "type": True,
    "instance": False,
    "parameter": [
        {"name": "response", "use": "in", "min": 1, "max": "1", "type": "QuestionnaireResponse"},
        {"name": "return", "use": "out", "min": 1, "max": "1", "type": "RiskAssessment"},
    ],
}


def capability_statement(today: str) -> Resource:
    """Return the CapabilityStatement that lists what this server offers."""
    return {
        "resourceType": "CapabilityStatement",
        "status": "active",
        "date": today,
        "kind": "instance",
        "implementation": {"description": "eyedesk"},
        "fhirVersion": "4.0.1",
        "format": ["json"],
        "rest": [
            {
                "mode": "server",
                "resource": [
                    {"type": "Questionnaire", "interaction": [{"code": "read"}]},
                    {"type": "OperationDefinition", "interaction": [{"code": "read"}]},
                    {
                        "type": "QuestionnaireResponse",
                        "operation": [{"name": "assess", "definition": names.OPERATION}],
                    },
                ],
            }
        ],
    }

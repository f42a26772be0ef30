"""The names by which other systems know our resources and codes. They are the same at every site."""

from typing import Any

Resource = dict[str, Any]

QUESTIONNAIRE_ID = "eyedesk-triage"
QUESTIONNAIRE = "urn:eyedesk:questionnaire:triage"
OPERATION = "urn:eyedesk:operation:assess"
ANSWERS = "urn:eyedesk:answer"
LEVELS = "urn:eyedesk:level"
NETWORK_LEVELS = "urn:eyedesk:network-level"
CONDITIONS = "urn:eyedesk:condition"
IMMEDIATE = "urn:eyedesk:extension:immediate"

UCUM = "http://unitsofmeasure.org"
ICD_10 = "http://hl7.org/fhir/sid/icd-10"
EXTENSIONS = "http://hl7.org/fhir/StructureDefinition/"

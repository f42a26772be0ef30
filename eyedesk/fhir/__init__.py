"""FHIR R4: the Questionnaire out, a QuestionnaireResponse in, a RiskAssessment out. Nothing is stored."""

from eyedesk.fhir.questionnaire import questionnaire
from eyedesk.fhir.responses import answers_of
from eyedesk.fhir.risk_assessment import risk_assessment

__all__ = ["answers_of", "questionnaire", "risk_assessment"]

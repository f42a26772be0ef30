"""FHIR as another system would write it."""

from eyedesk.fhir import names

ASSESS = "/fhir/QuestionnaireResponse/$assess"
QUESTIONNAIRE = "/fhir/Questionnaire/eyedesk-triage"


def coded(code):
    return {"valueCoding": {"system": names.ANSWERS, "code": code}}


def item(id, answer):
    values = answer if isinstance(answer, list) else [answer]
    answers = [
        value
        if isinstance(value, dict)
        else coded(value)
        if isinstance(value, str)
        else {"valueDecimal": value}
        for value in values
    ]
    return {"linkId": id, "answer": answers}


def response_of(answers, **members):
    group = {"linkId": "screen.any", "item": [item(id, answer) for id, answer in answers.items()]}
    return {
        "resourceType": "QuestionnaireResponse",
        "questionnaire": names.QUESTIONNAIRE,
        "status": "completed",
        "subject": {"reference": "Patient/1"},
        "item": [group],
        **members,
    }

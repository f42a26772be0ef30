"""A CDS Hooks service: the patient's latest QuestionnaireResponse in, a card out."""

import re
from datetime import UTC, date, datetime
from typing import Any, Literal
from uuid import uuid4

from pydantic import Field

from eyedesk.assessment import DISCLAIMER, Assessor
from eyedesk.errors import InputError
from eyedesk.fhir import names
from eyedesk.fhir.names import Resource
from eyedesk.fhir.responses import Element, QuestionnaireResponse, Text, answers_of
from eyedesk.fhir.risk_assessment import headline, instructions, provenance, reasons

PREFETCH_KEY = "questionnaireResponse"
SERVICE = {
    "id": "eyedesk-triage",
    "hook": "patient-view",
    "title": "Eye triage",
    "description": f"How urgently the patient should be seen, from their latest answers. {DISCLAIMER}",
    "prefetch": {
        PREFETCH_KEY: "QuestionnaireResponse?patient={{context.patientId}}"
        f"&questionnaire={names.QUESTIONNAIRE}&status=completed,amended&_sort=-authored&_count=1"
    },
    "usageRequirements": "Send the prefetch. This service never calls the FHIR server.",
}
_INDICATORS = {"red": "critical", "orange": "warning", "yellow": "warning", "green": "info"}
_LONGEST_SUMMARY = 139
_FRESH_DAYS = 1


class NoPrefetch(InputError):
    """The client did not send what the service needs."""


class Context(Element):
    """The context of a `patient-view` hook."""

    patientId: Text


class HookRequest(Element):
    """A CDS Hooks call to the service."""

    hook: Literal["patient-view"]
    hookInstance: Text
    context: Context
    prefetch: dict[str, dict[str, Any] | None] = Field(default={})


class Entry(Element):
    """One entry of a Bundle."""

    resource: dict[str, Any] = Field(default={})


class Bundle(Element):
    """A FHIR Bundle, as a search in the prefetch returns."""

    entry: list[Entry] = Field(default=[])


def cards(assessor: Assessor, request: HookRequest, today: date) -> list[Resource]:
    """Return one card with the level, or none for a patient who has given no answers."""
    response = _latest_response(request)
    if response is None:
        return []
    subject = (response.subject and response.subject.reference) or ""
    named = re.search(r"(?:^|/)Patient/([^/]+)", subject)
    if named and named[1] != request.context.patientId.removeprefix("Patient/"):
        raise InputError("the QuestionnaireResponse is another patient's")
    knowledge = assessor.knowledge
    result = assessor.assess(answers_of(knowledge, response))
    differential = result.differential
    sections = {
        "Why": reasons(knowledge, result),
        "Advice for the patient": instructions(result.advice),
        "No condition fits well; the nearest are" if differential.nothing_fits else "It may be": [
            f"{candidate.name}: {candidate.probability:.0%}" for candidate in differential.candidates
        ],
        "Not ruled out": [candidate.name for candidate in differential.not_ruled_out],
    }
    detail = [
        f"**{title}**\n\n" + "\n".join(f"- {_plain(line)}" for line in lines)
        for title, lines in sections.items()
        if lines
    ]
    summary = f"Eye triage{_if_old(response, today)}. {headline(knowledge, result)}"
    return [
        {
            "uuid": str(uuid4()),
            "summary": summary[:_LONGEST_SUMMARY],
            "indicator": _INDICATORS[result.level],
            "detail": "\n\n".join([*detail, f"From {provenance(result)}. {DISCLAIMER}"]),
            "source": {"label": "eyedesk"},
        }
    ]


def _latest_response(request: HookRequest) -> QuestionnaireResponse | None:
    fetched = request.prefetch.get(PREFETCH_KEY, {"resourceType": "OperationOutcome"})
    if fetched is None:  # the client looked, and there is none
        return None
    if fetched.get("resourceType") == "OperationOutcome":
        raise NoPrefetch(f"send prefetch.{PREFETCH_KEY}; this service does not call the FHIR server")
    if fetched.get("resourceType") != "Bundle":
        return QuestionnaireResponse.read(fetched)
    responses = [
        QuestionnaireResponse.read(entry.resource)
        for entry in Bundle.read(fetched).entry
        if entry.resource.get("resourceType") == "QuestionnaireResponse"
    ]
    # A server may ignore the sorting that it was asked for.
    return max(responses, key=_written_at, default=None)


def _written_at(response: QuestionnaireResponse) -> datetime:
    written = response.authored or "0002"
    try:
        time = datetime.fromisoformat(written + "-01-01"[len(written) - 4 :])  # FHIR allows a bare year
    except ValueError:
        raise InputError("QuestionnaireResponse.authored: not a date and time") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _if_old(response: QuestionnaireResponse, today: date) -> str:
    """Word the answers' age if they are old or undated. Last month's green must not pass for today's."""
    if not response.authored:
        return ", from undated answers"
    days = (today - _written_at(response).date()).days
    return f", from answers {days} days old" if days > _FRESH_DAYS else ""


def _plain(text: str) -> str:
    """Escape Markdown, so that a clinic's own wording cannot turn into links or markup."""
    return re.sub(r"[\\`*_\[\]<>&]", r"\\\g<0>", text)

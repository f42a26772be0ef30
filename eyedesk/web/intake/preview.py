"""What the form, as it stands, would come to."""

from dataclasses import dataclass

from eyedesk.clinic import Clinic
from eyedesk.clinic.decisions import Decision, needs_sign_off, propose
from eyedesk.clinic.intake import Evaluation, evaluate
from eyedesk.clinic.tables import StoredAssessment
from eyedesk.errors import FieldError
from eyedesk.web.intake.form import IntakeForm


@dataclass(frozen=True)
class Preview:
    """`evaluation` and `proposal` are None until there is something to assess."""

    evaluation: Evaluation | None
    proposal: Decision | None
    next_question: str | None
    not_needed: set[str]
    needs_sign_off: bool

    @property
    def level(self) -> str:
        return self.proposal.level if self.proposal else ""


def preview(clinic: Clinic, form: IntakeForm, previous: StoredAssessment | None) -> Preview:
    not_needed = form.not_needed()
    try:
        evaluation = evaluate(clinic, form.answers, form.examination, form.patient.born)
    except FieldError:
        return Preview(None, None, None, not_needed, False)
    result, proposal = evaluation.result, propose(evaluation, previous)
    # A question that could raise a flag comes before one that would only sharpen the differential.
    candidates = [*result.open_questions, result.differential.next_question]
    next_question = next((id for id in candidates if id and id not in not_needed), None)
    signed = form.override is not None and needs_sign_off(evaluation, proposal, form.override)
    return Preview(evaluation, proposal, next_question, not_needed, signed)

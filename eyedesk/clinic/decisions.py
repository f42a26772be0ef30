"""How a recommended level becomes the visit's level: accepted, kept, or overridden."""

from dataclasses import dataclass
from typing import Literal

from eyedesk.clinic.fields import Fields, Note
from eyedesk.clinic.intake import Evaluation
from eyedesk.clinic.roles import Actor, Permission
from eyedesk.clinic.tables import StoredAssessment
from eyedesk.errors import FieldError
from eyedesk.knowledge import RANK, Level

# `kept`: an earlier decision by a person stands, although the recommendation differs from it.
Basis = Literal["self_triage", "accepted", "kept", "overridden"]
_FREE_TEXT = {"drug_allergies", "medicines", "note"}


class Override(Fields):
    level: Level
    reason: Note = ""


@dataclass(frozen=True, slots=True)
class Decision:
    level: str
    basis: Basis
    reason: str = ""
    signed_off_by: str | None = None


def propose(evaluation: Evaluation, previous: StoredAssessment | None) -> Decision:
    """The level if nobody overrides it.

    Recalculation never lowers a level that a person set. A person's lowering stands only while the findings
    and the flags are the ones that they saw.
    """
    recommended = evaluation.result.level
    if previous and previous.basis != "self_triage" and previous.level != recommended:
        if RANK[previous.level] > RANK[recommended]:
            return Decision(previous.level, "kept", previous.reason)
        if _same_findings(evaluation, previous):
            return Decision(previous.level, "kept", previous.reason, previous.signed_off_by)
    return Decision(recommended, "accepted")


def needs_sign_off(evaluation: Evaluation, proposal: Decision, override: Override) -> bool:
    return override.level != proposal.level and RANK[override.level] < RANK[evaluation.floor]


def decide(
    evaluation: Evaluation, previous: StoredAssessment | None, override: Override | None, signer: Actor
) -> Decision:
    proposal = propose(evaluation, previous)
    if override is None or override.level == proposal.level:
        return proposal
    problems = {}
    if not override.reason:
        problems["reason"] = f"say why the level should be {override.level} and not {proposal.level}"
    below_a_flag = needs_sign_off(evaluation, proposal, override)
    # A token may hold the clinician's role, but it is not a named person.
    if below_a_flag and not (signer.may(Permission.SIGN_OFF) and signer.staff_id):
        problems["signer"] = (
            f"a red flag asks for {evaluation.floor}, so a clinician must sign off {override.level}"
        )
    if problems:
        raise FieldError(**problems)
    signature = f"{signer.name} ({signer.handle})" if below_a_flag else None
    return Decision(override.level, "overridden", override.reason, signature)


def _same_findings(evaluation: Evaluation, previous: StoredAssessment) -> bool:
    examined = evaluation.examination.model_dump(exclude=_FREE_TEXT, exclude_defaults=True)
    return (
        evaluation.answers == previous.answers
        and examined
        == {name: found for name, found in previous.examination.items() if name not in _FREE_TEXT}
        and evaluation.result.level == previous.recommended
        and {flag.id for flag in evaluation.result.flags} <= {flag["id"] for flag in previous.result["flags"]}
    )

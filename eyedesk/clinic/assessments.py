"""Saves assessments: the first, which makes a visit, and each later one, which adds to its history.

A request's `key` is any text unique to it. Sent again with the same key and content, it is saved once.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from eyedesk.clinic import alerts, archive, audit, settings, states, visits
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.credentials import digest, new_secret
from eyedesk.clinic.decisions import Decision, Override, decide, propose
from eyedesk.clinic.drafts import EXPECTED_FOR, Draft, draft
from eyedesk.clinic.errors import Conflict
from eyedesk.clinic.intake import Evaluation, Intake, as_findings, entered_in, evaluate
from eyedesk.clinic.patients import facts, filing, register
from eyedesk.clinic.roles import Actor, Permission
from eyedesk.clinic.summary import summarise
from eyedesk.clinic.tables import Fact, Patient, StoredAssessment, Visit
from eyedesk.errors import FieldError


class Submission:
    """An intake on its way into the records."""

    def __init__(self, clinic: Clinic, intake: Intake, key: str | None, *rest: object) -> None:
        # Loading the models, or refusing an answer, should not keep other writers waiting.
        as_findings(clinic.assessor(), intake.answers, intake.examination)
        self.clinic, self.details = clinic, intake.patient
        self.key = digest(key or new_secret())
        self.digest = digest(json.dumps([intake.model_dump(), *rest], sort_keys=True, default=str))

    def already_saved(self, session: Session) -> Visit | None:
        earlier = session.scalar(select(StoredAssessment).filter_by(request_key=self.key))
        if earlier and earlier.request_digest != self.digest:
            message = f"This form was already saved, with different entries, as visit {earlier.visit_id}."
            raise Conflict(message, earlier.visit_id)
        return visits.load(session, earlier.visit_id) if earlier else None

    def open_visit(
        self, session: Session, actor: Actor, drafted: Draft, decision: Decision, state: states.State
    ) -> Visit:
        patient = drafted.recognition.patient or register.add(session, self.details)
        visit = Visit(patient=patient, version=1, created_at=self.clinic.now())
        _add_assessment(self.clinic, session, actor, visit, drafted.evaluation, decision, self)
        states.enter(visit, state, self.clinic.now(), actor.name, settings.stored(session))
        session.add(visit)
        session.flush()
        self._update_patient(session, actor, visit, drafted, [])
        return visit

    def add_to_visit(
        self,
        session: Session,
        actor: Actor,
        visit: Visit,
        drafted: Draft,
        decision: Decision,
        *,
        arrived: bool,
    ) -> None:
        clinic, previous = self.clinic, visit.latest
        before = facts.statements(entered_in(previous, visit.patient.born))
        if drafted.recognition.patient is not visit.patient:
            former = filing.refile(clinic, session, actor, visit, drafted.recognition.patient or self.details)
            if former:
                reconsider(clinic, session, actor, former)
        elif arrived and visit.state in states.AWAY:
            visits.refuse_a_second_place(session, visit)
        _add_assessment(clinic, session, actor, visit, drafted.evaluation, decision, self)
        visit.unclaimed_since = None
        if arrived and visit.state in states.AWAY:
            states.enter(visit, "waiting", clinic.now(), actor.name, settings.stored(session))
        # A self-triage's facts were the patient's word. They are now recorded under a member of staff's name.
        corrected = self._update_patient(
            session, actor, visit, drafted, [] if previous.basis == "self_triage" else before
        )
        # Even the name of an answer says something of health. The visit's own history has the particulars.
        changed = ", ".join([*corrected, f"findings ({_count_changes(previous, visit.latest)})"])
        audit.record(clinic, session, actor, "reassessed a visit", f"changed {changed}", visit)

    def _update_patient(
        self, session: Session, actor: Actor, visit: Visit, drafted: Draft, before: facts.Statements
    ) -> list[str]:
        """Write the intake's details and facts on the patient. Returns the details that changed."""
        patient, now, version = visit.patient, self.clinic.now(), visit.patient.version
        corrected = register.change(session, patient, drafted.recognition.changes, now, actor.name, visit.id)
        if corrected:
            _note_corrections(self.clinic, actor, visit, corrected)
            audit.record(self.clinic, session, actor, "corrected a patient", ", ".join(corrected), visit)
        facts.withdraw(drafted.corrected, now, actor.name, "Corrected on reassessment")
        facts.record(patient, drafted.evaluation.entered, now, actor.name, visit.id, before)
        if patient.version != version:
            reconsider(self.clinic, session, actor, patient, corrected=corrected, but=visit)
        return corrected


def create_visit(
    clinic: Clinic,
    actor: Actor,
    intake: Intake,
    *,
    key: str | None = None,
    state: Literal["waiting", "expected"] = "waiting",
    override: Override | None = None,
    signer: Actor | None = None,
) -> Visit:
    """Start a visit or, for a patient who is already waiting or awaited, add to the one that they have.

    `signer` is a clinician who has just proved who they are.
    """
    actor.require(Permission.TRIAGE)
    submission = Submission(clinic, intake, key, state, override)
    with visits.changing(clinic) as session:
        if saved := submission.already_saved(session):
            return saved
        drafted = draft(clinic, session, intake)
        decision = _decide(drafted, override, signer or actor)
        if visit := drafted.visit:
            visit.version += 1
            submission.add_to_visit(session, actor, visit, drafted, decision, arrived=state == "waiting")
        else:
            visit = submission.open_visit(session, actor, drafted, decision, state)
            audit.record(clinic, session, actor, "created a visit", visit=visit)
        _audit_override(clinic, session, actor, signer, visit)
        return visit


def reassess(
    clinic: Clinic,
    actor: Actor,
    visit_id: int,
    intake: Intake,
    *,
    version: int,
    key: str | None = None,
    override: Override | None = None,
    signer: Actor | None = None,
    arrived: bool = False,
) -> Visit:
    """Replace the last intake whole. With `arrived`, a patient who was away starts waiting."""
    actor.require(Permission.TRIAGE)
    submission = Submission(clinic, intake, key, visit_id, override, arrived)
    with visits.changing(clinic) as session:
        if saved := submission.already_saved(session):
            return saved
        visit = visits.load(session, visit_id)
        visits.advance(visit, version)
        if visit.state == "closed":
            raise FieldError(state="this visit is closed; start a new visit for the patient")
        drafted = draft(clinic, session, intake, visit)
        decision = _decide(drafted, override, signer or actor)
        submission.add_to_visit(session, actor, visit, drafted, decision, arrived=arrived)
        _audit_override(clinic, session, actor, signer, visit)
        return visit


def saved_as(clinic: Clinic, actor: Actor, key: str) -> int | None:
    """Return the id of the visit to which a request with this key was saved, if one was."""
    actor.require(Permission.TRIAGE)
    with clinic.database.reading() as session:
        return session.scalar(select(StoredAssessment.visit_id).filter_by(request_key=digest(key)))


def reconsider(
    clinic: Clinic,
    session: Session,
    actor: Actor,
    patient: Patient,
    *,
    corrected: Sequence[str] = (),
    withdrawn: Sequence[Fact] = (),
    but: Visit | None = None,
) -> None:
    """Assess a patient's open visits again, because their record has changed. No level that was set falls."""
    now = clinic.now()
    open_visits = select(Visit).where(Visit.patient_id == patient.id, Visit.state != "closed")
    # One that was merely never closed is history, and should raise no alert today.
    live = or_(Visit.state == "waiting", Visit.alert_at.is_not(None), Visit.created_at > now - EXPECTED_FOR)
    for visit in session.scalars(open_visits.where(live).order_by(Visit.id)).all():
        if visit is but:
            continue
        previous = visit.latest
        entered = facts.without(entered_in(previous, patient.born), withdrawn)
        evaluation = _evaluate_again(clinic, entered, patient)
        if evaluation and _is_unchanged(evaluation, previous):
            evaluation = None
        if corrected or evaluation:
            visit.version += 1
        if corrected:
            _note_corrections(clinic, actor, visit, corrected)
        if evaluation:
            decision = propose(evaluation, visit.assessments)
            if decision.basis == "accepted":
                decision = replace(
                    decision, basis="self_triage" if previous.basis == "self_triage" else "recalculated"
                )
            _add_assessment(clinic, session, actor, visit, evaluation, decision)
            audit.record(clinic, session, actor, "had a visit recalculated", visit=visit)


def _evaluate_again(clinic: Clinic, entered: dict[str, object], patient: Patient) -> Evaluation | None:
    """Leave out any answer that the knowledge no longer takes. None if that leaves nothing to assess."""
    try:
        return evaluate(clinic, entered, patient.born, facts.current(patient.facts, clinic.now()))
    except FieldError as error:
        usable = {name: value for name, value in entered.items() if name not in error.problems}
        return _evaluate_again(clinic, usable, patient) if usable != entered else None


def _is_unchanged(evaluation: Evaluation, previous: StoredAssessment) -> bool:
    examination = evaluation.examination.model_dump(exclude_defaults=True)
    return (evaluation.answers, examination) == (previous.answers, previous.examination)


def _decide(drafted: Draft, override: Override | None, signer: Actor) -> Decision:
    if drafted.recognition.problems:
        raise FieldError(**drafted.recognition.problems)
    return decide(drafted.evaluation, drafted.history, override, signer)


def _add_assessment(
    clinic: Clinic,
    session: Session,
    actor: Actor,
    visit: Visit,
    evaluation: Evaluation,
    decision: Decision,
    submission: Submission | None = None,
) -> None:
    result, now = evaluation.result, clinic.now()
    level_changed = bool(visit.assessments) and decision.level != visit.level
    archive.keep(session, evaluation.assessor, now)
    # Like its flag, `immediate` outlasts the answer that raised it.
    visit.immediate = decision.level == "red" and (result.immediate or bool(visit.immediate))
    visit.level, visit.eye, visit.age = decision.level, evaluation.examination.eye, _age_in(evaluation)
    visit.assessments.append(
        StoredAssessment(
            version=visit.version,
            request_key=submission.key if submission else digest(new_secret()),
            request_digest=submission.digest if submission else "",
            at=now,
            by=actor.name,
            answers=evaluation.answers,
            examination=evaluation.examination.model_dump(exclude_defaults=True),
            entered=evaluation.entered,
            result=result.to_dict(),
            triage_model=result.models["triage"],
            diagnosis_model=result.models["diagnosis"],
            knowledge_version=result.knowledge_version,
            examination_version="",
            recommended=result.level,
            level=decision.level,
            basis=decision.basis,
            reason=decision.reason,
            signed_off_by=decision.signed_off_by,
        )
    )
    visit.summary = summarise(evaluation, visit.assessments)
    if level_changed:
        due = alerts.due(visit, now, settings.stored(session))
        visit.alert_at = due and min(due, visit.alert_at or due)


def _age_in(evaluation: Evaluation) -> float | None:
    age = evaluation.answers.get("age")
    return None if isinstance(age, str) else age


def _note_corrections(clinic: Clinic, actor: Actor, visit: Visit, corrected: Sequence[str]) -> None:
    """The old details stay with the patient, since the visit may turn out to be somebody else's."""
    note = ", ".join("date of birth" if name == "born" else name for name in corrected)
    states.add_event(visit, "details_corrected", clinic.now(), actor.name, note)


def _count_changes(earlier: StoredAssessment, later: StoredAssessment) -> int:
    before, after = earlier.answers | earlier.examination, later.answers | later.examination
    return sum(before.get(name) != after.get(name) for name in before | after)


def _audit_override(
    clinic: Clinic, session: Session, actor: Actor, signer: Actor | None, visit: Visit
) -> None:
    if visit.latest.basis == "overridden":
        audit.record(clinic, session, actor, "overrode a level", visit=visit)
        if visit.latest.signed_off_by:
            audit.record(clinic, session, signer or actor, "signed off a level", visit=visit)

"""Works out, without saving, whose an intake is, which visit it joins, and its level.

The live result and the save both come through here, so they cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, visits
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.examination import Examination
from eyedesk.clinic.fields import LONGEST_NOTE
from eyedesk.clinic.intake import Evaluation, Findings, Intake, as_findings, entered_in, evaluate
from eyedesk.clinic.patients import facts, register
from eyedesk.clinic.patients.identity import PossibleDuplicate, Recognition, likely_duplicates, recognise
from eyedesk.clinic.storage.tables import Fact, Patient, Visit
from eyedesk.clinic.visits.decisions import History
from eyedesk.clinic.visits.states import EXPECTED_FOR
from eyedesk.knowledge import Knowledge

_LONGEST_WAIT = timedelta(hours=12)  # past which a visit was left waiting by mistake


@dataclass(frozen=True)
class Draft:
    """An intake as it would be saved.

    `visit` is the one to add to, if any. `corrected` are its own facts that this intake withdraws.
    """

    clinic: Clinic
    recognition: Recognition
    visit: Visit | None
    entered: Findings
    born: date | None
    on_record: list[Fact]
    corrected: list[Fact]
    is_added: bool  # as a new intake, to the visit that the patient already has

    @cached_property
    def evaluation(self) -> Evaluation:
        """The assessment. Raises `FieldError` while there is nothing to assess."""
        return evaluate(self.clinic, self.entered, self.born, self.on_record)

    @property
    def history(self) -> History:
        return self.visit.assessments if self.visit else ()


def draft(
    clinic: Clinic, session: Session, intake: Intake, entered: Findings, visit: Visit | None = None
) -> Draft:
    """Work out a new intake or, given the `visit`, a reassessment. `entered` is from `as_findings`."""
    now = clinic.now()
    recognition = recognise(session, intake, entered.get("age"), now, visit)
    patient = recognition.patient
    recorded, corrected = list(patient.facts) if patient else [], []
    is_added = False
    if visit:
        own = register.facts_to_move(visit)
        corrected = facts.corrected(own, entered_in(visit.latest, visit.patient.born), entered)
        recorded = [fact for fact in dict.fromkeys([*recorded, *own]) if fact not in corrected]
    elif patient and (visit := _visit_under_way(session, patient, now)):
        earlier = entered_in(visit.latest, patient.born)
        entered, is_added = _added_to(earlier, entered, clinic.assessor().knowledge), True
    born = (recognition.changes.get("born", patient.born) if patient else None) or intake.patient.born
    return Draft(clinic, recognition, visit, entered, born, facts.current(recorded, now), corrected, is_added)


def preview_intake(
    clinic: Clinic, actor: Actor, intake: Intake, visit_id: int | None = None
) -> tuple[Draft, list[PossibleDuplicate]]:
    """Work out an intake that is still being typed, with the known patients whom it may be for."""
    actor.require(Permission.TRIAGE)
    with clinic.database.reading(snapshot=True) as session:
        visit = None if visit_id is None else visits.load(session, visit_id)
        entered = as_findings(clinic.assessor(), intake.answers, intake.examination)
        drafted, own = draft(clinic, session, intake, entered, visit), visit.patient if visit else None
        offered = likely_duplicates(
            session, intake.patient, drafted.entered.get("age"), clinic.now(), but=own
        )
    audit_offered(clinic, actor, offered)
    if (patient := drafted.recognition.patient) and patient is not own:
        audit.record_view(clinic, actor, "saw a patient's facts", patient=patient)
    return drafted, offered


def audit_offered(clinic: Clinic, actor: Actor, offered: Sequence[PossibleDuplicate]) -> None:
    """Record in the audit trail which possible duplicates were shown."""
    if offered:
        audit.record_ids(clinic, actor, "saw similar patients", (e.patient.id for e in offered), "patients")


def _visit_under_way(session: Session, patient: Patient, now: datetime) -> Visit | None:
    """Find the visit where a patient is waiting, expected or being chased, so that they have only one."""
    recent = Visit.created_at > now - EXPECTED_FOR
    waiting = and_(Visit.state == "waiting", Visit.waiting_since > now - _LONGEST_WAIT)
    awaited = or_(Visit.state == "expected", Visit.alert_at.is_not(None))
    query = select(Visit.id).filter_by(patient_id=patient.id)
    query = query.where(or_(waiting, and_(recent, awaited)))
    visit_id = session.scalar(query.order_by((Visit.state == "waiting").desc(), Visit.id.desc()).limit(1))
    return visits.load(session, visit_id) if visit_id else None


def _added_to(earlier: Findings, later: Findings, knowledge: Knowledge) -> Findings:
    """Add a visit's complaints, measurements and note to a later intake.

    Not its denials, dates or side, which could play down a new complaint. The record has its facts.
    """
    complaints = {
        id for id, q in knowledge.questions.items() if q.is_complaint and earlier.get(id) != q.absent
    }
    measured = {name for name in Examination.model_fields if name.startswith(("acuity", "pressure", "ph"))}
    if "acuity_scale" in later:  # it would give an earlier bare number another meaning
        measured -= {"acuity_right", "acuity_left"}
    carried = {name: found for name, found in earlier.items() if name in complaints | measured}
    lines = dict.fromkeys(line for each in (earlier, later) for line in each.get("note", "").splitlines())
    # The visit's history has the earlier note in any case.
    note = {"note": joined} if 0 < len(joined := "\n".join(lines)) <= LONGEST_NOTE else {}
    return carried | later | note

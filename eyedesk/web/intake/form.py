"""Reads the intake form. A wrong entry is set aside and named, so that the rest still give a level."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any, TypeVar

from werkzeug.datastructures import MultiDict

from eyedesk.answers.questionnaire import Questionnaire
from eyedesk.answers.writing import as_typed
from eyedesk.clinic.dates import DateOrder
from eyedesk.clinic.examination import ALSO_ANSWERS, Examination
from eyedesk.clinic.fields import Fields
from eyedesk.clinic.intake import Intake, as_findings, entered_in
from eyedesk.clinic.patients.details import PatientDetails, details_of
from eyedesk.clinic.storage.tables import Patient, StoredAssessment
from eyedesk.clinic.visits.decisions import Override
from eyedesk.errors import FieldError, InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.answers import cells
from eyedesk.knowledge.entries import Question
from eyedesk.web.current import current_assessor
from eyedesk.web.intake.layout import bands
from eyedesk.web.intake.review import NOT_SURE, REVIEW, Review
from eyedesk.web.staff.presentation import day

Values = MultiDict[str, str]
Part = TypeVar("Part", bound=Fields)

ANSWER = "q-"  # before a question's id, so that it cannot clash with another field
SOMEONE_NEW = "new"
_questionnaire = lru_cache(maxsize=4)(Questionnaire)


def control_name(id: str) -> str:
    """Return the name of the form's field for a question."""
    return id if id in ALSO_ANSWERS else ANSWER + id


@lru_cache(maxsize=4)
def questions_by_control(knowledge: Knowledge) -> dict[str, Question]:
    """Return each question by the name of its field."""
    return {control_name(id): question for id, question in knowledge.questions.items()}


def held(values: Values, name: str) -> list[str]:
    """List what a field holds, without blanks."""
    return [value for value in values.getlist(name) if value.strip()]


class IntakeForm:
    """The form as it was sent, read into a patient, an examination and answers, with any `problems`."""

    def __init__(self, knowledge: Knowledge, values: Values, date_order: DateOrder = "day_first") -> None:
        self.knowledge, self.values, self._date_order = knowledge, MultiDict(values), date_order
        self.problems: dict[str, str] = {}
        self.review = Review.read(values.get(REVIEW, ""))
        self.patient = self._patient()
        self.examination = self._part(Examination, {})
        self.answers = self._answers()
        self._check_together()
        self.override = self._override()

    @property
    def patient_id(self) -> int | None:
        """The known patient whom the nurse has picked."""
        return self.values.get("who", type=int)

    def holds(self, name: str, value: str) -> bool:
        """Say whether a field has this value, which may be a doubt or the reply to a topic."""
        there = held(self.values, name)
        is_doubt = value == NOT_SURE and name in self.review.unsure and not there
        return is_doubt or value in there or self.review.topics.get(name) == value

    def draft(self) -> Intake:
        """Return the intake as far as it can be read."""
        # A choice names its patient, so that one made for a namesake cannot rename the next one picked.
        record, _, whose = self.values.get("record", "").partition(" ")
        chosen = record in ("keep", "correct") and whose == self.values.get("who", "")
        return Intake(
            patient=self.patient,
            patient_id=self.patient_id,
            new_patient=self.values.get("who") == SOMEONE_NEW,
            record=record if chosen else None,  # type: ignore[arg-type]
            answers=self.answers,
            examination=self.examination,
        )

    def intake(self) -> Intake:
        """Return the intake, or raise `FieldError` unless the form is fit to save."""
        named = self.values.get("name", "").strip() or self.patient_id
        if problems := ({} if named else {"name": "enter the name, or Unknown"}) | self.problems:
            raise FieldError(**problems)
        return self.draft()

    def not_needed(self, assessed: Mapping[str, Any]) -> set[str]:
        """List the follow-up questions that nothing `assessed` has prompted, and that hold nothing."""
        questions = self.knowledge.questions
        if_denied = {id: question.absent for id, question in questions.items() if question.absent}
        closed = _questionnaire(self.knowledge).closed(if_denied | self.answers | dict(assessed))
        closed -= {id for id in closed if questions[id].group == "examination" or id in ALSO_ANSWERS}
        return {id for id in closed if self.values.get(ANSWER + id, "") in ("", questions[id].absent)}

    def _check_together(self) -> None:
        """Set aside an answer that contradicts another entry."""
        try:
            as_findings(current_assessor(), self.answers, self.examination)
        except FieldError as error:
            self.problems |= {control_name(id): problem for id, problem in error.problems.items()}
            self.answers = {id: answer for id, answer in self.answers.items() if id not in error.problems}

    def _patient(self) -> PatientDetails:
        """An empty box clears its detail, but for the name, which stays as the record has it."""
        details = self._part(PatientDetails, {"name": "?", "born": None, "number": "", "phone": ""})
        if self.values.get("name", "").strip():
            return details
        return PatientDetails.model_construct(details.model_fields_set - {"name"}, **dict(details))

    def _part(self, kind: type[Part], otherwise: dict[str, Any]) -> Part:
        given = {name: value for name in kind.model_fields if (value := self.values.get(name, "").strip())}
        while True:  # setting one entry aside can undo another, as a scale does an acuity
            try:
                return kind.read(otherwise | given, self._date_order)
            except FieldError as error:
                self.problems |= error.problems
                given = {name: value for name, value in given.items() if name not in error.problems}

    def _answers(self) -> dict[str, Any]:
        for band in bands(self.knowledge):
            if band.id in self.values.getlist("none"):
                for question in band.deniable:
                    if not any(self.values.getlist(ANSWER + question.id)):
                        self.values[ANSWER + question.id] = str(question.absent)
        answers: dict[str, Any] = {}
        for id, question in self.knowledge.questions.items():
            if given := held(self.values, ANSWER + id):
                answer = given if question.several else given[0]
                try:
                    cells(question, answer)
                    answers[id] = answer
                except InputError as error:
                    self.problems[ANSWER + id] = str(error)
            elif self._is_a_doubt(id):
                answers[id] = NOT_SURE
        # What closed branches imply is added, but nothing that the nurse entered is ever dropped.
        return _questionnaire(self.knowledge).settle(answers) | answers

    def _is_a_doubt(self, id: str) -> bool:
        """Say whether an unknown is worth recording as a doubt. One about a safety check raises the level."""
        entry = control_name(id), NOT_SURE
        return self.holds(*entry) and (
            id in self.knowledge.gravest_questions or entry in self.review.accepted
        )

    def _override(self) -> Override | None:
        if not self.values.get("level"):
            return None
        try:
            return Override.read({"level": self.values["level"], "reason": self.values.get("reason", "")})
        except FieldError as error:
            self.problems |= error.problems
            return None


def stored_values(knowledge: Knowledge, assessment: StoredAssessment, patient: Patient) -> Values:
    """Fill in the form as it was typed for this assessment, with the patient's details as they now stand."""
    entered = {
        name: found for name, found in entered_in(assessment, patient.born).items() if found != NOT_SURE
    }
    answers = {id: answer for id, answer in entered.items() if id in knowledge.questions}
    # An answer that a closed branch implied must not pass for the patient's own once the branch opens.
    for id in _questionnaire(knowledge).closed(answers):
        if knowledge.questions[id].is_denied_if_closed and answers.get(id) == knowledge.questions[id].absent:
            del entered[id]
    entered |= {
        id: as_typed(knowledge.questions[id], answer)
        for id, answer in answers.items()
        if isinstance(answer, float)
    }
    named = {name if name in Examination.model_fields else ANSWER + name: v for name, v in entered.items()}
    return _as_values({**dict(details_of(patient)), **named})


def patient_values(patient: Patient) -> Values:
    """Start a new visit for a known patient. Their facts are not typed again, since the record has them."""
    return _as_values({**dict(details_of(patient)), "who": str(patient.id)})


def _as_values(entries: Mapping[str, Any]) -> Values:
    values: Values = MultiDict()
    for name, entry in entries.items():
        for value in entry if isinstance(entry, list) else [entry]:
            if isinstance(value, date):
                values.add(name, day(value))
            elif value is not None:
                values.add(name, str(value).removesuffix(".0") if isinstance(value, float) else value)
    return values

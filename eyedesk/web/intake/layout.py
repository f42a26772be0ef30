"""Arranges the questionnaire on the nurse's one page, following the knowledge's screens."""

from dataclasses import dataclass
from functools import lru_cache

from eyedesk.clinic.examination import ALSO_ANSWERS
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.rules import comparisons

WITH_THE_PATIENT = ("age", "sex")
MEASURED = ("acuity", "acuity_other_eye")  # worked out from each eye's
# A screen's own title speaks to the patient. One that a clinic adds keeps it.
_TITLES = {
    "emergency": "Emergencies",
    "chemical_details": "Chemical: details",
    "sight": "Sight",
    "sight_details": "Sight: details",
    "double_vision_details": "Double vision: details",
    "pain": "Pain",
    "pain_details": "Pain: details",
    "headache_details": "Headache and migraine",
    "about_you": "Operations and lenses",
    "lead_up": "Events and general signs",
    "look": "Look of the eye",
    "lids": "Lids and surface",
    "other_details": "Other symptoms: details",
    "warning_signs": "Warning signs",
    "health": "History",
    "examination": "Examination, if done",
}


@dataclass(frozen=True)
class Band:
    """One group of questions in the grid."""

    id: str
    title: str
    questions: tuple[Question, ...]

    @property
    def deniable(self) -> list[Question]:
        """Those that "none of these" answers. A sign is absent only if somebody has looked for it."""
        return [
            question for question in self.questions if question.absent and question.group != "examination"
        ]


@lru_cache(maxsize=4)
def examination_gates(knowledge: Knowledge) -> set[str]:
    """List the questions that only ask whether the patient has been examined. The nurse is the examiner."""
    rules = [q.ask_if for q in knowledge.questions.values() if q.ask_if and q.group == "examination"]
    gates = (knowledge.questions[test.variable] for rule in rules for test in comparisons(rule))
    return {gate.id for gate in gates if gate.detail and gate.group == "patient"}


@lru_cache(maxsize=4)
def bands(knowledge: Knowledge) -> list[Band]:
    """List the grid's groups, without the questions that stand with the patient's details."""
    elsewhere = (*WITH_THE_PATIENT, *MEASURED, *ALSO_ANSWERS, *examination_gates(knowledge))
    found = []
    for screen in knowledge.screens.values():
        if questions := tuple(knowledge.questions[id] for id in screen.question_ids if id not in elsewhere):
            found.append(Band(screen.id, _TITLES.get(screen.id, screen.title), questions))
    return found

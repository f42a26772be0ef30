"""Invents conditions that are in no list, so that a network can learn when nothing fits."""

import numpy as np

from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Condition, Course, Frequencies

OTHER = "other"
UNLISTED = 0.04  # their share of the patients
LOOK_ALIKES = 0.03  # a further share, whose rare disease looks just like a listed one
_PATIENTS_EACH = 4  # so few that the network can learn none of them, but only that odd mixtures occur


def invent_conditions(knowledge: Knowledge, patients: int, random: np.random.Generator) -> list[Condition]:
    """Invent conditions that each have a few symptoms taken at random, at any age and with any course."""
    symptoms = [q for q in knowledge.questions.values() if q.holds_flags_open and q.group != "event"]
    conditions = []
    for _ in range(max(int(patients * UNLISTED / _PATIENTS_EACH), 1)):
        chosen = [symptoms[i] for i in random.permutation(len(symptoms))[: random.integers(1, 5)]]
        answers: Frequencies = {
            q.id: {random.choice([v for v in q.options if v != q.absent]): 90} for q in chosen
        }
        conditions.append(
            Condition(
                id=OTHER,
                name=OTHER,
                plain=OTHER,
                urgency="yellow",
                icd10="H57.9",
                prevalence=1,
                age=(random.uniform(0, 85), 10),
                answers=answers,
                course=Course(**dict(zip(Course.model_fields, random.uniform(10, 95, 4), strict=True))),
                duration=tuple(random.uniform(5, 100, 4)),
                pain=random.uniform(1, 6),
                acuity=random.uniform(0.05, 0.9),
            )
        )
    return conditions

"""Patients for tests."""

import csv

from hypothesis import strategies as st

from eyedesk.answers.cohort import simulate
from eyedesk.knowledge import load_knowledge

KNOWLEDGE = load_knowledge()
QUESTIONS = KNOWLEDGE.questions
COMPLAINTS = [id for id, question in QUESTIONS.items() if question.is_complaint]


def patient(**answers):
    """Someone who denies every symptom and event but those given. None leaves a question unanswered."""
    denied = {id: question.absent for id, question in QUESTIONS.items() if question.absent}
    return {id: answer for id, answer in (denied | answers).items() if answer is not None}


def _answer(question):
    if question.range:
        return st.floats(*question.range)
    values = st.sampled_from(question.variable.values)
    return st.lists(values, max_size=3, unique=True) if question.several else values


@st.composite
def patients(draw):
    """Mostly `no`, with any few answers changed or left out, whether or not they make clinical sense."""
    ids = draw(st.lists(st.sampled_from(list(QUESTIONS)), max_size=12, unique=True))
    return patient(**{id: draw(st.none() | _answer(QUESTIONS[id])) for id in ids})


def simulated_patients(size, seed):
    return [KNOWLEDGE.schema.record(row) for row in simulate(KNOWLEDGE, size, seed).matrix]


def write_patients(path, rows):
    def cell(answer):
        return "|".join(answer or ["none"]) if isinstance(answer, list) else answer

    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows({name: cell(answer) for name, answer in row.items()} for row in rows)
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))

"""Makes some simulated patients variations on a model-written history of their condition.

A profile draws each answer by itself. A history has the answers that go together in one kind of patient.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from eyedesk.answers.cohort.patients import Patients
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import AnswerReader
from eyedesk.knowledge.base import HISTORIES, Knowledge
from eyedesk.knowledge.entries import Example
from eyedesk.knowledge.files import parse_file
from eyedesk.rules.schema import Matrix

FROM_A_HISTORY = 0.5  # the share of a clinic's patients, where their condition has histories
_KEPT = (0.55, 0.9)  # the least and the most of a history's answers that a variation keeps
_AGE_SPREAD = 0.12


@lru_cache(maxsize=4)
def read_histories(knowledge: Knowledge) -> dict[str, Matrix]:
    """Read each listed condition's histories. Only this reads the file, since serving has no use for it."""
    path = knowledge.folder / HISTORIES
    try:
        written = TypeAdapter(dict[str, list[Example]]).validate_python(
            parse_file(path, knowledge.files.get(HISTORIES, b""))
        )
    except ValidationError as error:
        raise InputError(
            f"{path}, entry '{error.errors()[0]['loc'][0]}': expected a list of patients"
        ) from None
    reader, histories = AnswerReader(knowledge), {}
    for id in (id for id in knowledge.conditions if written.get(id)):
        try:
            histories[id] = np.concatenate([reader.row(knowledge.denials | each) for each in written[id]])
        except InputError as error:
            raise InputError(f"{path}, entry '{id}': {error}") from None
    return histories


def blend_histories(patients: Patients, conditions: NDArray[np.str_]) -> None:
    """Give some patients most of their answers from one history, and let them keep the rest."""
    random, questions = patients.random, patients.knowledge.questions.values()
    chosen = patients.chance(FROM_A_HISTORY) & ~patients.public
    question_of = np.repeat(np.arange(len(questions)), [question.variable.width for question in questions])
    is_optional = np.array([question.optional for question in questions])
    age = patients.schema.column("age")
    for id, histories in read_histories(patients.knowledge).items():
        rows = np.flatnonzero(chosen & (conditions == id))
        told = histories[random.integers(len(histories), size=len(rows))]
        told[:, age] = (told[:, age] * random.lognormal(0, _AGE_SPREAD, len(rows))).clip(0, 100).round(2)
        kept = random.random((len(rows), len(questions))) < random.uniform(*_KEPT, (len(rows), 1))
        # Histories seldom speak of the optional questions, whose answers then stay as the profile gave them.
        silent = np.isnan(told) & is_optional[question_of]
        patients.matrix[rows] = np.where(kept[:, question_of] & ~silent, told, patients.matrix[rows])

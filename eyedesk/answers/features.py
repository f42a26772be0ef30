"""The networks' inputs: yes-or-no features of the answers, derived from the questions."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.entries import Question
from eyedesk.models.folder import Input
from eyedesk.rules.schema import Matrix

_UNKNOWN = -1.0  # below every code and every question's range
_NEVER = (np.inf, np.inf)


def all_inputs(knowledge: Knowledge) -> list[Input]:
    """List every input that the questions could give a network."""
    return [feature for question in knowledge.questions.values() for feature in _inputs(question)]


def _inputs(question: Question) -> Iterator[Input]:
    """With every feature off, a finding is absent and a detail unknown.

    A worse answer to a question that only raises the level turns features on, and never off.
    """
    plain = Input(name=question.id, optional=question.optional or None)
    graded = plain.model_copy(update={"rising": question.only_raises or None})
    if question.range:
        lowest, highest = question.range
        yield plain.model_copy(update={"range": question.range})
        for step in question.steps:
            span = (lowest, step) if question.worse == "lower" else (step, highest)
            yield graded.model_copy(update={"range": span})
        return
    yield from (
        graded.model_copy(update={"value": v}) for v in question.variable.values if v != question.absent
    )
    # Records often leave these questions out, so denying one earns nothing over silence.
    if question.absent and not (question.optional or question.several or question.may_lower):
        yield graded


class Features:
    """Turns rows of answers into a model's inputs.

    `are_monotone` if every input that reads a symptom is a rising one, which a worse answer cannot turn off.
    """

    def __init__(self, knowledge: Knowledge, inputs: Sequence[Input]) -> None:
        self.inputs = list(inputs)
        columns, spans = zip(*(_reading(knowledge, feature) for feature in inputs), strict=True)
        self.columns = np.array(columns)
        # Single precision rounds a value and its threshold alike, and halves the memory traffic.
        self._lowest, self._highest = np.array(spans, np.float32).T.copy()
        self.is_answer = np.array([bool(feature.value or feature.range) for feature in inputs])
        asked = [(q, f) for f in inputs if (q := knowledge.questions.get(f.name))]
        self._inverted = np.array([bool(feature.rising) for feature in inputs]) & ~self.is_answer
        self.are_monotone = all(_is_safe(question, feature) for question, feature in asked)

    def __call__(self, matrix: Matrix) -> NDArray[np.bool_]:
        values = np.fmax(matrix, _UNKNOWN, dtype=np.float32).take(self.columns, axis=1)
        return ((values >= self._lowest) & (values <= self._highest)) ^ self._inverted


def _is_safe(question: Question, feature: Input) -> bool:
    if not question.only_raises:
        return True
    if feature.range and question.range:
        from_the_lowest = feature.range[0] <= question.range[0]
        if not feature.rising:  # only says that the number is known
            return from_the_lowest
        return from_the_lowest == (question.worse == "lower")
    return bool(feature.rising)


def _reading(knowledge: Knowledge, feature: Input) -> tuple[int, tuple[float, float]]:
    """The column that a feature reads, and the values for which it is on; for "not denied", off."""
    schema, question = knowledge.schema, knowledge.questions.get(feature.name)
    if (
        question is None
        or (feature.value is not None and feature.value not in question.variable.values)
        or (feature.range is not None and question.range is None)
        or (feature.rising and not (feature.value or feature.range or question.absent))
    ):
        if feature.optional:
            return 0, _NEVER
        wanted = f"{feature.name} = {feature.value}" if feature.value else feature.name
        raise InputError(
            f"{knowledge.folder / 'questions.yaml'}, entry '{feature.name}': the model needs '{wanted}'; "
            "put it back, or train a model on this knowledge"
        )
    column, values = schema.column(feature.name), question.variable.values
    if feature.range and question.range:
        at_most = feature.rising and feature.range[0] <= question.range[0]
        return column, feature.range if at_most else (feature.range[0], np.inf)
    if feature.value is None:
        code = values.index(question.absent or "") if feature.rising else _UNKNOWN
        return column, (code, code)
    if question.several:
        return schema.column(feature.name, feature.value), (1, 1)
    worst = question.or_worse(feature.value)[-1] if feature.rising else feature.value
    return column, (values.index(feature.value), values.index(worst))

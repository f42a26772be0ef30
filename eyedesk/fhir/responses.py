"""Reads the answers in a QuestionnaireResponse. What cannot be understood is refused, never passed over."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from eyedesk.errors import InputError
from eyedesk.fhir import names
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.answers import AnswerError
from eyedesk.knowledge.entries import Question

_YEARS = {"a": 1.0, "mo": 1 / 12, "wk": 7 / 365.25, "d": 1 / 365.25}  # in each of UCUM's units
Text = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"\S")]


class Element(BaseModel):
    """A FHIR element of which we read some members, ignoring the rest as FHIR allows but for modifiers."""

    model_config = ConfigDict(frozen=True, strict=True, hide_input_in_errors=True)
    modifierExtension: Annotated[list[Any], Field(max_length=0)] = []

    @classmethod
    def read(cls, value: object) -> Self:
        """Validate a JSON value, or raise an `InputError` with the path of its first fault."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            first = error.errors()[0]
            problem = "cannot be understood" if "modifierExtension" in first["loc"] else first["msg"]
            raise InputError(f"{'.'.join(map(str, (cls.__name__, *first['loc'])))}: {problem}") from None


class Coding(Element):
    """A code from a code system."""

    system: str = names.ANSWERS
    code: str


class Quantity(Element):
    """An exact amount, with its unit's UCUM code."""

    value: float
    code: str = ""
    comparator: None = None


class Identifier(Element):
    """A business identifier, such as a hospital number."""

    system: Annotated[Text, Field(pattern=r"^\S+$")] | None = None
    value: Text


class Reference(Element):
    """A pointer to another resource, such as the patient."""

    reference: Text | None = None
    identifier: Identifier | None = None
    display: Text | None = None


class Answer(Element):
    """One answer to an item. It should have just one of the values."""

    valueCoding: Coding | None = None
    valueBoolean: bool | None = None
    valueDecimal: float | None = None
    valueInteger: int | None = None
    valueString: str | None = None
    valueQuantity: Quantity | None = None
    item: list["Item"] = []


class Item(Element):
    """A question with its answers, or a group of items."""

    linkId: str
    answer: list[Answer] = []
    item: list["Item"] = []


class QuestionnaireResponse(Element):
    """A patient's answers to the Questionnaire."""

    resourceType: Literal["QuestionnaireResponse"]
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9.-]{1,64}$")] | None = None
    questionnaire: str = names.QUESTIONNAIRE
    status: Literal["in-progress", "completed", "amended", "stopped"]
    subject: Reference | None = None
    encounter: Reference | None = None
    authored: Text | None = None
    item: list[Item] = []


def answers_of(knowledge: Knowledge, response: QuestionnaireResponse) -> dict[str, object]:
    """Return a response's answers by id. Raises `AnswerError` naming each that cannot be understood."""
    asked = response.questionnaire.partition("|")[0]
    if asked != names.QUESTIONNAIRE and not asked.endswith(f"Questionnaire/{names.QUESTIONNAIRE_ID}"):
        raise InputError(f"these answers are for another questionnaire than {names.QUESTIONNAIRE}")
    answers: dict[str, object] = {}
    problems = {}
    for item in _answered(response.item):
        question = knowledge.questions.get(item.linkId)
        try:
            if question is None:
                raise InputError("not a question of this questionnaire")
            if question.id in answers or (len(item.answer) > 1 and not question.several):
                raise InputError("answered more than once")
            values = [_value(question, answer) for answer in item.answer]
            answers[question.id] = values if question.several else values[0]
        except InputError as error:
            problems[item.linkId[:40]] = str(error)
    if problems:
        raise AnswerError(problems)
    return answers


def _answered(items: list[Item]) -> Iterator[Item]:
    for item in items:
        if item.answer:
            yield item
        for parent in (item, *item.answer):
            yield from _answered(parent.item)  # type: ignore[attr-defined]


def _value(question: Question, answer: Answer) -> object:
    values = [value for name, value in answer if name.startswith("value") and value is not None]
    if len(values) != 1:
        raise InputError("needs one value: a Coding, Boolean, Decimal, Integer, String or Quantity")
    value = values[0]
    if isinstance(value, Coding):
        # Another system's code may be spelt like one of ours, and mean something else.
        if value.system != names.ANSWERS:
            raise InputError(f"the code must be from {names.ANSWERS}")
        return value.code
    if isinstance(value, Quantity):
        if question.unit != "years" or value.code not in _YEARS:
            raise InputError(f"only an age can be a Quantity, with the code {', '.join(_YEARS)}")
        return value.value * _YEARS[value.code]
    return value

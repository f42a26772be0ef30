"""What each turn of an interview returns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from eyedesk.assessment.result import Assessment
from eyedesk.triage.advice import Advice

Kind = Literal["choice", "several", "checklist", "number", "text"]
Stage = Literal["safety", "patient", "topics", "symptoms", "details", "history", "result"]


@dataclass(frozen=True, slots=True)
class Option:
    """Choosing this gives the answer `id` this `value`.

    A topic `covers` the answers that its wording names. `suggested` says that the patient's own words point
    to this option, which counts for nothing until a person has confirmed it.
    """

    id: str
    value: str
    text: str
    hint: str = ""
    covers: tuple[str, ...] = ()
    suggested: bool = False


@dataclass(frozen=True, slots=True)
class Prompt:
    """One question as it is put to a person.

    A `choice` takes one option's value, and `several` a list of them or `none`. Each option of a `checklist`
    is an answer of its own: `yes` if chosen, and otherwise `no`. A `number` may be written as people do, like
    `3 weeks` or `6/12`, and `text` may be left out. Any answer may be `not_sure`, unless it is `required`.
    """

    id: str
    kind: Kind
    text: str
    hint: str = ""
    options: tuple[Option, ...] = ()
    range: tuple[float, float] | None = None
    required: bool = False

    @property
    def answer_ids(self) -> tuple[str, ...]:
        return tuple(option.id for option in self.options) if self.kind == "checklist" else (self.id,)


@dataclass(frozen=True, slots=True)
class Turn:
    """The `questions` to ask now, or else the `result`.

    `answers` are those gathered so far as `assess` takes them, with each topic that was denied written out.
    `advice` is the result's own, worded for whoever is answering. Before the result it is set only when a
    doubt about a safety check calls for phoning now. After a red ending, answers to the `further_questions`
    would sharpen the advice, and must not delay it.
    """

    stage: Stage
    title: str
    questions: tuple[Prompt, ...]
    answers: Mapping[str, Any]
    result: Assessment | None = None
    advice: Advice | None = None
    ended_early: bool = False
    further_questions: tuple[Prompt, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The turn as plain values, ready for JSON."""
        return {
            "stage": self.stage,
            "title": self.title,
            "questions": [_plain(prompt) for prompt in self.questions],
            "answers": dict(self.answers),
            "result": self.result and self.result.to_dict(),
            "advice": self.advice and _plain(self.advice),
            "ended_early": self.ended_early,
            "further_questions": [_plain(prompt) for prompt in self.further_questions],
        }


def _plain(value: Any) -> Any:
    if isinstance(value, Prompt | Advice):
        value = asdict(value)
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, tuple) else value

"""Lays out the interview's prompts for one-key replies. Those that are usually denied share a list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from eyedesk.assessment.interviewing import Option, Prompt
from eyedesk.assessment.interviewing.prompts import TOPIC_LIST
from eyedesk.web.intake.form import IntakeForm, control_name
from eyedesk.web.intake.review import NOT_SURE, Entry
from eyedesk.web.intake.steps import Step

_KEYS = "1234567890bcdefhijklm"  # of a list's items, in order
_OWN_KEYS = {"yes": "y", "unspecified": "y", "no": "n", "none": "n"}
_MOST_TOGETHER = 10  # items, so that each has a digit


@dataclass(frozen=True)
class Reply:
    """A button under a question. `ticked` is None unless it is an item of a list."""

    key: str
    text: str
    step: Step
    hint: str = ""
    translation: str = ""
    ticked: bool | None = None


@dataclass(frozen=True)
class Line:
    """Something to say, with any items to tick. It has no text if its one item is the whole question."""

    text: str
    hint: str = ""
    translation: str = ""
    items: list[Reply] = field(default_factory=list)


@dataclass(frozen=True)
class Asked:
    """What is asked at one time. It takes one of the `replies`, after any ticks, or else a number."""

    ids: list[str]
    lines: list[Line]
    replies: list[Reply]
    number_for: str | None = None  # the name of the field


def together(form: IntakeForm, prompts: Sequence[Prompt]) -> list[Prompt]:
    """List the prompts to put at once: the first, and any others that one no can answer with it."""
    chosen = list(prompts[:1])
    if chosen and _can_share(form, chosen[0]):
        for prompt in prompts[1:]:
            items = sum(len(_items(form, each)) for each in (*chosen, prompt))
            if _can_share(form, prompt) and items <= _MOST_TOGETHER:
                chosen.append(prompt)
    return chosen


def as_asked(form: IntakeForm, prompts: Sequence[Prompt], translated: Sequence[Prompt]) -> Asked:
    """Give each reply its key and its step. Any `translated` are the same prompts in another language."""
    first, ids = prompts[0], _ids(prompts)
    theirs = {each.id: each.text for each in translated} | {
        f"{each.id} {each.value}": ": ".join(filter(None, (each.text, each.hint)))
        for prompt in translated
        for each in prompt.options
    }
    line, unknown = Line(first.text, first.hint, theirs.get(first.id, "")), [_not_known(ids)]
    if first.kind == "number":
        skip = replace(unknown[0], key="", hint="(or Enter, with the box empty)")  # a U would be typed
        return Asked(ids, [line], [] if first.required else [skip], control_name(first.id))
    if len(prompts) == 1 and first.kind == "choice":
        keys, replies = iter(_KEYS), []
        for each in first.options:
            key = _OWN_KEYS.get(each.value) or next(keys, "")
            step = Step(verb="answer", entries=[_entry(each)])
            replies.append(Reply(key, each.text, step, translation=_translation(each, theirs)))
        return Asked(ids, [line], replies + unknown)
    if len(ids) == 1 and first.kind == "checklist":
        (only,) = first.options
        yes = Reply("y", "Yes", Step(verb="answer", entries=[_entry(only)]))
        no = Reply("n", "No", Step(verb="deny", entries=list(_denials(form, only))))
        line = Line(f"Yes or no: {only.text}", only.hint, _translation(only, theirs))
        return Asked(ids, [line], [yes, no, *unknown])
    return _as_list(form, prompts, theirs)


def _as_list(form: IntakeForm, prompts: Sequence[Prompt], theirs: dict[str, str]) -> Asked:
    keys, ids, lines = iter(_KEYS), _ids(prompts), []
    options = [each for prompt in prompts for each in _items(form, prompt)]
    ticked = [each for each in options if form.holds(*_entry(each))]
    for prompt in prompts:
        items = _items(form, prompt)
        is_whole = prompt.kind == "choice" and len(items) == 1
        replies = [
            Reply(
                next(keys, ""),
                prompt.text if is_whole else each.text,
                Step(verb="untick" if each in ticked else "tick", entries=[_entry(each)], asking=ids),
                prompt.hint if is_whole else each.hint,
                theirs.get(prompt.id, "") if is_whole else _translation(each, theirs),
                each in ticked,
            )
            for each in items
        ]
        heading = Line(prompt.text, prompt.hint, theirs.get(prompt.id, ""), replies)
        lines.append(Line("", items=replies) if is_whole else heading)
    # A deny leaves alone whatever has been ticked. A ticked topic has not been answered, and is left out.
    rest = (each for each in options if not (each.covers and each in ticked))
    denials = dict.fromkeys(no for each in rest for no in _denials(form, each))
    deny = Step(verb="deny", entries=list(denials))
    closing = [Reply("n", "None of the others" if ticked else "None of these", deny)]
    unticked = [id for id in ids if all(each.id != id for each in ticked)]
    if unticked and len(prompts) > 1:
        # One doubt must not be recorded against several questions, of which some can raise the level.
        apart = Step(verb="separate", entries=[], asking=ids)
        closing.append(Reply("u", "Not known: ask one at a time", apart))
    elif unticked:
        closing.append(_not_known(unticked))
    return Asked(ids, lines, closing)


def _can_share(form: IntakeForm, prompt: Prompt) -> bool:
    question = form.knowledge.questions.get(prompt.id)
    has_a_no = prompt.kind == "checklist" or bool(question and question.absent)
    # The topics are enough to read out by themselves.
    return has_a_no and prompt.id != TOPIC_LIST and form.review.separate.isdisjoint(prompt.answer_ids)


def _items(form: IntakeForm, prompt: Prompt) -> list[Option]:
    question = form.knowledge.questions.get(prompt.id)
    return [each for each in prompt.options if not (question and each.value == question.absent)]


def _ids(prompts: Iterable[Prompt]) -> list[str]:
    return [id for prompt in prompts for id in prompt.answer_ids]


def _entry(option: Option) -> Entry:
    return control_name(option.id), option.value


def _translation(option: Option, theirs: dict[str, str]) -> str:
    return theirs.get(f"{option.id} {option.value}", "")


def _not_known(ids: Iterable[str]) -> Reply:
    return Reply("u", "Not known", Step(verb="answer", entries=[(control_name(id), NOT_SURE) for id in ids]))


def _denials(form: IntakeForm, option: Option) -> Iterator[Entry]:
    """Yield what a no to an item writes. For a topic, that is a no to each symptom that its wording names."""
    questions = form.knowledge.questions
    own = questions.get(option.id)
    yield control_name(option.id), (own and own.absent) or "no"
    for id in option.covers:
        if absent := questions[id].absent:
            yield control_name(id), absent

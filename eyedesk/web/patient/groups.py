"""The groups of controls on a screen: what each offers for a prompt, and how what was sent is read."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from werkzeug.datastructures import MultiDict

from eyedesk.assessment.interviewing import Option, Prompt
from eyedesk.assessment.interviewing.prompts import TOPIC_LIST
from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.answers import cells
from eyedesk.knowledge.entries import Question
from eyedesk.tabular.cells import is_missing
from eyedesk.web.language import gettext as _

NOT_SURE = "not_sure"
NONE = "none"
LONGEST_NUMBER = 40
LONGEST_COMPLAINT = 1500  # it must fit in a visit's note
_LONGEST_SCALE = 10

# What the patient said to each question that they have been asked, as the values of its form field.
Replies = Mapping[str, tuple[str, ...]]
Fields = MultiDict[str, str]


class Problem(Exception):
    """What the patient must put right in a group, in their language."""


class Group(ABC):
    """The controls for one prompt."""

    kind: ClassVar[str]

    def __init__(self, prompt: Prompt) -> None:
        self.prompt, self.name, self.text, self.hint = prompt, prompt.id, prompt.text, prompt.hint
        self.options = list(prompt.options)

    @abstractmethod
    def read(self, sent: Fields) -> Replies:
        """Raises `Problem` if the group was skipped, or its fields make no sense."""

    @abstractmethod
    def in_words(self, replies: Replies) -> list[str]:
        """The patient's reply, for them to check."""

    def fields(self, replies: Replies) -> list[tuple[str, str]]:
        """The fields that `read` would turn back into these replies or, with none, what the words suggest."""
        if self.name in replies:
            return [(self.name, value) for value in replies[self.name]]
        return [(option.id, option.value) for option in self.options if option.suggested]


class Words(Group):
    """A box for the patient's own words."""

    kind = "words"

    def read(self, sent: Fields) -> Replies:
        text = " ".join(sent.get(self.name, "").split())
        if len(text) > LONGEST_COMPLAINT:
            raise Problem(_("Use %(most)s characters or fewer") % {"most": LONGEST_COMPLAINT})
        return {self.name: (text,)}

    def in_words(self, replies: Replies) -> list[str]:
        return [replies[self.name][0] or _("Not given")]


class Number(Group):
    """A text box for an age, an acuity or another number."""

    kind = "number"
    longest = LONGEST_NUMBER

    def __init__(self, prompt: Prompt, question: Question) -> None:
        super().__init__(prompt)
        self._question = question

    def read(self, sent: Fields) -> Replies:
        text = " ".join(sent.get(self.name, "").split())
        if self._question.unit == "years":
            # In a clinic's table 18m may be a man of 18. In this box it can only be months.
            text = re.sub(r"(?<=\d) ?m\b", " " + _("months"), text, flags=re.IGNORECASE)
            if "/" in text:  # a nurse's 8/12 is eight months, but a patient's may be a birthday
                raise Problem(self._how_to_write_it())
        try:
            if is_missing(text) and not self.prompt.required:
                return {self.name: (NOT_SURE,)}
            if len(text) <= LONGEST_NUMBER and (
                cells(self._question, text)[0] >= 0 or not self.prompt.required
            ):
                return {self.name: (text,)}
        except InputError:
            pass
        raise Problem(self._how_to_write_it())

    def _how_to_write_it(self) -> str:
        lowest, highest = self.prompt.range or (0, 0)
        wording = {
            "years": _("Enter an age, like 42 or 5 months. A guess will do"),
            "decimal_acuity": _("Enter a result like 6/12, 20/40 or 0.5, or leave it empty"),
            None: _("Enter a number from %(lowest)s to %(highest)s, or leave it empty"),
        }
        return wording[self._question.unit] % {"lowest": f"{lowest:g}", "highest": f"{highest:g}"}

    def fields(self, replies: Replies) -> list[tuple[str, str]]:
        return [field for field in super().fields(replies) if field[1] != NOT_SURE]

    def in_words(self, replies: Replies) -> list[str]:
        return [value for _name, value in self.fields(replies)] or [_("Not given")]


class Radios(Group):
    """One choice among options, or among the steps of a short scale."""

    kind = "radios"

    def __init__(self, prompt: Prompt) -> None:
        super().__init__(prompt)
        self.is_scale = prompt.range is not None
        self.are_short = {option.value for option in self.options} == {"yes", "no"}
        if prompt.range:
            steps = map(str, range(int(prompt.range[0]), int(prompt.range[1]) + 1))
            self.options = [Option(self.name, step, step) for step in steps]
        if not prompt.required:
            self.options.append(Option(self.name, NOT_SURE, _("Not sure")))

    def read(self, sent: Fields) -> Replies:
        chosen = tuple(dict.fromkeys(sent.getlist(self.name)))
        if len(chosen) == 1 and any(option.value == chosen[0] for option in self.options):
            return {self.name: chosen}
        raise Problem(_("Choose an answer") if self.prompt.required else _("Choose an answer, or “Not sure”"))

    def in_words(self, replies: Replies) -> list[str]:
        reply = replies[self.name][0]
        return [next((option.text for option in self.options if option.value == reply), reply)]


class _Checkboxes(Group):
    """Things to tick, and then the ways out: none of these, and not sure."""

    kind = "checkboxes"

    @property
    def ways_out(self) -> list[Option]:
        return [Option(self.name, NONE, _("None of these")), Option(self.name, NOT_SURE, _("Not sure"))]

    def _boxes(self, sent: Fields) -> list[Option]:
        return [box for box in (*self.options, *self.ways_out) if box.value in sent.getlist(box.id)]

    def _ticked(self, sent: Fields) -> list[Option]:
        if not (ticked := self._boxes(sent)):
            raise Problem(self._if_skipped())
        if len(ticked) > 1 and any(box.value == NONE for box in ticked):
            raise Problem(_("Untick “None of these”, or untick everything else"))
        return ticked

    def _if_skipped(self) -> str:
        return _("Tick any that apply, or “None of these”, or “Not sure”")

    def in_words(self, replies: Replies) -> list[str]:
        ticked = self._boxes(MultiDict(self.fields(replies)))
        others = _("Not sure about the others")
        return [others if box.value == NOT_SURE and len(ticked) > 1 else box.text for box in ticked]


class Several(_Checkboxes):
    """One question that can have several answers."""

    def read(self, sent: Fields) -> Replies:
        return {self.name: tuple(box.value for box in self._ticked(sent))}


class Checklist(_Checkboxes):
    """Several yes-or-no questions asked at once."""

    def read(self, sent: Fields) -> Replies:
        ticked = self._ticked(sent)
        the_rest = NOT_SURE if any(box.value == NOT_SURE for box in ticked) else "no"
        return {box.id: ("yes" if box in ticked else the_rest,) for box in self.options}

    def fields(self, replies: Replies) -> list[tuple[str, str]]:
        said = {box.id: replies.get(box.id, ("yes",) if box.suggested else None) for box in self.options}
        fields = [(id, "yes") for id, reply in said.items() if reply == ("yes",)]
        if (NOT_SURE,) in said.values():
            fields.append((self.name, NOT_SURE))
        elif set(said.values()) == {("no",)}:
            fields.append((self.name, NONE))
        return fields


class Topics(Checklist):
    """A doubt is shown by a tick, so that it opens one topic and not all of them.

    Someone who writes in the box above has not been through the list, so what they leave is asked again.
    """

    def __init__(self, prompt: Prompt, words: str | None) -> None:
        if words:  # the next screen is where the words are confirmed
            prompt = replace(prompt, options=tuple(replace(box, suggested=False) for box in prompt.options))
        super().__init__(prompt)
        self._words = words

    @property
    def ways_out(self) -> list[Option]:
        return super().ways_out[:1]

    def read(self, sent: Fields) -> Replies:
        if self._words and sent.get(self._words, "").strip():
            return {box.id: ("yes",) for box in self._boxes(sent) if box.value == "yes"}
        return super().read(sent)

    def _if_skipped(self) -> str:
        if self._words:
            return _("Write what is wrong, or tick any that apply, or “None of these”")
        return _("Tick any that apply, or “None of these”")


_BY_KIND: dict[str, Callable[[Prompt], Group]] = {
    "text": Words,
    "choice": Radios,
    "several": Several,
    "checklist": Checklist,
}


def groups_for(prompts: tuple[Prompt, ...], knowledge: Knowledge) -> list[Group]:
    """Choose the controls for each prompt of a screen."""
    words = next((prompt.id for prompt in prompts if prompt.kind == "text"), None)
    return [_group_for(prompt, knowledge, words) for prompt in prompts]


def _group_for(prompt: Prompt, knowledge: Knowledge, words: str | None) -> Group:
    if prompt.id == TOPIC_LIST:
        return Topics(prompt, words)
    if prompt.range:
        question, (lowest, highest) = knowledge.questions[prompt.id], prompt.range
        whole = lowest.is_integer() and highest.is_integer()
        is_scale = question.unit is None and whole and highest - lowest <= _LONGEST_SCALE
        return Radios(prompt) if is_scale else Number(prompt, question)
    return _BY_KIND[prompt.kind](prompt)

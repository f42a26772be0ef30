"""Words the questions that have been chosen, and gathers the short ones into checklists."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from eyedesk.assessment.interviewing.phrases import Phrase
from eyedesk.assessment.interviewing.progress import AGE, COMPLAINT, WHO, WHO_OPTIONS, Progress, is_history
from eyedesk.assessment.interviewing.turn import Option, Prompt
from eyedesk.assessment.interviewing.voice import Voice
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Checklist, Question, Topic
from eyedesk.rules import comparisons

TOPIC_LIST = "list-topics"  # no answer's id can hold a hyphen
_SHARED_LIST = "list-others"


class Prompter:
    """Words questions as prompts, and gathers those of one checklist."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self.topics = {topic.answer_id: topic for topic in knowledge.topics.values()}
        # The list that each statement goes in, as its id and heading.
        self._lists: dict[str, tuple[str, str]] = {}
        for screen in knowledge.screens.values():
            for number, part in enumerate(screen.parts, 1):
                if isinstance(part, Checklist):
                    # A folder with no topics is older than the rule that a statement must stand by itself.
                    own = (f"list-{screen.id}-{number}", part.text)
                    shared = (_SHARED_LIST, Phrase.ANY_OF_THESE.value)
                    self._lists |= dict.fromkeys(part.checklist, shared if self.topics else own)
        for topic in self.topics.values():
            if len(listed := [id for id in topic.names if id in self._lists]) > 1:
                self._lists |= dict.fromkeys(listed, (f"list-topic-{topic.id}", topic.title))
            elif listed and not is_history(topic, knowledge):
                # In a list it could be passed over as already said, and an empty box would deny it.
                del self._lists[listed[0]]

    def words_in(self, question: Question) -> int:
        """Count roughly how much a patient must read to answer this."""
        options = () if question.id in self._lists else (*question.options.values(), "not sure")
        return len(" ".join((question.text, question.hint, *options)).split())

    def __call__(
        self, ids: Iterable[str], progress: Progress, say: Voice, suggested: Mapping[str, Any]
    ) -> tuple[Prompt, ...]:
        """The prompts for these answers, in their order. A checklist stands where its first item would."""
        ids = list(ids)
        prompts: dict[str, Prompt] = {}
        items: dict[str, list[Option]] = {}
        for id in ids:
            topic, heading = self.topics.get(id), self._lists.get(id)
            if topic and not is_history(topic, self._knowledge):
                text = Phrase.WHICH_TOPICS if COMPLAINT in ids else Phrase.OTHER_TOPICS
                prompts[TOPIC_LIST] = Prompt(TOPIC_LIST, "checklist", say(text), say(Phrase.EVEN_IF_UNSURE))
                items.setdefault(TOPIC_LIST, []).append(self._topic(topic, progress, say, suggested))
            elif topic:
                prompts[_SHARED_LIST] = Prompt(_SHARED_LIST, "checklist", say(Phrase.ANY_OF_THESE))
                items.setdefault(_SHARED_LIST, []).append(self._topic(topic, progress, say, suggested))
            elif heading:
                question = self._knowledge.questions[id]
                prompts[heading[0]] = Prompt(heading[0], "checklist", say(heading[1]))
                item = Option(
                    id, "yes", say(question.text), say(question.hint), (), suggested.get(id) == "yes"
                )
                items.setdefault(heading[0], []).append(item)
            else:
                prompts[id] = self._alone(id, say, suggested.get(id), with_who=WHO in ids)
        if vague := next((id for id in ids if id in prompts and self._is_vague(id)), None):
            prompts[vague] = replace(
                prompts[vague], hint=self._about(vague, progress, say) or prompts[vague].hint
            )
        return tuple(
            replace(prompt, options=tuple(items[id])) if id in items else prompt
            for id, prompt in prompts.items()
        )

    def _is_vague(self, id: str) -> bool:
        """Whether this is a detail of "the problem", which stands for any of the many other symptoms."""
        question = self._knowledge.questions.get(id)
        return bool(question and question.detail and question.group == "other" and not question.optional)

    def _about(self, id: str, progress: Progress, say: Voice) -> str:
        """Name the symptoms that a detail is about, if the patient has others that it is not about."""
        questions = self._knowledge.questions
        branch = questions[id].ask_if
        meant = (
            progress.complaints & {test.variable for test in comparisons(branch)} if branch else frozenset()
        )
        if not meant or meant == progress.complaints:
            return ""
        labels = (say(question.label).lower() for each, question in questions.items() if each in meant)
        return say(Phrase.ABOUT) % {"symptoms": "; ".join(labels)}

    def _topic(self, topic: Topic, progress: Progress, say: Voice, suggested: Mapping[str, Any]) -> Option:
        """The topic's title, and under it each name that the title does not already hold."""
        title = say(topic.title)
        covers = tuple(id for id in topic.names if id not in progress.too_young)
        names = [say(topic.names[id]) for id in covers]
        others = [name for name in names if not re.search(rf"\b{re.escape(name)}\b", title, re.IGNORECASE)]
        hint = ", ".join(others)
        if others and others != names:  # or the hint would seem to narrow the title
            hint = say(Phrase.OR) % {"names": hint}
        is_suggested = any(id in suggested for id in covers)
        return Option(topic.answer_id, "yes", title, hint[:1].upper() + hint[1:], covers, is_suggested)

    def _alone(self, id: str, say: Voice, suggested: Any, *, with_who: bool) -> Prompt:
        if id not in self._knowledge.questions:
            if id == COMPLAINT:
                return Prompt(id, "text", say(Phrase.IN_WORDS))
            texts = map(say, (Phrase.ME, Phrase.MY_CHILD, Phrase.MY_RELATIVE))
            people = tuple(Option(id, value, text) for value, text in zip(WHO_OPTIONS, texts, strict=True))
            return Prompt(id, "choice", say(Phrase.WHO), options=people, required=True)
        question = self._knowledge.questions[id]
        text, hint = say(Phrase.AGE if id == AGE and with_who else question.text), say(question.hint)
        if question.range:
            return Prompt(id, "number", text, hint, range=question.range, required=id == AGE)
        chosen = suggested if isinstance(suggested, list | tuple) else [suggested]
        options = tuple(
            Option(id, value, say(question.options[value]), suggested=value in chosen)
            for value in question.variable.values
        )
        return Prompt(id, "several" if question.several else "choice", text, hint, options)

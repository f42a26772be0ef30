"""Words a text for whoever is answering, in their language."""

from collections.abc import Callable
from dataclasses import replace

from eyedesk.assessment.interviewing.phrases import Phrase
from eyedesk.knowledge import Knowledge
from eyedesk.triage.advice import Advice

Translate = Callable[[str], str]
_BABY_UNTIL = 2
_ANSWERS_FOR_THEMSELVES_FROM = 13


class Voice:
    """`who` is self, child or relative. Where nobody has said, a young child is taken to have a carer."""

    def __init__(self, knowledge: Knowledge, who: str | None, age: float, translate: Translate = str) -> None:
        if who is None:
            who = "child" if age < _ANSWERS_FOR_THEMSELVES_FROM else "self"
        self.is_for_carer = who != "self" or age < _BABY_UNTIL
        patient = Phrase.BABY if age < _BABY_UNTIL else Phrase.CHILD if who == "child" else Phrase.RELATIVE
        self._patient, self._translate = translate(patient.value), translate
        for_carers = knowledge.for_carers | {Phrase.TOPICS.value: Phrase.TOPICS_FOR_CARER.value}
        self._reworded = for_carers if self.is_for_carer else {}

    def __call__(self, text: str) -> str:
        text = str(text)
        return text and self._translate(self._reworded.get(text, text)).replace("%(patient)s", self._patient)

    def advice(self, advice: Advice) -> Advice:
        """Word and translate each part of the advice."""
        return replace(
            advice,
            when=self(advice.when),
            where=self(advice.where),
            out_of_hours=self(advice.out_of_hours),
            do=tuple(map(self, advice.do)),
            avoid=tuple(map(self, advice.avoid)),
            seek_help_sooner=tuple(map(self, advice.seek_help_sooner)),
        )

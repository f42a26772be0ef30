"""Reads a text from its words to its answers."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from types import MappingProxyType
from typing import Any

from eyedesk.answers.complaint.conflicts import settle
from eyedesk.answers.complaint.denial import mark_denials
from eyedesk.answers.complaint.details import DetailQuestions, Details
from eyedesk.answers.complaint.findings import Finding, find, with_consequences
from eyedesk.answers.complaint.leftovers import left_over
from eyedesk.answers.complaint.matching import Chart, Matcher
from eyedesk.answers.complaint.people import mark_other_people
from eyedesk.answers.complaint.result import Complaint, Mention, Unplaced
from eyedesk.answers.complaint.sites import Sites
from eyedesk.answers.complaint.spelling import Speller
from eyedesk.answers.complaint.tense import mark_fears_and_past
from eyedesk.answers.complaint.tokens import Token, tokenize
from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.phrases import Phrases, phrase_languages, read_phrases

MAX_CHARACTERS = 10_000


class _Language:
    def __init__(self, code: str, phrases: Phrases) -> None:
        self.code, self.phrases, self.matcher = code, phrases, Matcher(phrases)

    @cached_property
    def speller(self) -> Speller:
        # The dictionary is slow to load, and many clinics read only one language.
        return Speller(self.code, self.matcher.atoms, self.phrases.same_sound)


class ComplaintReader:
    """Reads complaints with the phrases of a knowledge folder. It keeps no text, and is thread-safe."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._questions = knowledge.questions
        self._details = DetailQuestions(knowledge.questions)
        self._languages = {
            code: _Language(code, read_phrases(knowledge, code)) for code in phrase_languages(knowledge)
        }

    def read(self, text: str, language: str | None = None) -> Complaint:
        """Return the answers that the text suggests. Raises `InputError` if it is over `MAX_CHARACTERS`.

        `language` is a code such as `es`. It is the one expected, and gives way if the words are plainly of
        another, since people do not always write in the language of the page.
        """
        if not isinstance(text, str):
            raise InputError("the complaint must be text")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"the complaint is longer than the limit of {MAX_CHARACTERS:,} characters")
        tokens = tokenize(text)
        chosen = self._language_of(tokens, language)
        chart = chosen.matcher.chart(chosen.speller.mend(tokens))
        sites = Sites(chart, chosen.phrases.sites)
        findings = find(chart, sites, self._questions)
        mark_denials(chart, sites, findings)
        mark_fears_and_past(chart, findings)
        mark_other_people(chart, findings)
        findings = with_consequences(chart, findings, chosen.phrases, self._questions)
        details = Details(chart, findings, self._details)
        given = [*settle(chart, findings, details), *details.answers()]
        mentions = _merged(
            [Mention(id, value, *_place(chart, text, shown)) for id, value, shown in given], text
        )
        answers: dict[str, Any] = {}
        for mention in mentions:
            if self._questions[mention.id].several:
                answers[mention.id] = [*dict.fromkeys([*answers.get(mention.id, ()), mention.value])]
            else:
                answers.setdefault(mention.id, mention.value)
        unplaced = tuple(_unplaced(chart, text, findings))
        return Complaint(MappingProxyType(answers), mentions, unplaced, details.side(), chosen.code)

    def _language_of(self, tokens: list[Token], expected: str | None) -> _Language:
        words = [token.word for token in tokens if token.word.isalpha() and len(token.word) > 1]
        expected = str(expected or "en").lower().replace("_", "-").partition("-")[0]
        return max(
            self._languages.values(),
            key=lambda each: sum(map(each.matcher.knows, words)) + (each.code == expected) / 2,
        )


def _place(chart: Chart, text: str, positions: Iterable[int]) -> tuple[int, int, str]:
    tokens = [chart.tokens[position] for position in sorted(positions)]
    words = [token for token in tokens if not token.is_pause] or tokens
    return words[0].start, words[-1].end, text[words[0].start : words[-1].end]


def _merged(mentions: list[Mention], text: str) -> tuple[Mention, ...]:
    """Put the mentions in the order of the text, joining those of one answer that overlap."""
    merged: list[Mention] = []
    latest: dict[tuple[str, str | float], int] = {}
    for mention in sorted(mentions, key=lambda each: (each.start, each.end, each.id)):
        index = latest.get((mention.id, mention.value))
        if index is not None and mention.start < merged[index].end:
            start, end = merged[index].start, max(mention.end, merged[index].end)
            merged[index] = Mention(mention.id, mention.value, start, end, text[start:end])
        else:
            latest[mention.id, mention.value] = len(merged)
            merged.append(mention)
    return tuple(merged)


def _unplaced(chart: Chart, text: str, findings: list[Finding]) -> Iterator[Unplaced]:
    end = 0
    for unplaced in sorted(
        (
            Unplaced(*_place(chart, text, positions), reason)
            for positions, reason in left_over(chart, findings)
        ),
        key=lambda each: (each.start, -each.end),
    ):
        if unplaced.start >= end:
            end = unplaced.end
            yield unplaced

"""Finds every match of a language's patterns in one pass over the tokens.

The pass goes from the last token to the first, so the groups that a pattern needs further on are already
found. A pattern has few steps and each gap is short, so the work at each token does not grow with the text.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eyedesk.answers.complaint.tokens import FULL_STOP, QUESTION_MARK, Token
from eyedesk.knowledge.patterns import LONG_GAP, Pattern
from eyedesk.knowledge.phrases import Meaning, Phrases

_MOST_SMALL_WORDS = 6  # between two steps
_BREAKS = frozenset({"$pause", "$and", "$or", "$stop"})
_SHORTEST_BEGINNING = 3

# What a pattern finds, which is a group or an answer, and the amount that it stands for.
_Rule = tuple[str | Meaning, float | None, Pattern]


class Span(NamedTuple):
    """A match. `used` are the tokens that the pattern names, without those that it passed over."""

    start: int
    end: int
    used: tuple[int, ...]
    amount: float | None = None


class Match(NamedTuple):
    """A match of one of an answer's patterns."""

    meaning: Meaning
    pattern: Pattern
    span: Span


class Chart:
    """A text's tokens, with the words and groups that start at each, and its sentences."""

    def __init__(self, tokens: list[Token], abbreviations: frozenset[str]) -> None:
        self.tokens = tokens = [
            token
            for before, token in zip([tokens[-1], *tokens], tokens, strict=False)
            if not (token.word == FULL_STOP and token.end - token.start == 1 and before.word in abbreviations)
        ]
        self.starting: list[dict[str, list[Span]]] = [{} for _ in tokens]
        self.covering: list[set[str]] = [set() for _ in tokens]  # the atoms that use each token
        self.matches: list[Match] = []
        self.sentences: list[range] = []  # of each token
        self._spans: dict[str, list[Span]] = defaultdict(list)
        for position, token in enumerate(tokens):
            if token.word in (FULL_STOP, QUESTION_MARK):
                sentence = range(len(self.sentences), position + 1)
                self.sentences += [sentence] * len(sentence)

    def add(self, atom: str, span: Span) -> bool:
        """Record a match of a word or group, unless one with the same ends is known."""
        spans = self.starting[span.start].setdefault(atom, [])
        if any(known.end == span.end for known in spans):
            return False
        spans.append(span)
        self._spans[atom].append(span)
        for position in span.used:
            self.covering[position].add(atom)
        return True

    def has(self, position: int, *atoms: str) -> bool:
        """Say whether the token is part of any of these."""
        return 0 <= position < len(self.tokens) and not self.covering[position].isdisjoint(atoms)

    def any_in(self, positions: Iterable[int], *atoms: str) -> bool:
        """Say whether any of the tokens is part of any of these."""
        return any(self.has(position, *atoms) for position in positions)

    def is_break(self, position: int) -> bool:
        """Say whether the token ends a clause or an item in a list."""
        return not self.covering[position].isdisjoint(_BREAKS)

    def spans(self, *atoms: str, unless: str = "$ignore") -> list[Span]:
        """Return the matches in order, less any that lie within another or touch a match of `unless`."""
        found = sorted(
            (span for atom in atoms for span in self._spans[atom]), key=lambda s: (s.start, -s.end)
        )
        kept: list[Span] = []
        for span in found:
            if not (kept and span.end <= kept[-1].end) and not self.is_masked(span, unless):
                kept.append(span)
        return kept

    def is_masked(self, span: Span, mask: str = "$ignore") -> bool:
        """Say whether the match uses a part, but not the whole, of a match of `mask`."""
        if not self.any_in(span.used, mask):
            return False
        used = set(span.used)
        nearby = range(max(0, span.start - LONG_GAP), span.end)
        masks = (set(each.used) for position in nearby for each in self.starting[position].get(mask, ()))
        return any(used & each and not used > each for each in masks)

    def around(self, span: Span, reach: int) -> range:
        """Return the tokens of the span's sentence that are within `reach` of it."""
        sentence = self.sentences[span.start]
        return range(max(sentence.start, span.start - reach), min(sentence.stop, span.end + reach))


class Matcher:
    """Holds a language's patterns, indexed by the atoms with which they can begin."""

    def __init__(self, phrases: Phrases) -> None:
        self.atoms = frozenset().union(*(pattern.atoms for pattern in phrases.patterns()))
        self._abbreviations = frozenset().union(*(each.atoms for each in phrases.groups["$abbreviation"]))
        self._longest = max(len(atom) for atom in self.atoms)
        self._index: dict[str, list[_Rule]] = defaultdict(list)
        rules: list[_Rule] = [(name, None, each) for name, group in phrases.groups.items() for each in group]
        rules += [*phrases.amounts, *((meaning, None, each) for meaning, each in phrases.answers)]
        for target, amount, pattern in rules:
            for atom in pattern.steps[0].atoms:
                self._index[atom].append((target, amount, pattern))

    def chart(self, tokens: list[Token]) -> Chart:
        """Match every pattern."""
        chart = Chart(tokens, self._abbreviations)
        reaches: dict[tuple[int, int], list[int]] = {}
        for position in reversed(range(len(chart.tokens))):
            token = chart.tokens[position]
            itself = Span(position, position + 1, (position,), float(token.word) if token.is_number else None)
            agenda = [(atom, itself) for atom in self._atoms_of(token) if chart.add(atom, itself)]
            for atom, first in agenda:
                for target, amount, pattern in self._index.get(atom, ()):
                    spans = _follow(chart, pattern, first, reaches)
                    if isinstance(target, str):
                        for span in spans:
                            span = span if amount is None else span._replace(amount=amount)
                            if chart.add(target, span):
                                agenda.append((target, span))
                    elif spans:
                        tightest = max(spans, key=lambda span: (len(span.used), -span.end))
                        chart.matches.append(Match(target, pattern, tightest))
        return chart

    def knows(self, word: str) -> bool:
        """Say whether any pattern uses the word."""
        return any(atom in self.atoms for atom in self._atoms_of(Token(word, 0, 0)))

    def _atoms_of(self, token: Token) -> Iterator[str]:
        word = token.word
        yield word
        if word.isalpha():
            ends = range(_SHORTEST_BEGINNING, min(len(word), self._longest) + 1)
            yield from (atom for end in ends if (atom := word[:end] + "*") in self.atoms)
        elif token.is_pause:
            yield "$pause"
        elif token.is_number:
            yield "$number"
        elif token.is_fraction:
            yield "$fraction"


def _follow(
    chart: Chart, pattern: Pattern, first: Span, reaches: dict[tuple[int, int], list[int]]
) -> list[Span]:
    """Return a match for each place where the pattern can end, given its first step."""
    reached = {first.end: first.used}
    for step in pattern.steps[1:]:
        further = dict(reached) if step.optional else {}
        for end, used in reached.items():
            if (positions := reaches.get((end, step.gap))) is None:
                positions = reaches[end, step.gap] = list(_reach(chart, end, step.gap))
            for position in positions:
                if not step.atoms.isdisjoint(here := chart.starting[position]):
                    for span in (span for atom in here if atom in step.atoms for span in here[atom]):
                        if len(further.get(span.end, ())) < len(used) + len(span.used):
                            further[span.end] = used + span.used
        if not further:
            return []
        reached = further
    return [Span(first.start, end, used) for end, used in reached.items()]


def _reach(chart: Chart, start: int, gap: int) -> Iterator[int]:
    """Yield the tokens at which the next step may begin. Small words are passed over without counting."""
    sentence = chart.sentences[start - 1]
    passed = 0
    for position in range(start, min(sentence.stop, start + gap + _MOST_SMALL_WORDS + 1)):
        yield position
        here = chart.starting[position]
        if gap < LONG_GAP and not _BREAKS.isdisjoint(here):
            return
        passed += "$small" not in here
        if passed > gap:
            return

"""Mends misspelt and run-together words, and leaves every real word as it is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from eyedesk.answers.complaint.tokens import Token
from eyedesk.knowledge.patterns import fold

SHORTEST, LONGEST = 4, 30
TWO_SLIPS_FROM = 8  # letters
_LONGEST_ENDING = 3
_SHORTEST_STEM = 4


@cache
def _dictionary(language: str) -> dict[str, int]:
    """Return the language's real words, in order, with how common each is."""
    if language not in SpellChecker.languages():
        return {}
    counts = SpellChecker(language=language).word_frequency.dictionary
    folded = ((word if word.isascii() else fold(word), n) for word, n in counts.items() if "'" not in word)
    return dict(sorted(folded))


class Speller:
    """Corrects towards the words that the phrases use, which are `atoms`.

    In a language for which there is no dictionary nothing is corrected, since any word might be a real one.
    """

    def __init__(self, language: str, atoms: frozenset[str], same_sound: Mapping[str, str]) -> None:
        self._counts, self._same_sound = _dictionary(language), same_sound
        self._in_order = list(self._counts)
        # Only the English dictionary has every plural and tense.
        self._lacks_endings = language != "en"
        self._beginnings = tuple(atom[:-1] for atom in atoms if atom.endswith("*"))
        self._sounds_of_beginnings = [
            (start, self._sound(start)) for start in sorted(self._beginnings) if len(start) > _SHORTEST_STEM
        ]
        self._wanted = {atom for atom in atoms if atom.isalpha()}
        self._wanted.update(word for start in self._beginnings for word in self._starting_with(start))
        self._by_initial = defaultdict(list)
        self._by_sound: dict[str, str] = {}
        for word in sorted(self._wanted, key=lambda word: (-self._counts.get(word, 0), word)):
            self._by_initial[word[0]].append(word)
            self._by_sound.setdefault(self._sound(word), word)

    def mend(self, tokens: list[Token]) -> list[Token]:
        """Return the tokens with their spelling mended."""
        return [part for token in tokens for part in self._mend(token)] if self._counts else tokens

    def _mend(self, token: Token) -> list[Token]:
        word = token.word
        if (
            word in self._wanted
            or word in self._counts
            or not (word.isalpha() and SHORTEST <= len(word) <= LONGEST)
        ):
            return [token]
        if alike := self._by_sound.get(self._sound(word)):
            return [token._replace(word=alike)]
        if self._may_be_inflected(word):
            return [token]
        if self._lacks_endings and (alike := self._beginning_like(word)):
            return [token._replace(word=alike)]
        if nearest := self._nearest(word, 1):
            return [token._replace(word=nearest)]
        if (cut := self._join(word)) and token.end - token.start == len(word):
            middle = token.start + cut
            return [Token(word[:cut], token.start, middle), Token(word[cut:], middle, token.end)]
        if len(word) >= TWO_SLIPS_FROM and (nearest := self._nearest(word, 2)):
            return [token._replace(word=nearest)]
        return [token]

    def _sound(self, word: str) -> str:
        for spelling, sound in self._same_sound.items():
            word = word.replace(spelling, sound)
        return word

    def _beginning_like(self, word: str) -> str | None:
        sound = self._sound(word)
        return next((start for start, begins in self._sounds_of_beginnings if sound.startswith(begins)), None)

    def _starting_with(self, start: str) -> list[str]:
        return self._in_order[bisect_left(self._in_order, start) : bisect_left(self._in_order, start + "~")]

    def _may_be_inflected(self, word: str) -> bool:
        stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
        return word.startswith(self._beginnings) or (self._lacks_endings and bool(self._starting_with(stem)))

    def _nearest(self, word: str, slips: int) -> str | None:
        choices = self._by_initial.get(word[0], [])  # the first letter is seldom the wrong one
        for found, _, _ in process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips):
            # A short word with one letter changed is as likely to be a name, or short for something else.
            if len(word) > SHORTEST or len(found) > len(word) or sorted(found) == sorted(word):
                return found
        return None

    def _join(self, word: str) -> int | None:
        """Return where two words were run together, as in `lefteye`."""
        for cut in range(2, len(word) - 1):
            parts = word[:cut], word[cut:]
            wanted = [part in self._wanted and part in self._counts for part in parts]
            long = [len(part) > SHORTEST and part in self._counts for part in parts]
            if all(wanted) or (wanted[0] and long[1]) or (long[0] and wanted[1]):
                return cut
        return None

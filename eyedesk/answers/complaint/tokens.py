"""Splits a text into words, numbers and punctuation, each with its place in the text."""

import re
from typing import NamedTuple

from eyedesk.knowledge.patterns import fold

COMMA, FULL_STOP, QUESTION_MARK, QUERY = ",", ".", "?", "(?)"

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
# No two branches can take the same character twice, so the time is linear.
_TOKEN = re.compile(
    rf"""
      (?P<number> [0-9]++ (?:[./][0-9]++)*+ )
    | (?P<word> \b[a-z]/[a-z]\b | [+-]ve\b | {_LETTER}++ (?:['\u2019\u00b4`]{_LETTER}{{1,2}}\b)? )
    | (?P<plus> [&+] )
    | (?P<query> (?<![\w?]) \? (?=[^\W\d]) | \u00bf )
    | (?P<stop> [.!?;\n\r\u2026\u2022]++ )
    | (?P<comma> [,/()\[\]\u2013\u2014] | (?<!\w)-++(?![\w]) | --++ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = re.compile(r"[0-9]{1,4}(\.[0-9]{1,3})?")
_FRACTION = re.compile(r"[0-9]{1,2}(\.[0-9])?/[0-9]{1,4}(\.[0-9])?")


class Token(NamedTuple):
    """A word in lower case and without accents, a number, or a punctuation mark."""

    word: str
    start: int
    end: int

    @property
    def is_pause(self) -> bool:
        return self.word in (COMMA, FULL_STOP, QUESTION_MARK)

    @property
    def is_number(self) -> bool:
        return _NUMBER.fullmatch(self.word) is not None

    @property
    def is_fraction(self) -> bool:
        return _FRACTION.fullmatch(self.word) is not None


def tokenize(text: str) -> list[Token]:
    """Return the text's tokens, of which the last is always a full stop."""
    tokens = []
    for match in _TOKEN.finditer(text):
        word = match.group()
        match match.lastgroup:
            case "word":
                word = fold(word)
            case "plus":
                word = "+"
            case "query":
                word = QUERY
            case "stop":
                word = QUESTION_MARK if "?" in word else FULL_STOP
            case "comma":
                word = COMMA
        tokens.append(Token(word, *match.span()))
    return [*tokens, Token(FULL_STOP, len(text), len(text))]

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
    | (?P<stop> [.!?;\n\r\v\f\x85\u2028\u2029\u2026\u2022]++ )
    | (?P<comma> [,/()\[\]\u2013\u2014] | (?<!\w)-++(?![\w]) | --++ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What a reader of the text does not see. It comes with text pasted from a terminal or a web page.
_UNSEEN = re.compile(
    r"""
      (?:\x1b\[|\x9b) [0-?]*+ [ -/]*+ [@-~]       # a terminal's colours and cursor movements
    | \x1b\] [^\x07\x1b\n]*+ (?:\x07|\x1b\\)      # its titles and links
    | \x1b [()] [0-9A-Z]                          # its character sets
    | \r (?=\n)                                   # half of a line break
    | [\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]   # soft hyphens and marks of no width
    """,
    re.VERBOSE,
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
    unseen = {place for match in _UNSEEN.finditer(text) for place in range(*match.span())}
    places = [place for place in range(len(text)) if place not in unseen]
    tokens = []
    for match in _TOKEN.finditer("".join(text[place] for place in places)):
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
        tokens.append(Token(word, places[match.start()], places[match.end() - 1] + 1))
    return [*tokens, Token(FULL_STOP, len(text), len(text))]

"""Reads one cell: a word, a number, or a sign that the value is unknown."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from typing import Any

from eyedesk.errors import InputError

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?", "-", "unknown"})
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

_YES_OR_NO = dict.fromkeys(("y", "yes", "true", "1"), ("yes", "true"))
_YES_OR_NO |= dict.fromkeys(("n", "no", "false", "0"), ("no", "false"))
# Possessive, or a long run of digits that is no number would be tried at every length.
_NUMBER = re.compile(r"[+-]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_GAPS = re.compile(r"[\s_-]+")


def simplify(text: str) -> str:
    """Remove the differences that people do not mean from a heading or a word: case, spaces and hyphens."""
    return _GAPS.sub("_", unicodedata.normalize("NFKC", text).strip().casefold())


def is_missing(cell: str) -> bool:
    """Say whether a cell is empty, or holds one of the usual words for unknown."""
    return cell.strip().casefold() in MISSING


def is_null(value: object) -> bool:
    """Say whether a Python value means unknown: None, NaN, or pandas's NA or NaT."""
    # By name, so that pandas need not be imported.
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return (isinstance(value, float) or type(value).__name__.startswith("float")) and value != value


def parse_number(cell: str) -> float:
    """Read a number with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        raise InputError(f"'{text}' could be thousands or a decimal; write it with a point or with no comma")
    if not _NUMBER.fullmatch(text):
        raise InputError(f"'{text[:40]}' is not a number")
    return float(text.replace(",", "."))


def plain_word(cell: str) -> str:
    """Spell a value one way, however it was typed. A spreadsheet makes 2 into 2.0, and 1.5 into 1,5."""
    try:
        return str(parse_number(cell)).removesuffix(".0")
    except InputError:
        return simplify(cell).rstrip(".")


def meanings(cell: str) -> tuple[str, ...]:
    """List the words that a cell may stand for, likeliest first: `Y`, `TRUE` and `1` can all be yes."""
    word = plain_word(cell)
    return (word, *_YES_OR_NO.get(word, ()))


def find_choice(cell: str, spellings: Mapping[str, str]) -> str | None:
    """Find the choice that a cell names. `spellings` leads from each `plain_word` to its choice."""
    return next((spellings[word] for word in meanings(cell) if word in spellings), None)


def cell_text(value: object) -> str:
    """Write a workbook's or a data frame's value as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    if is_null(value):
        return ""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", 0) == 1:
        members: Iterable[Any] = value  # type: ignore[assignment]
        return "|".join(map(cell_text, members)) or "none"
    return str(value)


def as_text(cell: str) -> str:
    """Mark text so that a spreadsheet shows it, and does not run it as a formula."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) and not _NUMBER.fullmatch(cell) else cell

"""Dates as staff type them, and as the pages show them."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Literal

DateOrder = Literal["day_first", "month_first"]

_DAY = r"\d\d?(?:st|nd|rd|th)?"
_GAP = r"[-/., ]{0,2}"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# Finds what may be a date among other words.
WRITTEN_DATE = re.compile(
    rf"\b(?:{_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY}){_GAP}\d{{4}}\b"
    r"|\b\d{1,4}[-/. ]?\d\d?[-/. ]?\d{1,4}\b",
    re.IGNORECASE,
)
_WITH_MONTH_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_EXAMPLES = {"day_first": "31/1/1960", "month_first": "1/31/1960", None: "1960-01-31"}


def parse_date(text: str, order: DateOrder | None = "day_first") -> date:
    """Read `1960-01-31`, `31 Jan 1960`, or `31/1/1960` and `31011960` in the given order.

    With no order, a date that could be read either way is refused.
    """
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.casefold()))
    spaced = " ".join(parts).replace("sept ", "sep ")
    for form in _WITH_MONTH_NAME:
        with suppress(ValueError):
            return datetime.strptime(spaced, form).date()
    # No month is the 19th or 20th, so eight digits cannot be read both ways.
    if match := re.fullmatch(r"(\d\d?) (\d\d?) (\d{4})", spaced) or re.fullmatch(
        r"(\d\d)(\d\d)((?:19|20)\d\d)", spaced
    ):
        day, month, year = map(int, match.groups())
        if order is None and day != month and max(day, month) <= 12:
            raise ValueError(f"the day and month could be either way round; write it like {_EXAMPLES[None]}")
        if order == "month_first" or (order is None and month > 12):
            day, month = month, day
    elif match := re.fullmatch(r"(\d{4}) (\d\d?) (\d\d?)", spaced) or re.fullmatch(
        r"((?:19|20)\d\d)(\d\d)(\d\d)", spaced
    ):
        year, month, day = map(int, match.groups())
    else:
        raise ValueError(f"write the whole date with a four-figure year, like {_EXAMPLES[order]}")
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"there is no such date; write it like {_EXAMPLES[order]}") from None


def format_date(day: date, order: DateOrder = "day_first") -> str:
    """Write a date with its month's name, so that nobody can misread it."""
    return f"{day.day} {day:%b %Y}" if order == "day_first" else f"{day:%b} {day.day}, {day.year}"

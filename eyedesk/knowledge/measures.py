"""Ages and acuities as people write them."""

import re

from eyedesk.errors import InputError
from eyedesk.tables import parse_number

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_YEARS_IN = {
    **dict.fromkeys(("y", "yr", "yrs", "year", "years", "año", "años", "ano", "anos"), 1.0),
    **dict.fromkeys(("mo", "mos", "month", "months", "mes", "meses"), 1 / 12),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks", "semana", "semanas"), 7 / 365.25),
    **dict.fromkeys(("d", "day", "days", "día", "días", "dia", "dias"), 1 / 365.25),
}
# Counting fingers, hand movements, perception of light, and none.
_BELOW_THE_CHART = {"cf": 0.01, "hm": 0.005, "pl": 0.002, "lp": 0.002, "npl": 0.0, "nlp": 0.0}


def parse_age(text: str) -> float:
    """Years, from `42`, `0,5` or `3 weeks`."""
    match = re.fullmatch(rf"{_NUMBER}\s*([^\W\d]+)(?: old)?", text.strip().casefold())
    if match and match[2] in _YEARS_IN:
        return parse_number(match[1]) * _YEARS_IN[match[2]]
    return parse_number(text)


def parse_acuity(text: str) -> float:
    """Decimal acuity, from `0.5`, `6/12`, `20/40`, `logMAR 0.3` or `CF`."""
    text = text.strip().casefold()
    if text in _BELOW_THE_CHART:
        return _BELOW_THE_CHART[text]
    # Letters missed or gained on the line, as in 6/9-2, are dropped.
    if (match := re.fullmatch(rf"{_NUMBER}\s*/\s*{_NUMBER}\s*(?:[+-]\d)?", text)) and parse_number(match[2]):
        return parse_number(match[1]) / parse_number(match[2])
    if "logmar" in text and -0.3 <= (logmar := parse_number(text.replace("logmar", ""))) <= 3:
        return 10**-logmar
    if re.fullmatch(r"\d+[-/.]\d+[-/.]\d+|\d+-[a-z]{3}|[a-z]{3}-\d+", text):
        raise InputError(f"'{text}' is a date; a spreadsheet may have made it from an acuity such as 6/12")
    return parse_number(text.replace(",", "."))  # no acuity is in the thousands, so 1,063 is not in doubt

"""Writes a stored number as a person would have typed it."""

from math import isclose

from eyedesk.knowledge.answers import cells
from eyedesk.knowledge.entries import Question

_CHART = (3, 4, 5, 6, 7.5, 9, 9.5, 12, 15, 18, 19, 24, 30, 36, 38, 48, 60)
_FEET = (10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 100, 200, 400)
_ACUITIES = (
    *(f"6/{line}" for line in _CHART),
    *(f"{metres}/60" for metres in (1, 2, 3)),
    *(f"20/{line}" for line in _FEET),
    *("CF", "HM", "PL", "NPL"),
    *(f"logMAR {hundredths / 100:g}" for hundredths in range(-30, 200, 2)),
)
_BABY_UNTIL = 2
_NEWBORN_DAYS = 13


def as_typed(question: Question, number: float) -> str:
    """Give `10 days` or `6/9` in place of a long fraction, provided that it reads back as the same number."""
    plain = str(number).removesuffix(".0")
    if number == round(number, 3):
        return plain
    return _in_units(question, number, 0) or plain


def as_spoken(question: Question, number: float) -> str:
    """Write a number that may have been rounded, as a person would say it: `6/18` for 0.333."""
    if question.unit == "years":
        return (number < _BABY_UNTIL and _in_units(question, number, 0.005)) or f"{number:.3g}"
    return _in_units(question, number, 0.0006) or f"{number:.3g}"


def _in_units(question: Question, number: float, tolerance: float) -> str | None:
    days = number * 365.25
    ages = (f"{number * 12:.0f} months", f"{days / 7:.0f} weeks", f"{days:.0f} days")
    # Days are the nearest for a newborn, and 10 days must not become a week by rounding.
    plausible = ages[2:] if days < _NEWBORN_DAYS else ages
    for text in {"years": plausible, "decimal_acuity": _ACUITIES, None: ()}[question.unit]:
        if isclose(cells(question, text)[0], number, abs_tol=tolerance):
            return text.removesuffix("s") if text.startswith("1 ") else text
    return None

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
)


def as_typed(question: Question, number: float) -> str:
    """Give `10 days` or `6/9` in place of a long fraction, provided that it reads back as the same number."""
    plain = str(number).removesuffix(".0")
    if number == round(number, 3):
        return plain
    days = number * 365.25
    ages = (f"{number * 12:.0f} months", f"{days / 7:.0f} weeks", f"{days:.0f} days")
    for text in {"years": ages, "decimal_acuity": _ACUITIES, None: ()}[question.unit]:
        if isclose(cells(question, text)[0], number):
            return text.removesuffix("s") if text.startswith("1 ") else text
    return plain

"""A patient's name, date of birth, hospital number and phone."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import Field, field_validator

from eyedesk.clinic.fields import Date, Fields, Line
from eyedesk.clinic.storage.tables import Patient

DAYS_A_YEAR = 365.25
OLDEST = 120
_WHOLE_YEARS_FROM = 3


class PatientDetails(Fields):
    """The details that identify a patient. `number` is the hospital's own, without spaces or hyphens."""

    name: Annotated[Line, Field(min_length=1)]
    born: Date | None = None
    number: Line = ""
    phone: Line = ""

    @field_validator("born")
    @classmethod
    def _living(cls, born: date | None) -> date | None:
        # A day's grace, because the server may be in another time zone than the birth.
        if born and born > date.today() + timedelta(days=1):
            raise ValueError("this date is in the future")
        if born and (date.today() - born).days > OLDEST * DAYS_A_YEAR:
            raise ValueError(f"this date is over {OLDEST} years ago")
        return born

    @field_validator("number")
    @classmethod
    def _compact(cls, number: str) -> str:
        return compact_number(number)


def compact_number(number: str) -> str:
    """Return a hospital number as it is stored: capitals and digits only."""
    return "".join(filter(str.isalnum, number)).upper()


def details_of(patient: Patient) -> PatientDetails:
    """Return a stored patient's details, without validating them again."""
    return PatientDetails.model_construct(
        name=patient.name, born=patient.born, number=patient.number or "", phone=patient.phone
    )


def age_on(day: date, born: date) -> float:
    """Return the age in whole years or, under three, as a fraction."""
    years = day.year - born.year - ((day.month, day.day) < (born.month, born.day))
    if years >= _WHOLE_YEARS_FROM:
        return min(years, OLDEST)
    return round(max((day - born).days, 0) / DAYS_A_YEAR, 3)


def age_after(age: float, days: int) -> float:
    """Return how old someone is, so many days after their age was given."""
    years = age + days / DAYS_A_YEAR
    return min(int(years), OLDEST) if years >= _WHOLE_YEARS_FROM else round(years, 3)

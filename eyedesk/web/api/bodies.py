"""Reads the body of a request to the clinic's records."""

from typing import TypeVar

from eyedesk.clinic.fields import Fields
from eyedesk.errors import InputError
from eyedesk.web.api.messages import json_body
from eyedesk.web.staff.records import current_settings

Body = TypeVar("Body", bound=Fields)


def read_body(shape: type[Body]) -> Body:
    body = json_body()
    if not isinstance(body, dict):
        raise InputError("the body must be a JSON object")
    # A system knows nothing of the setting, so where staff write the month first, 3/2/1960 could mean either.
    return shape.read(body, "day_first" if current_settings().date_order == "day_first" else None)

"""Reads and writes the API's JSON."""

import json
import re
from collections import Counter
from itertools import accumulate
from typing import Any, NoReturn, TypeVar

from flask import Response, request
from pydantic_core import to_json

from eyedesk.clinic.fields import Fields
from eyedesk.errors import InputError
from eyedesk.web.current import current_settings

MAX_NESTING = 8
_STRINGS_AND_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
Body = TypeVar("Body", bound=Fields)


def json_body(max_nesting: int = MAX_NESTING) -> Any:
    """Parse the request's body, whatever its Content-Type. Every fault is an `InputError`."""
    try:
        text = request.get_data().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the body is not UTF-8 text") from None
    if _is_too_deep(text, max_nesting):
        raise InputError(f"the body is nested more than {max_nesting} deep")
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"the body is not JSON: {error}") from None


def json_response(value: object) -> Response:
    """Return a dataclass, a pydantic model or plain values as JSON."""
    # Several times as fast as jsonify, which would cost as much as the assessment.
    return Response(to_json(value), mimetype="application/json")


def _is_too_deep(text: str, max_nesting: int) -> bool:
    if text.count("[") + text.count("{") <= max_nesting:
        return False
    changes = (_DEPTH_CHANGE.get(token, 0) for token in _STRINGS_AND_BRACKETS.findall(text))
    return max(accumulate(changes)) > max_nesting


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Left to itself the parser keeps the last, which could turn a reported injury into a "no".
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise InputError(f"'{repeated[:40]}' is given twice")
    return members


def _refuse_constant(name: str) -> NoReturn:
    raise InputError(f"the body is not JSON: {name} is not a number; leave an unknown answer out")


def _integer(digits: str) -> float:
    # Python refuses to make an int of thousands of digits; as a float it is simply out of range.
    return int(digits) if len(digits) < 18 else float(digits)


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_constant=_refuse_constant, parse_int=_integer
)


def read_body(shape: type[Body]) -> Body:
    """Validate the request's JSON object as this shape."""
    body = json_body()
    if not isinstance(body, dict):
        raise InputError("the body must be a JSON object")
    # A system knows nothing of the setting, so where staff write the month first, 3/2/1960 could mean either.
    return shape.read(body, "day_first" if current_settings().date_order == "day_first" else None)

"""How a view describes itself to the OpenAPI document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from eyedesk.tabular.fields import MAX_TEXT, Field
from eyedesk.web.staff.access import View

Schema = dict[str, Any]
KEY_HEADER = "Idempotency-Key"


@dataclass(frozen=True)
class Operation:
    """What the OpenAPI document says of one view.

    `takes` and `gives` are shapes that pydantic knows, or JSON Schemas. `bytes` is a file, sent whole.
    One that `needs_model` answers 404 while the clinic has no model for it.
    """

    id: str
    summary: str
    takes: type | Schema | None
    gives: type | Schema
    status: int = 200
    repeatable: bool = False
    needs_model: bool = False


def described(operation: Operation) -> Callable[[View], View]:
    """Decorate a view with its entry in the OpenAPI document."""

    def describe(view: View) -> View:
        view.operation = operation  # type: ignore[attr-defined]
        return view

    return describe


def schema_of(fields: Sequence[Field]) -> Schema:
    """Return the JSON Schema of the object that `read_record` takes for these fields."""
    return {
        "type": "object",
        "properties": {each.name: _value(each) for each in fields},
        "required": [each.name for each in fields if each.required],
        "additionalProperties": False,
    }


def _value(field: Field) -> Schema:
    titled = {"title": field.label, "description": ". ".join(filter(None, (field.unit, field.hint)))}
    if field.range:
        return titled | {"type": "number", "minimum": field.range[0], "maximum": field.range[1]}
    return (
        titled
        | {"type": "string"}
        | ({"enum": [*field.choices]} if field.choices else {"maxLength": MAX_TEXT})
    )

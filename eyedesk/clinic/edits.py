"""Merges two people's edits of the same form, field by field."""

from collections.abc import Mapping
from typing import Any

# Before the name of a hidden field that holds what the form showed when it was opened.
OPENED = "opened-"


def merge(
    opened: Mapping[str, Any], mine: Mapping[str, Any], stored: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """Apply the changes from `opened` to `mine` on top of what is now `stored`.

    Returns the result, and the fields that both changed differently, which hold my value in it.
    A missing field is None. Sets merge member by member, and so never clash.
    """
    merged, clashes = {}, []
    for name in {**opened, **mine, **stored}:
        before, my, their = (version.get(name) for version in (opened, mine, stored))
        if my in (before, their):
            merged[name] = their
        elif all(isinstance(value, frozenset) for value in (before, my, their)):
            merged[name] = (their | (my - before)) - (before - my)  # type: ignore[operator]
        else:
            merged[name] = my
            if their != before:
                clashes.append(name)
    return merged, clashes


def clash(stored: object) -> str:
    """Word the refusal of a field that somebody else has changed too."""
    return f"somebody has just made this {stored or 'empty'}; correct yours, or save again to replace theirs"

"""Estimates visual acuity, or any other ordered label, from fundus photographs. Needs the `fundus` extra."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Grade": "grader",
    "Grader": "grader",
    "evaluate": "evaluation",
    "explain": "explanation",
    "train": "training",
}
__all__ = ["Grade", "Grader", "evaluate", "explain", "train"]


def __getattr__(name: str) -> Any:
    """Imports on first use, because training loads TensorFlow and grading must not."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

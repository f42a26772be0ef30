"""The errors that eyedesk expects its users to meet."""

from collections.abc import Sequence


class InputError(ValueError):
    """Something that the user supplied is wrong; the message says what and where."""


class FieldError(InputError):
    """`problems` says what is wrong with each field, by name."""

    def __init__(self, /, **problems: str) -> None:
        super().__init__("; ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems


def first_problems(problems: Sequence[str], most: int = 10) -> str:
    """List the first problems of a table, a line each, and count the rest."""
    rest = [f"and {len(problems) - most:,} more"] if len(problems) > most else []
    return "\n".join([*problems[:most], *rest])

"""The errors that eyedesk expects its users to meet."""


class InputError(ValueError):
    """Something that the user supplied is wrong; the message says what and where."""


class FieldError(InputError):
    """`problems` says what is wrong with each field, by name."""

    def __init__(self, /, **problems: str) -> None:
        super().__init__("; ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems

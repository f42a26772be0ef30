"""The ways in which a request to the clinic is refused. Each message can be shown to the user."""

from eyedesk.errors import InputError


class StorageError(InputError):
    """The records cannot be read or written just now."""


class NotFound(InputError):
    """The record that was asked for does not exist."""

    pass


class NotAllowed(InputError):
    """The user's role or password does not permit this."""

    pass


class TooManyAttempts(InputError):
    """A rate limit has been reached."""

    pass


class Conflict(InputError):
    """Saving would overwrite, or be mistaken for, something that the user has not seen."""

    def __init__(self, message: str, visit_id: int) -> None:
        super().__init__(message)
        self.visit_id = visit_id

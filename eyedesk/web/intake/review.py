"""What the nurse has made of the note and the questions so far, where no field of the form can say it."""

from typing import Literal, Self

from pydantic import BaseModel, ValidationError

REVIEW = "review"  # the hidden field that carries it from one request to the next
NOT_SURE = "not_sure"

Entry = tuple[str, str]  # a field's name, and one value


class Review(BaseModel):
    """The nurse's decisions. They last as long as the page, and are never stored.

    `removed` has the words from which each removed finding was read. `unchecked` are the fields that rest
    on the note alone, and `unsure` those that were asked and not known. `topics` has the replies to broad
    questions. `asking` holds a list on the screen while its items are ticked, and the questions that are
    `separate` may not share one.
    """

    accepted: set[Entry] = set()
    removed: list[tuple[Entry, list[str]]] = []
    unchecked: set[str] = set()
    unsure: set[str] = set()
    topics: dict[str, Literal["yes", "no", "not_sure"]] = {}
    asking: list[str] = []
    separate: set[str] = set()

    @classmethod
    def read(cls, text: str) -> Self:
        """Read the hidden field. If it is damaged, every finding is offered and every question asked anew."""
        try:
            return cls.model_validate_json(text or "{}")
        except ValidationError:
            return cls()

    def has_removed(self, entry: Entry, words: list[str]) -> bool:
        """Say whether a finding was removed. Its words may grow as typing goes on, but new ones are news."""
        return any(
            removed == entry
            and len(words) <= len(old)
            and all(any(_overlap(each, other) for other in old) for each in words)
            for removed, old in self.removed
        )

    def forget(self, entry: Entry) -> None:
        """Undo any decision about a finding."""
        self.accepted.discard(entry)
        self.removed = [each for each in self.removed if each[0] != entry]


def _overlap(one: str, other: str) -> bool:
    one, other = one.casefold(), other.casefold()
    return one in other or other in one

"""What is read from a complaint."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

Reason = Literal["no_question", "unclear", "past", "fear", "other_person"]
Side = Literal["right", "left", "both"]


@dataclass(frozen=True, slots=True)
class Mention:
    """The words that gave an answer: `text[start:end]`. Of a list of answers, `value` is one."""

    id: str
    value: str | float
    start: int
    end: int
    words: str


@dataclass(frozen=True, slots=True)
class Unplaced:
    """Clinical words that gave no answer, and why. A person should read them."""

    start: int
    end: int
    words: str
    reason: Reason


@dataclass(frozen=True, slots=True)
class Complaint:
    """The answers that a text suggests, for a person to confirm. What it does not mention is left out.

    `side` is the affected eye, where the text names it. `language` is that in which it was read.
    """

    answers: Mapping[str, Any]
    mentions: tuple[Mention, ...]
    unplaced: tuple[Unplaced, ...]
    side: Side | None
    language: str

    def to_dict(self) -> dict[str, Any]:
        """Return the complaint as plain values, ready for JSON."""
        return {
            "answers": dict(self.answers),
            "mentions": [asdict(mention) for mention in self.mentions],
            "unplaced": [asdict(each) for each in self.unplaced],
            "side": self.side,
            "language": self.language,
        }

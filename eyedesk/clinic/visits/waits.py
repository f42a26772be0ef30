"""Works out from a visit's events when the patient came, how long they waited, and when they were seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

# Back among the waiting within this time, a patient had been marked by mistake or had only stepped out,
# and keeps their place. Any later return is a new wait.
_RETURNS_WITHIN = {
    "seen": timedelta(minutes=5),
    "booked": timedelta(minutes=5),
    "transferred": timedelta(minutes=5),
    "left_unseen": timedelta(minutes=60),
}


class Step(Protocol):
    """An event or an assessment."""

    @property
    def at(self) -> datetime: ...

    @property
    def version(self) -> int: ...


class Event(Step, Protocol):
    """What this module needs of a `VisitEvent`, which a plain row of its columns also has."""

    @property
    def kind(self) -> str: ...


@dataclass
class Wait:
    """A stretch in the waiting room. It has no `end` while it lasts."""

    start: Event
    end: Event | None = None


@dataclass
class Course:
    """A visit's waits and times. `seen` is the event at which the patient was first seen."""

    waits: list[Wait] = field(default_factory=list)
    arrived_at: datetime | None = None
    seen: Event | None = None

    @property
    def seen_at(self) -> datetime | None:
        return self.seen.at if self.seen else None

    @property
    def waiting_since(self) -> datetime | None:
        return self.waits[-1].start.at if self.waits else None

    @property
    def first_waits(self) -> list[Wait]:
        """The stretches before the patient was first seen, without those for a review."""
        return [wait for wait in self.waits if not self.seen or order(wait.start) < order(self.seen)]

    @property
    def time_to_be_seen(self) -> timedelta | None:
        """The length of the first wait, if it ended with the patient being seen."""
        first = self.waits[0] if self.waits else None
        return self.seen.at - first.start.at if first and self.seen and first.end is self.seen else None


def order(step: Step) -> tuple[int, datetime]:
    """Return a sort key. The first release numbered no steps, so those are all 0 and go by their times."""
    return step.version, step.at


def course(events: Iterable[Event]) -> Course:
    """Work out a visit's waits and times from its events, which come oldest first."""
    found, last_move = Course(), None
    for event in events:
        wait = found.waits[-1] if found.waits else None
        if event.kind == "waiting":
            ended = wait and wait.end
            if wait and ended and ended is last_move and event.at - ended.at <= _RETURNS_WITHIN[ended.kind]:
                wait.end, found.seen = None, None if found.seen is ended else found.seen
            else:
                found.waits.append(Wait(event))
        elif event.kind in (*_RETURNS_WITHIN, "closed"):
            was_waiting = wait is not None and wait.end is None
            if wait and was_waiting:
                wait.end = event
            if event.kind == "seen" or (event.kind == "closed" and was_waiting):
                found.seen = found.seen or event
        else:
            continue
        if event.kind in ("waiting", "seen"):
            found.arrived_at = found.arrived_at or event.at
        last_move = event
    return found


def in_force(assessments: Sequence[Step], step: Step) -> int:
    """Return the position of the assessment that stood at an event."""
    return max(sum(order(each) <= order(step) for each in assessments) - 1, 0)

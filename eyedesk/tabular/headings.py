"""Matches the headings that people write to the columns that are wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from eyedesk.tabular.cells import simplify

_LONGEST_HEADING = 200
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*+)[)\]]\s*+$")
_PUNCTUATION = re.compile(r"[\W_]+")


def names_of(heading: str) -> tuple[str, str]:
    """Simplify a heading, with and without a unit in brackets."""
    return _names_of(heading[:_LONGEST_HEADING])


@lru_cache(maxsize=10_000)
def _names_of(heading: str) -> tuple[str, str]:
    return simplify(heading), simplify(_BRACKETED.sub("", heading))


def unit_of(heading: str) -> str:
    """Give what a heading has in brackets at its end, simplified."""
    return simplify(found[1]) if (found := _BRACKETED.search(heading)) else ""


@dataclass(frozen=True)
class Heading:
    """The ways in which one column may be headed.

    `pattern` is a regular expression for a whole heading, less its case and punctuation. It is tried only
    where no heading is the `name` or one of the `others`.
    """

    name: str
    others: tuple[str, ...] = ()
    pattern: str = ""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(map(simplify, (self.name, *self.others)))

    def places(self, headings: Sequence[str]) -> list[int]:
        """Find the columns that are so headed."""
        named = [at for at, heading in enumerate(headings) if not self.names.isdisjoint(names_of(heading))]
        if named or not self.pattern:
            return named
        # What is in brackets may be part of the name, as in `Refraction (post-op)`.
        return [
            at
            for at, heading in enumerate(headings)
            if any(re.fullmatch(self.pattern, _PUNCTUATION.sub("", name)) for name in names_of(heading))
        ]

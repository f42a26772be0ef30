"""Holds a rule list under construction, and scores possible edits to it on sets of rows kept as bits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eyedesk.rules.extraction.bins import Condition

# A set of rows at one bit a row, so that trying a rule on all of them takes microseconds.
Bits = NDArray[np.uint64]


def pack(flags: NDArray[np.bool_]) -> Bits:
    """Packs a mask of rows into a set of bits."""
    packed = np.zeros(-(-len(flags) // 64) * 8, dtype=np.uint8)
    packed[: -(-len(flags) // 8)] = np.packbits(flags)
    return packed.view(np.uint64)


def members(bits: Bits) -> NDArray[np.intp]:
    """Returns the positions of the rows in the set."""
    return np.unpackbits(bits.view(np.uint8)).view(np.bool_).nonzero()[0]


def count(bits: Bits) -> int:
    """Counts the rows in the set."""
    return int(np.bitwise_count(bits).sum())


def count_each(stacked: Bits) -> NDArray[np.int64]:
    """Counts the rows in each of several sets."""
    return np.bitwise_count(stacked).sum(axis=-1, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class DraftRule:
    """Holds a rule and the rows that it covers.

    A `fixed` rule came from the caller, and is never changed, moved or removed.
    """

    conditions: tuple[Condition, ...]
    label: int
    cover: Bits
    fixed: bool = False


@dataclass(frozen=True, eq=False)
class Draft:
    """Holds an ordered list of rules, followed by a default label.

    `classes` holds the rows to which the teacher gives each label.
    """

    classes: Bits
    rules: tuple[DraftRule, ...]
    default: int

    def reaching(self, position: int) -> Bits:
        """Returns the rows that no rule before this position decides."""
        decided = np.zeros_like(self.classes[0])
        for rule in self.rules[:position]:
            decided |= rule.cover
        return np.bitwise_or.reduce(self.classes) & ~decided

    @cached_property
    def correct(self) -> Bits:
        """Gives the rows on which the list agrees with the teacher."""
        rows, classes = self.classes[self.default], list(self.classes)
        for rule in reversed(self.rules):
            rows = rows ^ ((rows ^ classes[rule.label]) & rule.cover)
        return rows

    @cached_property
    def correct_from(self) -> Bits:
        """Gives, for each position, the rows that the list would get right if it began there."""
        rows = np.empty((len(self.rules) + 1, self.classes.shape[1]), dtype=np.uint64)
        rows[-1] = self.classes[self.default]
        for position, rule in reversed(list(enumerate(self.rules))):
            later = rows[position + 1]
            np.bitwise_xor(later, (later ^ self.classes[rule.label]) & rule.cover, out=rows[position])
        return rows

    @cached_property
    def wrong(self) -> Bits:
        """Gives the rows on which the list disagrees with the teacher."""
        return self.reaching(0) & ~self.correct

    @cached_property
    def errors(self) -> int:
        """Counts the rows that are `wrong`."""
        return count(self.wrong)

    @cached_property
    def learned(self) -> list[int]:
        """Lists the positions of the rules that are not fixed."""
        return [position for position, rule in enumerate(self.rules) if not rule.fixed]

    @cached_property
    def conditions(self) -> int:
        """Counts the conditions of all the rules."""
        return sum(len(rule.conditions) for rule in self.rules)

    def targets(self, label: int, reaching: Bits, correct_later: Bits) -> tuple[Bits, Bits]:
        """Returns the rows that a rule for `label` would put right by covering them, and those put wrong."""
        own = self.classes[label]
        return reaching & own & ~correct_later, reaching & correct_later & ~own

    def gains(self) -> list[int]:
        """Returns, for each rule, how many more errors there would be without it."""
        undecided, gains = self.reaching(0), []
        for rule, correct_later in zip(self.rules, self.correct_from[1:], strict=True):
            decided = undecided & rule.cover
            gains.append(count(decided & self.classes[rule.label]) - count(decided & correct_later))
            undecided ^= decided
        return gains

    def insertion_gains(self, rule: DraftRule) -> NDArray[np.int64]:
        """Returns, for each position, how many fewer errors there would be with the rule put there."""
        # Only rows whose verdict would change matter, and in a long list they lie in few of the words.
        own = self.classes[rule.label]
        changed = rule.cover & (own ^ self.correct)
        (words,) = changed.nonzero()
        passed_on = np.array([~changed[words], *(other.cover.take(words) for other in self.rules)])
        decided = ~np.bitwise_or.accumulate(passed_on)
        return 2 * count_each(decided & own[words]) - count_each(decided)

    def inserting(self, position: int, rule: DraftRule) -> "Draft":
        """Returns a copy with the rule at this position."""
        return replace(self, rules=(*self.rules[:position], rule, *self.rules[position:]))

    def without(self, position: int) -> "Draft":
        """Returns a copy without the rule at this position."""
        return replace(self, rules=self.rules[:position] + self.rules[position + 1 :])

    def with_best_default(self) -> "Draft":
        """Returns a copy whose default is the commonest label among the rows that no rule decides."""
        left = count_each(self.classes & self.reaching(len(self.rules)))
        if not left.any() and self.rules:
            # The default can take over from the last rule, which then gains nothing.
            return replace(self, default=self.rules[-1].label)
        return self if left[self.default] == left.max() else replace(self, default=int(left.argmax()))

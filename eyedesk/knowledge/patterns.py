"""The notation of the phrases files, in which `$hit in? $eye` stands for many ways of saying one thing."""

import re
from dataclasses import dataclass, replace

from anyascii import anyascii

from eyedesk.errors import InputError

# How many other words may come before a step. Only the long gap passes a comma or an "and".
NO_GAP, SHORT_GAP, LONG_GAP = 0, 4, 10
MAX_STEPS = 10
_GAPS = {"..": SHORT_GAP, "...": LONG_GAP}
_ATOM = re.compile(r"\$[a-z][a-z0-9_]*|[a-z]{3,}\*|[a-z]+|[a-z]/[a-z]|\d+(?:[./]\d+)*|[+-]ve|\+")
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_QUALIFIER = re.compile(r"\s([@&!])\s")


@dataclass(frozen=True, slots=True)
class Step:
    """One place in a pattern. Its atoms are words, beginnings such as `blur*`, and groups such as `$eye`."""

    atoms: frozenset[str]
    gap: int = NO_GAP
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Pattern:
    """Steps in order, said of one of `sites`, with one of `needs` nearby and none of `unless`."""

    steps: tuple[Step, ...]
    sites: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()

    @property
    def atoms(self) -> frozenset[str]:
        return self.needs.union(self.unless, *(step.atoms for step in self.steps))


def fold(word: str) -> str:
    """Return the word in lower case, without accents or apostrophes."""
    return anyascii(word).lower().replace("'", "").replace("`", "")


def parse_phrase(phrase: str) -> list[Pattern]:
    """Return the patterns that a phrase stands for, each beginning with a step that is not optional."""
    body, *rest = _QUALIFIER.split(phrase)
    marks, values = rest[::2], [value.strip() for value in rest[1::2]]
    if len(set(marks)) < len(marks):
        raise InputError("@, & and ! may each be used once; join alternatives with |")
    given = dict(zip(marks, values, strict=True))
    sites = frozenset(given["@"].split("|")) if "@" in given else frozenset()
    needs, unless = (_atoms(given[mark]) if mark in given else frozenset() for mark in "&!")
    first, near, second = body.partition(" ~ ")
    orders = [f"{first} .. {second}", f"{second} .. {first}"] if near else [body]
    patterns = []
    for order in orders:
        steps = _steps(order)
        for start, step in enumerate(steps):
            patterns.append(
                Pattern((replace(step, optional=False), *steps[start + 1 :]), sites, needs, unless)
            )
            if not step.optional:
                break
    return patterns


def _steps(text: str) -> list[Step]:
    steps, gap = [], NO_GAP
    for part in _HYPHEN.sub(" ", text).split():
        if part not in _GAPS:
            steps.append(Step(_atoms(part.removesuffix("?")), gap, part.endswith("?")))
            gap = NO_GAP
        elif gap or not steps:
            raise InputError("a gap must stand between two words")
        else:
            gap = _GAPS[part]
    if gap:
        raise InputError("a gap must stand between two words")
    if all(step.optional for step in steps):
        raise InputError("at least one word must not be optional")
    if len(steps) > MAX_STEPS:
        raise InputError(f"a phrase may have at most {MAX_STEPS} words")
    return steps


def _atoms(text: str) -> frozenset[str]:
    atoms = frozenset(fold(text).split("|"))
    for atom in sorted(atoms):
        if not _ATOM.fullmatch(atom):
            raise InputError(
                f"'{atom[:40]}' is not a word, a number, a $group, or three or more letters followed by *"
            )
    return atoms

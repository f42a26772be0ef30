"""The labelled texts on which complaints are scored, and the score."""

import csv
import json
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from eyedesk.knowledge import load_knowledge
from eyedesk.knowledge.validation import PUBLISHED_CASES

WRITTEN = Path(__file__).parent / "texts"
SEED, HELD_OUT_SHARE = 2027, 0.4
# The symptoms and events that every patient is asked about. The real texts are labelled for no others.
SCORED = tuple(
    id for id, each in load_knowledge().questions.items() if each.is_complaint and not each.optional
)
GRAVEST = frozenset({"chemical_splash", "penetrating_injury", "stroke_signs"})
ABSENT = ("no", "none")

Text = TypeVar("Text")


@dataclass(frozen=True)
class Labelled:
    """A text, what it reports, and what is `arguable` and so scored neither way."""

    text: str
    present: frozenset[str]
    arguable: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Reading:
    """What a reader made of a text."""

    present: frozenset[str]
    denied: frozenset[str] = frozenset()


def reading(answers) -> Reading:
    """Return the scored part of a mapping of answers."""
    scored = {id: value for id, value in answers.items() if id in SCORED and value not in ("", "not_sure")}
    denied = frozenset(id for id, value in scored.items() if value in ABSENT)
    return Reading(frozenset(scored) - denied, denied)


def written(name: str, kind: str | None = None) -> list[Labelled]:
    """Return one round of the model-written, model-labelled texts."""
    with (WRITTEN / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    # A text of the kind `gravest` is labelled for those three answers alone.
    unlabelled = {"gravest": frozenset(SCORED) - GRAVEST}
    return [
        Labelled(
            row["text"],
            frozenset(row["present"].split()),
            unlabelled.get(row["kind"], frozenset(row["arguable"].split())),
        )
        for row in rows
        if kind in (None, row["kind"])
    ]


def emergency_notes(data: Path) -> list[Labelled]:
    """Return the real emergency notes."""
    lines = (data / "texts" / "labelled_notes.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        Labelled(note["text"], reading(note["present"]).present, frozenset(note["arguable"]))
        for note in map(json.loads, lines)
    ]


def published_cases(data: Path) -> list[tuple[str, dict[str, str]]]:
    """Return each published case's history, and its answers in the bundled validation set."""
    with PUBLISHED_CASES.open(encoding="utf-8", newline="") as file:
        answers = {row["id"]: row for row in csv.DictReader(file)}
    with (data / "cases" / "published_cases_notes.csv").open(encoding="utf-8", newline="") as file:
        return [(row["history"], answers[row["id"]]) for row in csv.DictReader(file)]


def published_histories(data: Path) -> list[Labelled]:
    """Return the published cases' histories, labelled with their symptoms and events."""
    return [Labelled(history, reading(answers).present) for history, answers in published_cases(data)]


def split(texts: list[Text]) -> tuple[list[Text], list[Text]]:
    """Return the part that was read while the phrases were written, and the part that never was."""
    held = set(random.Random(SEED).sample(range(len(texts)), int(len(texts) * HELD_OUT_SHARE)))
    return [t for i, t in enumerate(texts) if i not in held], [t for i, t in enumerate(texts) if i in held]


def count(texts: Iterable[Labelled], readings: Iterable[Reading]) -> Counter:
    """Count the findings that are right, added, missed and wrongly denied, and the gravest apart."""
    counts = Counter()
    for text, read in zip(texts, readings, strict=True):
        truth, found = text.present - text.arguable, read.present - text.arguable
        counts.update(
            right=len(truth & found),
            added=len(found - truth),
            missed=len(truth - found),
            wrongly_denied=len(truth & read.denied),
            gravest=len(truth & GRAVEST),
            gravest_caught=len(truth & found & GRAVEST),
        )
    return counts


def f1(counts: Counter) -> float:
    """Return the F1 over all findings together."""
    return 2 * counts["right"] / (2 * counts["right"] + counts["added"] + counts["missed"])

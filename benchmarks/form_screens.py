"""Takes patients through the web form's pages, and measures what it asks and what it concludes.

    python -m benchmarks.form_screens [CASES.csv] [--simulated 500]

Each patient types nothing, and answers only what a page shows, from their record. Words are all those in the
main content of the pages before check-your-answers: headings, hints, options and buttons. A record with no
age is given one of 40, for the form and for the whole record alike. Exits with 1 if a target is missed.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from time import process_time

import click
from flask import Flask
from numpy import percentile

from eyedesk.answers.cases import read_cases
from eyedesk.answers.cohort import simulate
from eyedesk.assessment import Assessment, Assessor
from eyedesk.cli.options import FILE, seed_option
from eyedesk.errors import InputError
from eyedesk.knowledge import RANK
from eyedesk.rules.schema import Matrix
from eyedesk.web import create_app
from tests.interviewee import GUESSED_AGE
from tests.web.patients import go_through
from tests.web.visitor import Page, Visitor

MOST_WORDS, MOST_SCREENS = 600, 7  # medians
MOST_LOWER, MOST_DIAGNOSES_LOST = 0.01, 0.03


def words_on(page: Page) -> int:
    return sum(len(text.split()) for text in page.root.xpath("//main//text()"))


def in_first_three(assessment: Assessment, condition: str) -> bool:
    return any(candidate.id == condition for candidate in assessment.differential.candidates)


def timed_app(assessor: Assessor) -> tuple[Flask, list[float]]:
    """The application, and a list that gains the processor time of each page."""
    app, seconds = create_app(assessor), list[float]()
    app.before_request(lambda: seconds.append(-process_time()))
    app.teardown_request(lambda _: seconds.append(seconds.pop() + process_time()))
    return app, seconds


def measure(name: str, assessor: Assessor, matrix: Matrix, conditions: Sequence[str]) -> bool:
    app, seconds = timed_app(assessor)
    knowledge, visitor = assessor.knowledge, Visitor(app)
    words, screens, early, counts = [], [], [], Counter[str]()
    for row, condition in zip(matrix, conditions, strict=True):
        record = {"age": GUESSED_AGE} | knowledge.schema.record(row)
        visitor.open()
        visit = go_through(visitor, record, knowledge=knowledge)
        if visit.ended_early:
            early.append(len(visit.pages))
        else:
            screens.append(len(visit.pages) - 1)
            words.append(sum(map(words_on, visit.pages[:-1])))
        given, whole = assessor.assess(visit.said), assessor.assess(record)
        counts["as given"] += visit.level == given.level
        difference = RANK[visit.level or "green"] - RANK[whole.level]
        kind = "red" if whole.level == "red" else "other"
        counts.update([kind, *[f"{kind} lower"] * (difference < 0), *["higher"] * (difference > 0)])
        if condition in knowledge.conditions:
            counts.update(
                listed=1, form=in_first_three(given, condition), whole=in_first_three(whole, condition)
            )

    total, listed = len(matrix), max(counts["listed"], 1)
    lower, _, upper = quantiles(words) if len(words) > 1 else (0, 0, 0)
    click.echo(
        f"{name}: {total} patients, of whom {len(early)} were ended by a red flag "
        f"after a median of {median(early or [0]):g} screens\n"
        f"  words: median {median(words or [0]):g}, quartiles {lower:.0f} and {upper:.0f}\n"
        f"  screens: median {median(screens or [0]):g}, most {max(screens, default=0)}, "
        f"over {MOST_SCREENS} for {sum(count > MOST_SCREENS for count in screens)} of {len(screens)}\n"
        f"  a page: median {median(seconds) * 1000:.0f} ms, "
        f"and 99% within {percentile(seconds, 99) * 1000:.0f}\n"
        f"  same level as assess on the answers given to the form: {counts['as given']} of {total}\n"
        f"  lower than on the whole record: {counts['red lower']} of {counts['red']} reds, "
        f"{counts['other lower']} of {counts['other']} others\n"
        f"  higher than on the whole record: {counts['higher']} of {counts['other']} others\n"
        f"  diagnosis in the first three, of {counts['listed']} with a listed one: "
        f"{counts['form'] / listed:.1%}, against {counts['whole'] / listed:.1%} on the whole record"
    )
    return (
        median(words or [0]) <= MOST_WORDS
        and median(screens or [0]) <= MOST_SCREENS
        and counts["as given"] == total
        and not counts["red lower"]
        and counts["other lower"] <= MOST_LOWER * counts["other"]
        and counts["whole"] - counts["form"] <= MOST_DIAGNOSES_LOST * listed
    )


@click.command(help=__doc__)
@click.argument("cases", type=FILE, required=False)
@click.option("--simulated", type=click.IntRange(0), default=500, show_default=True)
@seed_option
def main(cases: Path | None, simulated: int, seed: int) -> None:
    assessor, met = Assessor.from_environment(), []
    if cases:
        read, diagnoses = read_cases(cases, assessor.knowledge, "triage"), {}
        with suppress(InputError):  # a table of levels alone still gives the other figures
            diagnosed = read_cases(cases, assessor.knowledge, "diagnosis")
            diagnoses = dict(zip(diagnosed.patients, diagnosed.labels, strict=True))
        met.append(
            measure(cases.name, assessor, read.matrix, [diagnoses.get(id, "") for id in read.patients])
        )
    if simulated:
        cohort = simulate(assessor.knowledge, simulated, seed)
        met.append(measure("simulated", assessor, cohort.matrix, cohort.conditions.tolist()))
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()

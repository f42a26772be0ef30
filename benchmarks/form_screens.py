"""Takes patients through the web form, and counts their screens and how often its level is `assess`'s.

    python -m benchmarks.form_screens [CASES.csv] [--simulated 500]

Every page before the result is counted, the first and check-your-answers too. Exits with 1 if a median is
over the target, or the form's level ever differs from that of the answers that were given to it.
"""

from collections import Counter
from pathlib import Path
from statistics import median

import click

from eyedesk.answers.cases import read_cases
from eyedesk.answers.cohort import simulate
from eyedesk.answers.questionnaire import Questionnaire
from eyedesk.assessment import Assessor
from eyedesk.cli.options import FILE, seed_option
from eyedesk.knowledge import RANK
from eyedesk.rules.schema import Matrix
from eyedesk.web import create_app
from tests.web.patients import go_through
from tests.web.visitor import Visitor

MOST_SCREENS = 10


def measure(name: str, assessor: Assessor, matrix: Matrix) -> bool:
    visitor, questionnaire = Visitor(create_app(assessor)), Questionnaire(assessor.knowledge)
    screens, unhurried, counts = [], [], Counter[str]()
    for record in filter(None, map(assessor.knowledge.schema.record, matrix)):
        visitor.open()
        visit = go_through(visitor, record)
        screens.append(len(visit.pages))
        if not visit.ended_early:
            unhurried.append(len(visit.pages))
        given = questionnaire.settle(visit.said)
        counts["given"] += visit.level == (assessor.assess(given).level if given else None)
        difference = RANK[visit.level or "yellow"] - RANK[assessor.assess(record).level]
        counts["same" if not difference else "higher" if difference > 0 else "lower"] += 1
    total = len(screens)
    click.echo(
        f"{name}: {total} patients\n"
        f"  screens: median {median(screens):g}, most {max(screens)}\n"
        f"  without the {total - len(unhurried)} ended by a red flag: median {median(unhurried or [0]):g}\n"
        f"  same level as assess on the answers given to the form: {counts['given']} of {total}\n"
        f"  against assess on the whole record: {counts['same']} the same, "
        f"{counts['higher']} higher, {counts['lower']} lower"
    )
    return median(screens) <= MOST_SCREENS and counts["given"] == total


@click.command(help=__doc__)
@click.argument("cases", type=FILE, required=False)
@click.option("--simulated", type=click.IntRange(0), default=500, show_default=True)
@seed_option
def main(cases: Path | None, simulated: int, seed: int) -> None:
    assessor = Assessor.from_environment()
    tables = {cases.name: read_cases(cases, assessor.knowledge, "triage").matrix} if cases else {}
    if simulated:
        tables["simulated"] = simulate(assessor.knowledge, simulated, seed).matrix
    met = [measure(name, assessor, matrix) for name, matrix in tables.items()]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()

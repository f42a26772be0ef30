"""A risk for every planned operation in some tables, a block at a time."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eyedesk.errors import InputError
from eyedesk.fields import Columns, headings_of, read_columns
from eyedesk.retreatment.columns import IDENTIFIERS, PLAN, crossed, note_problems, pick
from eyedesk.retreatment.contraindications import screen_all
from eyedesk.retreatment.experience import beyond
from eyedesk.retreatment.predictor import NO_BETTER_THAN_CHANCE, Predictor, rounded
from eyedesk.tables import open_table, protect_inputs, write_table
from eyedesk.tally import Tally

_SCREENED = ("contraindications", "not_checked")
HEADER = (
    *("row", "id", "patient", "side", "status", "risk", "flagged", "votes", "voters"),
    *(*_SCREENED, "error", "model", "simulated"),
)


def predict_files(
    predictor: Predictor, sources: Sequence[Path], destination: Path, tally: Tally
) -> Counter[str]:
    """Writes a row for each row read. Counts those with `contraindications`, and with some `not_checked`."""
    if not predictor.beats_chance:
        raise InputError(f"{predictor.name}: {NO_BETTER_THAN_CHANCE}")
    protect_inputs(destination, *sources)
    fields, several, counts = (*IDENTIFIERS, *PLAN), len(sources) > 1, Counter[str]()
    header = ("file", *HEADER) if several else HEADER
    with write_table(destination, header) as write:
        for source in sources:
            before, place = tally.rows, f"{source}, row" if several else "row"
            with open_table(source, headings_of(fields)) as table:
                for block in read_columns(table, fields):
                    results = _results(predictor, block)
                    results["file"] = [str(source)] * len(block)
                    write(zip(*(results[name] for name in header), strict=True))
                    counts.update({name: sum(map(bool, results[name])) for name in _SCREENED})
                    problems = sorted(block.problems.items())
                    tally.add(len(block), [f"{place} {block.numbers[at]}, {what}" for at, what in problems])
            if tally.rows == before:
                raise InputError(f"{source}: there are no rows below the header")
    return counts


def _results(predictor: Predictor, block: Columns) -> dict[str, list[Any]]:
    """A row that gets no risk is still screened, as far as it could be read."""
    note_problems(block, crossed(block.values))
    status = np.full(len(block), "ok", dtype=object)
    unseen = [
        found for found in beyond(predictor.card.inputs, block.values) if found[0] not in block.problems
    ]
    status[list(block.problems)] = "error"
    status[[at for at, _, _ in unseen]] = "outside_training"
    note_problems(block, unseen)

    good = status == "ok"
    scored = {name: np.full(len(block), "", dtype=object) for name in ("risk", "flagged", "votes", "voters")}
    if good.any():
        verdicts, votes = predictor.learnt.by_vote(pick(block.values, good))
        scored["risk"][good] = rounded(verdicts.risks)
        scored["flagged"][good] = np.where(verdicts.flagged, "yes", "no")
        scored["votes"][good], scored["voters"][good] = votes, predictor.voters
    screenings = screen_all(block.values)
    return {
        **{name: column.tolist() for name, column in (block.values | scored).items() if name in HEADER},
        "row": block.numbers,
        "status": status.tolist(),
        "contraindications": [" ".join(each.contraindications) for each in screenings],
        "not_checked": ["|".join(each.not_checked) for each in screenings],
        "error": [block.problems.get(at, "") for at in range(len(block))],
        "model": [predictor.name] * len(block),
        "simulated": ["yes" if predictor.simulated else "no"] * len(block),
    }

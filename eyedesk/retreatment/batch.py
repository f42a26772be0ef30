"""A risk for every planned operation in some tables, a block at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eyedesk.errors import InputError
from eyedesk.retreatment.columns import IDENTIFIERS, PLAN, crossed, note_problems, pick
from eyedesk.retreatment.contraindications import screen_all
from eyedesk.retreatment.predictor import NO_BETTER_THAN_CHANCE, Predictor, rounded
from eyedesk.retreatment.training_range import beyond
from eyedesk.tabular.batch import ERROR, Results, Tally, results_frame, row_errors, write_results
from eyedesk.tabular.columns import Columns, read_columns
from eyedesk.tabular.fields import headings_of
from eyedesk.tabular.table import NO_ROWS, Source, open_table
from eyedesk.tabular.writing import protect_inputs

if TYPE_CHECKING:
    import pandas

_SCREENED = ("contraindications", "not_checked")
HEADER = (
    *("row", "id", "patient", "side", "status", "risk", "flagged", "votes", "voters"),
    *(*_SCREENED, ERROR, "model", "simulated"),
)


def predict_files(
    predictor: Predictor, sources: Sequence[Path], destination: Path, tally: Tally
) -> Counter[str]:
    """Write a row for each row read. Count those with `contraindications`, and with some `not_checked`."""
    protect_inputs(destination, *sources)
    counts = Counter[str]()
    write_results(_predict_blocks(predictor, sources, counts), destination, tally)
    return counts


def predict_frame(predictor: Predictor, source: Source) -> "pandas.DataFrame":
    """Give the same rows as `predict_files`, as a data frame."""
    results = results_frame(_predict_blocks(predictor, [source], Counter()), source)
    return results.astype({"risk": float, "votes": "Int64", "voters": "Int64"})


def _predict_blocks(
    predictor: Predictor, sources: Sequence[Source], counts: Counter[str]
) -> Iterator[Results]:
    if not predictor.beats_chance:
        raise InputError(f"{predictor.name}: {NO_BETTER_THAN_CHANCE}")
    fields = (*IDENTIFIERS, *PLAN)
    for source in sources:
        block = None
        with open_table(source, headings_of(fields)) as table:
            for block in read_columns(table, fields):
                results = _results(predictor, block)
                counts.update({name: sum(map(bool, results[name])) for name in _SCREENED})
                columns = {name: results.get(name) for name in HEADER}
                errors = row_errors(block.numbers, block.problems)
                if len(sources) > 1:
                    columns = {"file": [str(source)] * len(block), **columns}
                    errors = {at: f"{source}, {error}" for at, error in errors.items()}
                yield Results(block.numbers, columns, errors)
        if block is None:
            raise InputError(f"{table.path}: {NO_ROWS}")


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
        "model": [predictor.name] * len(block),
        "simulated": ["yes" if predictor.simulated else "no"] * len(block),
    }

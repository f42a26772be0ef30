"""Scores a saved model on labelled photographs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eyedesk.acuity.grader import SEEN, Grader
from eyedesk.acuity.labels import Labels, Row, read_labels
from eyedesk.acuity.photographs import find_duplicates, fingerprint
from eyedesk.acuity.report import HeldOut, build_report
from eyedesk.acuity.schemes import PAPERS_KINDS, family_of
from eyedesk.acuity.splits import link_groups
from eyedesk.errors import InputError
from eyedesk.models.folder import Model, unpack_arrays
from eyedesk.models.job import Progress, no_progress
from eyedesk.models.report import Report
from eyedesk.models.threads import map_in_threads

MOST_EMBEDDED = 1000


def evaluate(
    table: Path | str,
    model: Model | Path | str,
    *,
    target: str | None = None,
    notation: str | None = None,
    scheme: str | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Score a saved model on a table of labelled photographs.

    Of a table that marks both training and test rows, only the test rows are scored.
    """
    grader = Grader(model, scheme, for_scoring=True)
    column = target or (None if grader.scale.is_acuity else grader.scale.target)
    labels = read_labels(
        Path(table), grader.scale, column, notation, fallback=grader.model.card.settings["column"]
    )
    rows = [row for row in labels.rows if row.is_test or not labels.has_own_split]
    if not (held_out := score(grader, labels, rows, progress)):
        raise InputError(f"{table}: no photograph can be scored{labels.first_left_out}")
    return build_report(grader.model, labels, held_out, scheme=grader.scheme)


def score(grader: Grader, labels: Labels, rows: Sequence[Row], progress: Progress) -> HeldOut | None:
    """Estimate each row by every scheme, or return None if no row can be used.

    Photographs that the model refuses, or that it was trained on, are left out and noted in `labels`.
    """
    seen = unpack_arrays(grader.model.files[SEEN])["fingerprints"]
    dense = {scheme: head for scheme, head in grader.heads.items() if head.kind in PAPERS_KINDS}

    def work(row: Row) -> Any:
        try:
            encoded = grader.encode(labels.path(row))
        except InputError as error:
            return str(error)
        if len(find_duplicates(own := fingerprint(encoded.retina), seen)):
            return "is a photograph that the model learnt from"
        predictions = grader.predictions(encoded)
        estimates = [blend.estimate(predictions, grader.scale.values)[0] for blend in grader.blends.values()]
        layers = [head.last_layer(encoded.features[family_of(s)][None])[0] for s, head in dense.items()]
        return own, np.array(estimates), layers

    kept, prints, estimates, layers, levels = (list[Any]() for _ in range(5))
    stride = -(-len(rows) // MOST_EMBEDDED)
    for done, (row, found) in enumerate(zip(rows, map_in_threads(work, rows), strict=True), 1):
        progress("Scoring", done, len(rows))
        if isinstance(found, str):
            labels.leave_out(row, found)
            continue
        if len(kept) % stride == 0:
            layers.append(found[2])
            levels.append(row.level)
        kept.append(row)
        prints.append(found[0])
        estimates.append(found[1])
    if not kept:
        return None
    return HeldOut(
        "the table's test rows" if labels.has_own_split else "photographs that the model did not learn from",
        kept,
        link_groups([row.patient for row in kept], np.array(prints)),
        dict(zip(grader.blends, np.transpose(estimates), strict=True)),
        dict(zip(dense, np.swapaxes(layers, 0, 1), strict=True)),
        levels,
    )

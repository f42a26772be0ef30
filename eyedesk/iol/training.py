"""Trains a model for one lens and verifies it on held-out patients, or scores a saved model on new eyes."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eyedesk.iol.learning.criteria import Cohort, Removal, read_cohort
from eyedesk.iol.learning.eyes import fingerprints, patients, take
from eyedesk.iol.learning.fitting import Fit, fit, split
from eyedesk.iol.learning.report import learned_report
from eyedesk.iol.learning.served import LearnedLens
from eyedesk.iol.learning.verification import Verification, verify
from eyedesk.iol.learning.words import read_words
from eyedesk.models.folder import Model, Origin
from eyedesk.models.report import Report
from eyedesk.models.training import Progress, Trained, no_progress


class Study(NamedTuple):
    trained: Trained
    fit: Fit
    verification: Verification


def train(
    table: Path | str,
    *,
    seed: int = 0,
    progress: Progress = no_progress,
    lens: str | None = None,
    words: Path | None = None,
    excluding: str = "",
    harmless: str = "",
) -> Trained:
    """`lens` names the lens, unless the table has just one. `words` replaces the list of excluding words.

    `excluding` adds words to that list, and `harmless` names some to pass over, each separated by commas.
    """
    return study(
        read_cohort(Path(table), lens, read_words(words, excluding, harmless)), seed, progress
    ).trained


def study(cohort: Cohort, seed: int, progress: Progress) -> Study:
    """The model that is kept is the one that was verified: it is not trained again on the held-out eyes."""
    selection, held_out = split(cohort, seed)
    fitted = fit(selection, cohort.inputs, seed, progress)
    verification, eyes = verify(fitted.learned, held_out), fitted.training.eyes
    own = Origin(own_rows=len(eyes["row"]), own_data=cohort.source)
    model = fitted.learned.as_model(
        target="postop_refraction",
        subject=cohort.lens,
        origin=Origin(simulated_rows=patients(eyes)) if cohort.simulated else own,
        seed=seed,
        held_out=verification.figures,
    )
    report = learned_report(cohort, model.name, fitted.learned, verification, fitted)
    objection = "" if verification.beat_formulas else verification.verdict
    return Study(Trained(model, report, objection), fitted, verification)


def score_model(table: Path | str, model: Model, *, words: Path | None = None) -> Report:
    """On the eyes of its lens, leaving out every patient with an eye that it was trained on."""
    lens = LearnedLens(model)
    cohort = read_cohort(Path(table), lens.lens, read_words(words), lens.learned.predictor.inputs)
    owners = cohort.eyes["patient"]
    known = np.isin(owners, owners[np.isin(fingerprints(cohort.eyes), lens.learned.seen)])
    seen = Removal("A patient whom the model was trained on", cohort.eyes["row"][known].tolist())
    cohort = replace(cohort, removals=[*cohort.removals, seen])
    report = learned_report(cohort, model.name, lens.learned, verify(lens.learned, take(cohort.eyes, ~known)))
    notes = [f"{model.name} was trained on simulated eyes."] if lens.simulated else []
    notes.append(
        f"Scoring changes no model. The verdict that governs its use is that of its training: {lens.verdict}"
    )
    return replace(report, warnings=[*report.warnings, *notes])

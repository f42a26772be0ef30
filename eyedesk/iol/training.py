"""Trains a model for one lens on a clinic's outcomes, and verifies it on patients held out."""

from pathlib import Path
from typing import NamedTuple

from eyedesk.iol.learning.criteria import Cohort, read_cohort
from eyedesk.iol.learning.eyes import patients
from eyedesk.iol.learning.fitting import Fit, fit
from eyedesk.iol.learning.preparation import split
from eyedesk.iol.learning.report import learned_report
from eyedesk.iol.learning.verification import Verification, verify
from eyedesk.iol.learning.words import read_words
from eyedesk.models.folder import Origin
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

"""`eyedesk iol evaluate`: the thesis's whole comparison, or a saved model's score on new eyes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from eyedesk.iol.learning.criteria import Removal, read_cohort
from eyedesk.iol.learning.eyes import fingerprints, take
from eyedesk.iol.learning.report import learned_report
from eyedesk.iol.learning.search import Search
from eyedesk.iol.learning.served import LearnedLens
from eyedesk.iol.learning.thesis_models import train_models
from eyedesk.iol.learning.thesis_report import with_thesis_models
from eyedesk.iol.learning.verification import verify
from eyedesk.iol.learning.words import read_words
from eyedesk.iol.training import study
from eyedesk.models.folder import Model
from eyedesk.models.report import Report
from eyedesk.models.training import Progress, no_progress


def compare_models(
    table: Path | str,
    search: Search | None = None,
    *,
    seed: int = 0,
    progress: Progress = no_progress,
    lens: str | None = None,
    words: Path | None = None,
    workers: int = -1,
) -> Report:
    """The thesis's models, the formulas, and the model that `train` would make, on the same held-out eyes."""
    trained, fit, verification = study(read_cohort(Path(table), lens, read_words(words)), seed, progress)
    models = train_models(fit.training, verification.eyes, search or Search(), seed, progress, workers)
    return with_thesis_models(trained.report, fit.training, verification, models, progress)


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

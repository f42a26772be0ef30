"""Trains a model on a clinic's table, and evaluates one."""

from pathlib import Path
from typing import get_args

import numpy as np
from pydantic_core import to_jsonable_python

from eyedesk.errors import InputError
from eyedesk.models.folder import Card, Model, pack_arrays, unpack_arrays
from eyedesk.models.job import Progress, Trained, no_progress
from eyedesk.models.report import Report, decimal
from eyedesk.models.threads import one_thread
from eyedesk.retreatment.fitting import (
    FOLDS,
    REPEATS,
    Preset,
    cross_validate,
    evaluate,
    fit,
    predict_held_out,
)
from eyedesk.retreatment.history import History, read_history
from eyedesk.retreatment.predictor import JOB, NO_BETTER_THAN_CHANCE, WEIGHTS, Predictor
from eyedesk.retreatment.report import report
from eyedesk.retreatment.training_range import out_of_range, training_range, usual_values


@one_thread()
def train(
    table: Path | str,
    *,
    seed: int = 0,
    progress: Progress = no_progress,
    preset: Preset = "default",
    skip_bad_rows: bool = False,
) -> Trained:
    """Cross-validate by patient, then fit every eye. A model no better than chance will give no risks."""
    if preset not in get_args(Preset):
        raise InputError(f"the preset must be {' or '.join(get_args(Preset))}")
    history = read_history(Path(table), skip_bad_rows)
    history.check_enough()
    held_out = cross_validate(history, preset, seed, progress)
    progress("Finding the intervals", 0, 1)
    scores = evaluate(history, held_out)
    progress("Finding the intervals", 1, 1)
    risk_model = fit(history, preset, seed)
    card = Card(
        job=JOB,
        target="retreated",
        origin=history.origin,
        seed=seed,
        classes=("no", "yes"),
        settings={
            "preset": preset,
            "beats_chance": scores.beats_chance,
            "usual_values": usual_values(history.eyes),
        },
        held_out=to_jsonable_python(scores.vote),
        inputs=training_range(history.eyes),
    )
    model = Model(
        card, {WEIGHTS: pack_arrays(risk_model.arrays() | {"seen": np.unique(history.fingerprints())})}
    )
    objection = ""
    if not scores.beats_chance:
        found = f"Its AUC was {decimal(scores.vote.auc)}, and had to pass {scores.auc_needed:.3f}."
        objection = f"{NO_BETTER_THAN_CHANCE} {found}"
    facts = {
        "Model": model.name,
        "Preset": preset,
        "Method": f"{REPEATS} repeats of {FOLDS}-fold cross-validation, with each patient's eyes in one fold",
    }
    warnings = [objection] if objection else []
    return Trained(model, report(history, held_out, scores, facts, warnings), objection)


@one_thread()
def evaluate_model(
    table: Path | str, model: Model, *, progress: Progress = no_progress, skip_bad_rows: bool = False
) -> Report:
    """Score a saved model on new patients, and only on the eyes that it would give a risk."""
    predictor = Predictor(model)
    history, warnings = _new_to(model, read_history(Path(table), skip_bad_rows))
    held_out = predict_held_out(predictor.risk_model, history)
    progress("Finding the intervals", 0, 1)
    scores = evaluate(history, held_out)
    progress("Finding the intervals", 1, 1)
    if predictor.simulated:
        warnings.append("The model learnt from simulated eyes.")
    if not predictor.beats_chance:
        warnings.append(NO_BETTER_THAN_CHANCE)
    elif not scores.beats_chance:
        warnings.append("On these patients the model is not shown to be better than chance.")
    facts = {
        "Model": model.name,
        "Preset": model.card.settings["preset"],
        "Method": "the saved model, on new patients",
    }
    return report(history, held_out, scores, facts, warnings)


def _new_to(model: Model, history: History) -> tuple[History, list[str]]:
    known = np.isin(history.fingerprints(), unpack_arrays(model.files[WEIGHTS])["seen"])
    known = np.isin(history.patients, history.patients[known])
    outside = np.isin(
        np.arange(len(history)), [at for at, _, _ in out_of_range(model.card.inputs, history.eyes)]
    )
    reasons = {
        "of patients whom the model was trained on": known,
        "outside what it has seen": outside & ~known,
    }
    warnings = [f"Left out: {rows.sum():,} eyes {reason}." for reason, rows in reasons.items() if rows.any()]
    history = history.only(~known & ~outside)
    if not (history.patients_with(True) and history.patients_with(False)):
        problem = f"{history.source}: scoring needs new eyes that were retreated, and new eyes that were not."
        raise InputError(" ".join([problem, *warnings]))
    return history, warnings

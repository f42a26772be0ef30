"""Trains a network on answers. Triage and diagnosis differ only in their settings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eyedesk.errors import InputError
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.cases import Cases
from eyedesk.knowledge.features import Features, all_inputs
from eyedesk.models.folder import NETWORK, Card, Input, Model, Origin
from eyedesk.models.splits import deal_folds
from eyedesk.models.training import Progress

LEAST_PATIENTS = 10
_HELD_OUT_FOLDS = 5


@dataclass(frozen=True)
class Recipe:
    """`estimator` holds parameters of `FoldEnsembleClassifier`; `settings` go on the card with them."""

    job: str
    branches: tuple[str, ...]
    estimator: dict[str, Any]
    settings: dict[str, Any]


def fit_model(
    knowledge: Knowledge, cases: Cases, recipe: Recipe, seed: int, stage: str, progress: Progress
) -> Model:
    from eyedesk.models import FoldEnsembleClassifier

    if len(set(cases.labels)) < 2:
        raise InputError(
            f"{cases.source}: training needs at least two different labels, on several patients each"
        )

    def branch_of(feature: Input) -> int:
        group = knowledge.questions[feature.name].group
        return recipe.branches.index(group) if group in recipe.branches else len(recipe.branches)

    everything = Features(knowledge, sorted(all_inputs(knowledge), key=branch_of))
    features = everything(cases.matrix)
    # A feature that never varies could only act as a second bias, and would mislead when it did vary.
    varies = features.any(axis=0) & ~features.all(axis=0)
    if not varies.any():
        raise InputError(f"{cases.source}: every row has the same answers, so there is nothing to learn from")
    inputs = [everything.inputs[position] for position in np.flatnonzero(varies)]
    branches = [[i for i, f in enumerate(inputs) if branch_of(f) == b] for b in range(len(recipe.branches))]
    estimator = FoldEnsembleClassifier(branches=branches, random_state=seed, **recipe.estimator)
    progress(stage, 0, estimator.max_epochs)
    estimator.fit(
        features[:, varies],
        cases.labels,
        groups=cases.patients,
        on_epoch=lambda epoch, _: progress(stage, epoch, estimator.max_epochs),
    )
    progress(stage, estimator.n_iter_, estimator.n_iter_)
    own_rows = int(np.sum(~cases.simulated))
    parameters = {name: value for name, value in estimator.get_params().items() if name != "branches"}
    card = Card(
        job=recipe.job,
        origin=Origin(
            simulated_rows=len(cases) - own_rows, own_rows=own_rows, own_data=cases.source if own_rows else ""
        ),
        seed=seed,
        classes=tuple(estimator.classes_.tolist()),
        settings=recipe.settings | parameters | {"branches": recipe.branches, "epochs": estimator.n_iter_},
        inputs=tuple(inputs),
    )
    return Model(card, {NETWORK: estimator.to_onnx()})


def train_and_score(
    knowledge: Knowledge,
    cases: Cases,
    recipe: Recipe,
    score: Callable[[Model, Cases], dict[str, Any]],
    seed: int,
    progress: Progress,
) -> Model:
    """Train on four fifths of the patients and score on the rest, who are real ones if any are.

    Real patients are too few to spare, so a model of them is then trained again on all.
    """
    scored = cases.simulated if cases.simulated.all() else ~cases.simulated
    if len(set(cases.patients[scored])) < LEAST_PATIENTS:
        raise InputError(f"{cases.source}: training needs at least {LEAST_PATIENTS} patients with a label")
    held_out = np.zeros(len(cases), dtype=bool)
    folds = deal_folds(
        cases.labels[scored], cases.patients[scored], _HELD_OUT_FOLDS, np.random.default_rng(seed)
    )
    held_out[scored] = folds == _HELD_OUT_FOLDS - 1
    model = fit_model(knowledge, cases[~held_out], recipe, seed, "Training", progress)
    figures = {"simulated": bool(cases.simulated.all()), "rows": int(held_out.sum())} | score(
        model, cases[held_out]
    )
    if not cases.simulated.all():
        figures["method"] = "scored before training again on all rows, these included"
        model = fit_model(knowledge, cases, recipe, seed, "Training again on all rows", progress)
    return replace(model, card=model.card.model_copy(update={"held_out": figures}))

"""Trains a network on answers. Triage and diagnosis differ only in their settings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.cases import Cases
from eyedesk.answers.cohort import OTHER
from eyedesk.answers.features import Features, all_inputs
from eyedesk.answers.staleness import trained_for
from eyedesk.errors import InputError
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.levels import LEVELS
from eyedesk.models.folder import NETWORK, Card, Input, Model, Origin
from eyedesk.models.job import Progress
from eyedesk.models.splits import deal_folds

if TYPE_CHECKING:
    from eyedesk.models import FoldEnsembleClassifier

LEAST_PATIENTS = 10
LARGE_TABLE = 20_000  # above so many rows, a few members do as well as ten
_HELD_OUT_FOLDS = 5
_ROWS_SEEN = 2_400_000  # by each member, over all its epochs


@dataclass(frozen=True)
class Recipe:
    """The settings with which one job trains its network.

    `estimator` holds parameters of `FoldEnsembleClassifier`; `settings` go on the card with them.
    """

    job: str
    branches: tuple[str, ...]
    estimator: dict[str, Any]
    settings: dict[str, Any]


def level_estimator(rows: int) -> dict[str, Any]:
    """Return the parameters of `FoldEnsembleClassifier` for learning a level from so many rows."""
    l2 = min(2 / rows, 0.01)  # a prior, which more rows should outweigh
    if rows < 10_000:
        batch_size = max(rows // 100, 32)
        return {"l2": l2, "learning_rate": 0.002, "batch_size": batch_size, "dropout": 0.5, "max_epochs": 100}
    return {
        "l2": l2,
        "hidden_units": 48,
        # The paper's 50% suits its 1,500 rows; with many more, it only blurs the boundaries between levels.
        "dropout": 0.01,
        # Weights that cannot be negative learn slowly. Many small steps gain more than many members do.
        "n_members": 3 if rows > LARGE_TABLE else 10,
        "batch_size": 64,
        "learning_rate": 0.01,
        "linear_decay": True,
        "max_epochs": int(np.clip(_ROWS_SEEN // rows, 8, 30)),
    }


def fit_network(
    features: Features,
    cases: Cases,
    labels: NDArray[np.int_],
    parameters: dict[str, Any],
    seed: int,
    stage: str,
    progress: Progress,
    *,
    ordered: bool,
) -> "FoldEnsembleClassifier":
    """Fit the ensemble to these labels, reporting each epoch.

    If the labels are `ordered`, the network is monotone: no rising input can favour a lower one.
    """
    from eyedesk.models import FoldEnsembleClassifier

    rising = [place for place, feature in enumerate(features.inputs) if feature.rising] if ordered else None
    estimator = FoldEnsembleClassifier(rising=rising, random_state=seed, **parameters)
    progress(stage, 0, estimator.max_epochs)
    estimator.fit(
        features(cases.matrix),
        labels,
        groups=cases.patients,
        on_epoch=lambda epoch, _: progress(stage, epoch, estimator.max_epochs),
    )
    progress(stage, estimator.n_iter_, estimator.n_iter_)
    return estimator


def fit_model(
    knowledge: Knowledge, cases: Cases, recipe: Recipe, seed: int, stage: str, progress: Progress
) -> Model:
    """Choose the features, train a network on all of the cases, and return it with its card."""
    # Levels go in their order. Conditions that are not listed come last, as an output with no name.
    is_triage, found = recipe.job == "triage", set(cases.labels.tolist())
    classes = [level for level in LEVELS if level in found] if is_triage else sorted(found - {OTHER})
    if len(classes) < 2:
        raise InputError(
            f"{cases.source}: training needs at least two different labels, on several patients each"
        )
    numbers = {label: number for number, label in enumerate([*classes, OTHER])}
    labels = np.array([numbers[label] for label in cases.labels.tolist()])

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
    chosen = recipe.estimator | {"branches": branches}
    estimator = fit_network(
        Features(knowledge, inputs), cases, labels, chosen, seed, stage, progress, ordered=is_triage
    )
    own_rows = int(np.sum(~cases.simulated))
    parameters = {
        name: value for name, value in estimator.get_params().items() if name not in ("branches", "rising")
    }
    this_run = {"branches": recipe.branches, "epochs": estimator.n_iter_, "unmentioned": cases.unmentioned}
    card = Card(
        job=recipe.job,
        origin=Origin(
            simulated_rows=len(cases) - own_rows, own_rows=own_rows, own_data=cases.source if own_rows else ""
        ),
        seed=seed,
        classes=tuple(classes),
        trained_for=trained_for(knowledge),
        settings=recipe.settings | parameters | this_run,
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

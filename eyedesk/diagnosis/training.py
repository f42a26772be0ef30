"""Trains the diagnosis network."""

import json
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from eyedesk.answers.cases import Cases
from eyedesk.answers.cohort import OTHER
from eyedesk.answers.features import Features
from eyedesk.answers.jobs import Harness, Labelled, cases_of, train_with_rules
from eyedesk.answers.report import held_out_report
from eyedesk.answers.training import LARGE_TABLE, Recipe, fit_network, level_estimator, train_and_score
from eyedesk.diagnosis.model import RATES, URGENCY, held_out_objection
from eyedesk.diagnosis.scoring import agreement_by_chance, diagnosis_hits
from eyedesk.knowledge import LEVELS, RANK, Knowledge
from eyedesk.models.folder import NETWORK, Model
from eyedesk.models.job import Progress, Trained, no_progress
from eyedesk.models.metrics import share
from eyedesk.models.served import ServedNetwork

SIMULATED_PATIENTS = 250_000
# Lower than triage's, because the cohort's mix already leans toward the rare and urgent.
UNDER_TRIAGE_COST = 1.5
_ROWS_SEEN = 1_500_000  # by each member, over all its epochs
_MEASURES = {"first": "Diagnosis named first", "first_three": "Diagnosis among the first three"}


def train(
    table: Labelled | None,
    *,
    harness: Harness[object],
    seed: int = 0,
    progress: Progress = no_progress,
    simulated: int | None = None,
    **settings: Any,
) -> Trained:
    """Train a diagnosis model, with its rules, on a table and on `simulated` patients.

    By default they are as many as the bundled model had. `settings` are those of `train_diagnosis`.
    """
    notes: list[str] = []
    own = None if table is None else cases_of(table, harness.knowledge, "diagnosis", 1, notes)
    simulated = SIMULATED_PATIENTS if simulated is None else simulated
    fit = partial(train_diagnosis, harness.knowledge, seed=seed, progress=progress, **settings)
    model = train_with_rules(
        "diagnosis",
        fit,
        harness,
        own,
        simulated,
        seed=seed,
        ecode=1,
        progress=progress,
    )
    objection = held_out_objection(model.card)
    notes += own.remarks if own else ()
    return Trained(model, held_out_report(model, _MEASURES, [*filter(None, [objection]), *notes]), objection)


def train_diagnosis(
    knowledge: Knowledge,
    cases: Cases,
    *,
    seed: int = 0,
    under_triage_cost: float = UNDER_TRIAGE_COST,
    progress: Progress = no_progress,
) -> Model:
    """Train the networks for the conditions and for their urgency, and put held-out scores on the card."""

    def score(model: Model, held_out: Cases) -> dict[str, Any]:
        classes, listed = np.array(model.card.classes), held_out[held_out.labels != OTHER]
        probabilities = ServedNetwork(model.files[NETWORK])(
            Features(knowledge, model.card.inputs)(listed.matrix)
        )
        ranked = classes[np.argsort(-probabilities[:, : len(classes)], axis=1)]
        hits = diagnosis_hits(listed.labels, ranked)
        figures = {name: asdict(share(right, listed.patients)) for name, right in hits.items()}
        return figures | {"first_by_chance": agreement_by_chance(listed.labels, ranked[:, 0])}

    estimator = {
        "smote": False,
        "hidden_units": 128,
        "dropout": 0.2,
        "l2": min(2 / len(cases), 0.002),
        "batch_size": int(np.clip(len(cases) // 100, 32, 512)),
    }
    if len(cases) > LARGE_TABLE:
        estimator |= {"n_members": 2, "dropout": 0.1, "learning_rate": 0.01, "linear_decay": True}
        estimator["max_epochs"] = int(np.clip(_ROWS_SEEN // len(cases), 6, 30))
    recipe = Recipe("diagnosis", (), estimator, {"under_triage_cost": under_triage_cost})
    model = train_and_score(knowledge, cases, recipe, score, seed, progress)
    rates = json.dumps(answer_rates(knowledge, cases, model.card.classes), separators=(",", ":"))
    model = replace(model, files=model.files | {RATES: rates.encode()})
    return _with_urgency_network(knowledge, model, cases[cases.labels != OTHER], seed, progress)


def _with_urgency_network(
    knowledge: Knowledge, model: Model, cases: Cases, seed: int, progress: Progress
) -> Model:
    """Add the monotone network by which the differential raises the level.

    The conditions' own probabilities cannot do that: an itch rightly makes an allergy likelier than an ulcer.
    """
    ranks = np.array([RANK[knowledge.conditions[id].urgency] for id in cases.labels])
    if len(set(ranks)) < 2:
        return model
    settings = level_estimator(len(cases)) | {"smote": False}
    features = Features(knowledge, model.card.inputs)
    network = fit_network(features, cases, ranks, settings, seed, "Learning urgency", progress, ordered=True)
    urgencies = {"urgencies": [LEVELS[rank] for rank in network.classes_]}
    card = model.card.model_copy(update={"settings": model.card.settings | urgencies})
    return Model(card, model.files | {URGENCY: network.to_onnx()})


def answer_rates(
    knowledge: Knowledge, cases: Cases, classes: tuple[str, ...]
) -> dict[str, dict[str, list[float]]]:
    """For each answer, the share of each condition's patients who gave it, among those who answered.

    A number is counted in the bands between its question's steps. One more patient, who answers as
    everyone does, keeps the shares of a rare condition from being 0 or 1.
    """
    belongs = (np.array(classes)[:, None] == cases.labels).astype(np.float32)
    rates = {}
    for id, question in knowledge.questions.items():
        cells = cases.matrix[:, knowledge.schema.columns[id]]
        answered = ~np.isnan(cells[:, :1])
        # A repeated date tells nothing new, and a patient cannot be asked for an examination.
        if question.dates or question.group == "examination" or not answered.any():
            continue
        values = question.variable.values
        if question.range:
            values = tuple(f"from {step:g}" for step in (question.range[0], *question.steps))
            cells = np.digitize(cells, question.steps).astype(float)
        gave = ((cells == 1) if question.several else (cells == np.arange(len(values)))) & answered
        shares = (belongs @ gave + gave.sum(axis=0) / answered.sum()) / (belongs @ answered + 1)
        rates[id] = dict(zip(values, shares.T.round(3).tolist(), strict=True))
    return rates

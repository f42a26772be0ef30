"""Trains the triage ensemble."""

from dataclasses import asdict, replace
from typing import Any

from eyedesk.answers.cases import Cases
from eyedesk.answers.jobs import Harness, Labelled, cases_of, train_with_rules
from eyedesk.answers.report import held_out_report
from eyedesk.answers.scoring import level_shares, ranks_of
from eyedesk.answers.training import Recipe, level_estimator, train_and_score
from eyedesk.knowledge import Knowledge
from eyedesk.models.folder import Model
from eyedesk.models.job import Progress, Trained, no_progress
from eyedesk.triage.model import TriageModel, held_out_objection

SIMULATED_PATIENTS = 150_000
UNDER_TRIAGE_COST = 4.0
# Full balance stretches a few red patients over hundreds of rows, and the network learns their quirks.
BALANCE = 0.25
_MEASURES = {
    "exact": "Level exact",
    "same_or_more_urgent": "Level exact or higher",
    "red_called_red": "Red called red",
    "sensitivity": "Sensitivity: orange or red called either",
    "specificity": "Specificity: green or yellow called either",
}
_SHARES = {"exact": "accuracy", "same_or_more_urgent": "acceptable"}  # a card's names for the scorer's


def train(
    table: Labelled | None,
    *,
    harness: Harness[object],
    seed: int = 0,
    progress: Progress = no_progress,
    simulated: int | None = None,
    ecode: int = 1,
    **settings: Any,
) -> Trained:
    """Train a triage model, with its rules, on a table and on `simulated` patients.

    By default they are as many as the bundled model had. `ecode` is the labelling of the cases. ECode II
    holds Table 1's flags, so a network would learn those too. `settings` are those of `train_triage`.
    """

    def fit(cases: Cases) -> Model:
        model = train_triage(harness.knowledge, cases, seed=seed, progress=progress, **settings)
        card = model.card.model_copy(update={"settings": model.card.settings | {"ecode": ecode}})
        return replace(model, card=card)

    notes: list[str] = []
    own = None if table is None else cases_of(table, harness.knowledge, "triage", ecode, notes)
    simulated = SIMULATED_PATIENTS if simulated is None else simulated
    model = train_with_rules(
        "triage",
        fit,
        harness,
        own,
        simulated,
        seed=seed,
        ecode=ecode,
        progress=progress,
    )
    objection = held_out_objection(model.card)
    notes += own.remarks if own else ()
    return Trained(model, held_out_report(model, _MEASURES, [*filter(None, [objection]), *notes]), objection)


def recipe(rows: int, *, smote: bool = True, under_triage_cost: float = UNDER_TRIAGE_COST) -> Recipe:
    """Choose the layers and settings for training on so many rows."""
    estimator = level_estimator(rows) | {"smote": BALANCE if smote else 0.0}
    return Recipe("triage", ("vision", "pain"), estimator, {"under_triage_cost": under_triage_cost})


def train_triage(
    knowledge: Knowledge,
    cases: Cases,
    *,
    seed: int = 0,
    smote: bool = True,
    under_triage_cost: float = UNDER_TRIAGE_COST,
    progress: Progress = no_progress,
) -> Model:
    """Train the ensemble, and put its held-out scores on its card."""

    def score(model: Model, held_out: Cases) -> dict[str, Any]:
        """Score the network alone, with no flags."""
        network = TriageModel(knowledge, model)
        called = network.decide(network.probabilities(held_out.matrix))
        shares = level_shares(ranks_of(held_out.labels), called, held_out.patients)
        return {name: asdict(shares[_SHARES.get(name, name)]) for name in _MEASURES}

    chosen = recipe(len(cases), smote=smote, under_triage_cost=under_triage_cost)
    return train_and_score(knowledge, cases, chosen, score, seed, progress)

"""Trains the triage ensemble."""

from dataclasses import asdict
from typing import Any

import numpy as np

from eyedesk.answers.cases import Cases
from eyedesk.answers.training import Recipe, level_estimator, train_and_score
from eyedesk.knowledge import ORANGE, RANK, RED, Knowledge
from eyedesk.models.folder import Model
from eyedesk.models.metrics import share, share_among
from eyedesk.models.training import Progress, no_progress
from eyedesk.triage.model import TriageModel

SIMULATED_PATIENTS = 150_000
UNDER_TRIAGE_COST = 4.0
# Full balance stretches a few red patients over hundreds of rows, and the network learns their quirks.
BALANCE = 0.25


def recipe(rows: int, *, smote: bool = True, under_triage_cost: float = UNDER_TRIAGE_COST) -> Recipe:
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
    def score(model: Model, held_out: Cases) -> dict[str, Any]:
        """The network alone, with no flags."""
        network = TriageModel(knowledge, model)
        called = network.decide(network.probabilities(held_out.matrix))
        truth = np.array([RANK[label] for label in held_out.labels])
        shares = {
            "exact": share(called == truth, held_out.patients),
            "same_or_more_urgent": share(called >= truth, held_out.patients),
            "red_called_red": share_among(called == RED, truth == RED, held_out.patients),
            "sensitivity": share_among(called >= ORANGE, truth >= ORANGE, held_out.patients),
            "specificity": share_among(called < ORANGE, truth < ORANGE, held_out.patients),
        }
        return {name: asdict(estimate) for name, estimate in shares.items()}

    chosen = recipe(len(cases), smote=smote, under_triage_cost=under_triage_cost)
    return train_and_score(knowledge, cases, chosen, score, seed, progress)

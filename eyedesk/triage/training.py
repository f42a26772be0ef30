"""Trains the triage ensemble."""

from typing import Any

import numpy as np

from eyedesk.knowledge import ORANGE, RANK, RED, Knowledge
from eyedesk.knowledge.cases import Cases
from eyedesk.knowledge.training import Recipe, train_and_score
from eyedesk.models.folder import Model
from eyedesk.models.training import Progress, no_progress
from eyedesk.triage.model import TriageModel

SIMULATED_PATIENTS = 150_000
UNDER_TRIAGE_COST = 3.0
# Full balance stretches a few red patients over hundreds of rows, and the network learns their quirks.
BALANCE = 0.25


def recipe(rows: int, *, smote: bool = True, under_triage_cost: float = UNDER_TRIAGE_COST) -> Recipe:
    # L2 is a prior, which more rows should outweigh; and more rows allow larger batches.
    estimator = {
        "smote": BALANCE if smote else 0.0,
        "l2": min(2 / rows, 0.01),
        "learning_rate": 0.002 if rows < 10_000 else 0.005,
        "batch_size": int(np.clip(rows // 100, 32, 512)),
        # The paper's 50% suits its 1,500 rows; with many more, it only blurs the boundaries between levels.
        "dropout": 0.5 if rows < 10_000 else 0.1,
        "max_epochs": 100 if rows < 10_000 else 40,
    }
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
            "exact": called == truth,
            "same_or_more_urgent": called >= truth,
            "red_called_red": called[truth == RED] == RED,
            "sensitivity": called[truth >= ORANGE] >= ORANGE,
            "specificity": called[truth < ORANGE] < ORANGE,
        }
        return {name: round(float(hits.mean()), 4) for name, hits in shares.items() if len(hits)}

    chosen = recipe(len(cases), smote=smote, under_triage_cost=under_triage_cost)
    return train_and_score(knowledge, cases, chosen, score, seed, progress)

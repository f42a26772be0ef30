"""Measures triage three ways: the flags alone, the network alone, and the final level."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.cases import Cases
from eyedesk.answers.jobs import Harness
from eyedesk.answers.network import AnswerModel
from eyedesk.answers.scoring import (
    LevelScores,
    Ranks,
    RuleScores,
    level_shares,
    ranks_of,
    score_levels,
    score_rules,
    subgroups,
)
from eyedesk.answers.training import LEAST_PATIENTS, fit_model
from eyedesk.errors import InputError
from eyedesk.knowledge import LEVELS, ORANGE, RED, Knowledge
from eyedesk.models.job import Progress, no_progress
from eyedesk.models.metrics import Calibration, Estimate, auc, calibration, roc_curve
from eyedesk.models.splits import deal_folds
from eyedesk.rules import RuleSet
from eyedesk.rules.schema import Matrix
from eyedesk.triage.floor import RedFlags
from eyedesk.triage.model import TriageModel
from eyedesk.triage.training import recipe

SYSTEMS = ("flags", "network", "both")
MOST_LISTED = 25
_ROWS_AT_ONCE = 2048


class Assessor(Protocol):
    """What scoring needs of an assessor. It gives the final level, which diagnosis can raise too."""

    knowledge: Knowledge
    red_flags: RedFlags
    triage: TriageModel

    @property
    def diagnosis(self) -> AnswerModel: ...

    def ranks(self, matrix: Matrix) -> NDArray[np.int8]: ...


@dataclass(frozen=True)
class Calls:
    """`ranks` has a row for each of `SYSTEMS`; `probabilities` are the network's, a column for each rank."""

    ranks: Ranks
    probabilities: NDArray[np.float64]

    @property
    def urgent(self) -> NDArray[np.float64]:
        return self.probabilities[:, ORANGE:].sum(axis=1)

    @property
    def scores(self) -> NDArray[np.float64]:
        """What each system orders patients by. Within one final level, the network's probability decides."""
        flags, _, both = self.ranks
        return np.array([flags, self.urgent, both + self.urgent / 2])


@dataclass(frozen=True)
class SystemScores(LevelScores):
    """`auc` and `roc` are for red or orange against the rest."""

    auc: Estimate
    roc: list[tuple[float, float]]
    subgroups: dict[str, dict[str, Estimate]]


@dataclass(frozen=True)
class Miss:
    """Holds the true level of a missed patient, and what each system called them."""

    patient: str
    truth: str
    called: dict[str, str]


@dataclass(frozen=True)
class FoldScores:
    """The network's AUC. A fold without both outcomes has none, and is left out of the mean."""

    pooled_auc: Estimate
    mean_auc: float | None
    auc_by_fold: list[Estimate]


@dataclass(frozen=True)
class TriageScores:
    """`worst_misses` are the first red or orange rows that the final level put too low, gravest first."""

    systems: dict[str, SystemScores]
    calibration: dict[str, Calibration]
    worst_misses: list[Miss]
    rules: RuleScores | None = None
    cross_validation: FoldScores | None = None


def score_triage(assessor: Assessor, cases: Cases, rules: RuleSet | None = None) -> TriageScores:
    """Score each of `SYSTEMS` on the cases, and the readable `rules` if they are given."""
    calls = _call(assessor, cases.matrix)
    by_rules = score_rules(rules, cases, np.array(LEVELS)[calls.ranks[-1]]) if rules else None
    return _score(assessor.knowledge, cases, calls, rules=by_rules)


def cross_validate_triage(
    harness: Harness[Assessor], cases: Cases, folds: int, seed: int = 0, progress: Progress = no_progress
) -> TriageScores:
    """Score each patient with a triage network that was trained on the other folds of `cases` alone."""
    if len(set(cases.patients)) < (least := max(folds, LEAST_PATIENTS)):
        raise InputError(f"{cases.source}: {folds} folds need at least {least} patients with a label")
    fold_of_row = deal_folds(cases.labels, cases.patients, folds, np.random.default_rng(seed))
    held_out = [fold_of_row == fold for fold in range(folds)]
    calls = Calls(np.zeros((len(SYSTEMS), len(cases)), dtype=np.int8), np.zeros((len(cases), len(LEVELS))))
    for number, rows in enumerate(held_out, 1):
        training = cases[~rows]
        model = fit_model(
            harness.knowledge, training, recipe(len(training)), seed, f"Fold {number}", progress
        )
        own = _call(harness.assessor(model), cases.matrix[rows])
        calls.ranks[:, rows], calls.probabilities[rows] = own.ranks, own.probabilities

    urgent = ranks_of(cases.labels) >= ORANGE
    areas = [auc(urgent[rows], calls.urgent[rows], cases.patients[rows]) for rows in held_out]
    defined = [area.value for area in areas if area.value is not None]
    pooled = auc(urgent, calls.urgent, cases.patients)
    scores = FoldScores(pooled, float(np.mean(defined)) if defined else None, areas)
    return _score(harness.knowledge, cases, calls, cross_validation=scores)


def _call(assessor: Assessor, matrix: Matrix) -> Calls:
    ranks, by_level = [], []
    for block in np.array_split(matrix, len(matrix) // _ROWS_AT_ONCE + 1):
        ranks.append([assessor.red_flags(block).ranks, assessor.triage.levels(block), assessor.ranks(block)])
        by_level.append(assessor.triage.by_level(assessor.triage.probabilities(block)))
    return Calls(np.concatenate(ranks, axis=1), np.concatenate(by_level).astype(float))


def _score(
    knowledge: Knowledge,
    cases: Cases,
    calls: Calls,
    rules: RuleScores | None = None,
    cross_validation: FoldScores | None = None,
) -> TriageScores:
    truth, patients = ranks_of(cases.labels), cases.patients
    urgent, groups = truth >= ORANGE, subgroups(knowledge.schema, cases.matrix)
    systems = {
        system: SystemScores(
            **vars(score_levels(truth, called, patients)),
            auc=auc(urgent, scores, patients),
            roc=roc_curve(urgent, scores),
            subgroups={
                name: level_shares(truth[rows], called[rows], patients[rows])
                | {"auc": auc(urgent[rows], scores[rows], patients[rows])}
                for name, rows in groups.items()
            },
        )
        for system, called, scores in zip(SYSTEMS, calls.ranks, calls.scores, strict=True)
    }
    calibrations = {
        "red": calibration(truth == RED, calls.probabilities[:, RED], patients),
        "red_or_orange": calibration(urgent, calls.urgent, patients),
    }
    return TriageScores(systems, calibrations, _worst_misses(cases, truth, calls), rules, cross_validation)


def _worst_misses(cases: Cases, truth: Ranks, calls: Calls) -> list[Miss]:
    final = calls.ranks[-1]
    missed = np.flatnonzero((truth >= ORANGE) & (final < truth))
    return [
        Miss(
            str(cases.patients[row]),
            str(cases.labels[row]),
            {system: LEVELS[rank] for system, rank in zip(SYSTEMS, calls.ranks[:, row], strict=True)},
        )
        for row in missed[np.lexsort((final[missed], -truth[missed]))][:MOST_LISTED]
    ]

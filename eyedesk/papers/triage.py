"""The triage paper's comparison: ECode I and II, each with and without SMOTE (Ahn, BMJ Open 2020)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from eyedesk.answers.cases import Cases, read_cases
from eyedesk.answers.ecode import ecode_2
from eyedesk.answers.features import Features, all_inputs
from eyedesk.answers.scoring import MOST_URGENT_FIRST, LevelScores, ranks_of, score_levels, unseen_patients
from eyedesk.answers.training import LEAST_PATIENTS
from eyedesk.errors import InputError
from eyedesk.knowledge import LEVELS, Knowledge
from eyedesk.models.job import Progress, no_progress
from eyedesk.models.metrics import Estimate, confusion, share
from eyedesk.papers.significance import paired_p_value, unpaired_p_value
from eyedesk.triage.training import recipe

VALIDATION_A_CLASS = 50
DROPOUT = 0.5

# Patients by ECode I and ECode II. The totals are those of the paper's Table 3. Its Table 4 cannot be
# squared with them, so the way in which the raised patients divide is ours.
COHORT = {
    ("red", "red"): 110,
    ("orange", "red"): 8,
    ("orange", "orange"): 116,
    ("yellow", "red"): 4,
    ("yellow", "orange"): 21,
    ("yellow", "yellow"): 142,
    ("green", "red"): 9,
    ("green", "orange"): 25,
    ("green", "yellow"): 30,
    ("green", "green"): 1216,
}
_DRAWN_FROM = 20_000

# The same rows under each labelling, keyed "I" and "II".
Labelled = dict[str, Cases]


@dataclass(frozen=True)
class ModelScores(LevelScores):
    """Scores the likeliest class by the networks' own outputs, which the product goes on to calibrate."""

    accuracy_once_calibrated: Estimate
    epochs: int


@dataclass(frozen=True)
class CodeScores:
    """Holds the two models' scores under one ECode.

    `training` and `validation` count rows by level. `p_value` is for what SMOTE does to accuracy.
    """

    training: dict[str, int]
    validation: dict[str, int]
    with_smote: ModelScores
    without_smote: ModelScores
    p_value: float


@dataclass(frozen=True)
class ECodeResults:
    """Holds the results under both ECodes.

    `crossed` has ECode I's levels as rows. `p_value` is for the two codes' accuracies with SMOTE.
    """

    codes: dict[str, CodeScores]
    crossed: list[list[int]]
    spearman: float
    spearman_p_value: float
    p_value: float


def simulated_cohort(knowledge: Knowledge, seed: int) -> Labelled:
    """Simulate as many patients as the paper had real ones, with as many in each class."""
    first = unseen_patients(knowledge, "triage", _DRAWN_FROM, seed, ecode=1)
    second = _with_table_1(knowledge, first)
    chosen = []
    for (one, two), size in COHORT.items():
        rows = np.flatnonzero((first.labels == one) & (second.labels == two))
        if len(rows) < size:
            raise InputError(
                f"this knowledge simulates too few patients who are {one} by ECode I and {two} by ECode II "
                "to match the paper's classes; give a FILE"
            )
        chosen.append(rows[:size])
    kept = np.sort(np.concatenate(chosen))
    return {"I": first[kept], "II": second[kept]}


def read_cohort(path: Path, knowledge: Knowledge, note: Callable[[str], None]) -> Labelled:
    """Read the rows of a table that have both labels."""
    first = read_cases(path, knowledge, "triage", 1, note)
    second = read_cases(path, knowledge, "triage", 2)
    second = second[np.isin(second.patients, first.patients)]
    if len(second) != len(first):
        raise InputError(
            f"{path}: give every row of a patient urgency_by_diagnosis or condition, or give none"
        )
    if np.array_equal(first.labels, second.labels):
        note(
            "The file has one labelling. Taking it as ECode I, and raising it by Table 1's flags for ECode II"
        )
        second = _with_table_1(knowledge, first)
    return {"I": first, "II": second}


def _with_table_1(knowledge: Knowledge, cases: Cases) -> Cases:
    return replace(cases, labels=np.array(LEVELS)[ecode_2(knowledge, cases.matrix, ranks_of(cases.labels))])


def draw_validation(cases: Cases, random: np.random.Generator) -> tuple[Cases, Cases]:
    """Split cases into training and validation rows.

    A class gives at most half its patients, one row each.
    """
    shuffled = random.permutation(len(cases))
    one_each = random.permutation(shuffled[np.unique(cases.patients[shuffled], return_index=True)[1]])
    by_class = [one_each[cases.labels[one_each] == level] for level in LEVELS]
    validation = cases[np.concatenate([rows[: min(VALIDATION_A_CLASS, len(rows) // 2)] for rows in by_class])]
    if len(one_each) < LEAST_PATIENTS or len(set(validation.labels)) < 2:
        raise InputError(
            f"{cases.source}: the comparison needs at least {LEAST_PATIENTS} patients, and under each code "
            "two levels with several patients each"
        )
    return cases[~np.isin(cases.patients, validation.patients)], validation


def compare(
    knowledge: Knowledge, cohort: Labelled, seed: int = 0, progress: Progress = no_progress
) -> ECodeResults:
    """Train and score an ensemble for each ECode, with and without SMOTE, and test the differences."""
    random = np.random.default_rng(seed)
    splits = {code: draw_validation(cases, random) for code, cases in cohort.items()}
    codes, hits_with_smote = {}, []
    for code, (training, validation) in splits.items():
        (balanced, hits), (plain, plain_hits) = (
            _train_and_score(knowledge, training, validation, smote, seed, f"ECode {code} {words}", progress)
            for smote, words in ((True, "with SMOTE"), (False, "without SMOTE"))
        )
        hits_with_smote.append(hits)
        p_value = paired_p_value(hits, plain_hits)
        codes[code] = CodeScores(_counts(training), _counts(validation), balanced, plain, p_value)
    first, second = (cases.labels for cases in cohort.values())
    correlation = spearmanr(ranks_of(first), ranks_of(second))
    return ECodeResults(
        codes,
        confusion(first, second, MOST_URGENT_FIRST),
        float(correlation.statistic),
        float(correlation.pvalue),
        unpaired_p_value(*hits_with_smote),
    )


def _counts(cases: Cases) -> dict[str, int]:
    return {level: int(np.sum(cases.labels == level)) for level in MOST_URGENT_FIRST}


def _train_and_score(
    knowledge: Knowledge,
    training: Cases,
    validation: Cases,
    smote: bool,
    seed: int,
    stage: str,
    progress: Progress,
) -> tuple[ModelScores, NDArray[np.bool_]]:
    """Train one ensemble. Return its scores, and which validation rows it got right."""
    from eyedesk.models import FoldEnsembleClassifier

    chosen = recipe(len(training), smote=smote)
    features = Features(knowledge, all_inputs(knowledge))
    groups = np.array([knowledge.questions[feature.name].group for feature in features.inputs])
    branches = [np.flatnonzero(groups == branch).tolist() for branch in chosen.branches]
    ensemble = FoldEnsembleClassifier(branches=branches, random_state=seed, **chosen.estimator)
    ensemble.set_params(smote=smote, dropout=DROPOUT)
    ensemble.fit(
        features(training.matrix),
        ranks_of(training.labels),
        groups=training.patients,
        on_epoch=lambda epoch, _: progress(stage, epoch, ensemble.max_epochs),
    )
    progress(stage, ensemble.n_iter_, ensemble.n_iter_)
    rows, truth = features(validation.matrix), ranks_of(validation.labels)
    once_calibrated = share(ensemble.predict(rows) == truth)
    # Calibration restores the classes' real frequencies, and so undoes the very thing being compared.
    called = ensemble.predict_uncalibrated(rows)
    scores = vars(score_levels(truth, called, validation.patients))
    return ModelScores(
        **scores, accuracy_once_calibrated=once_calibrated, epochs=ensemble.n_iter_
    ), called == truth

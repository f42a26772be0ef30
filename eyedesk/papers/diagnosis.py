"""The diagnosis paper's protocol: trials of a 22-9-13 network, and of a tree grown on its answers."""

from collections import Counter
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from eyedesk.answers.cases import Cases
from eyedesk.answers.scoring import decided_by, mean_conditions
from eyedesk.answers.training import LEAST_PATIENTS
from eyedesk.errors import InputError
from eyedesk.models.job import Progress, no_progress
from eyedesk.models.metrics import ClassScores, Estimate, auc, confusion, per_class, roc_curve, share
from eyedesk.models.splits import deal_folds
from eyedesk.papers.signs import TARGET, paper_system
from eyedesk.rules import All, InformationGainTree, Rule, RuleSet, comparisons, measure
from eyedesk.rules.ruleset import ALWAYS
from eyedesk.rules.schema import Matrix

TRIALS = 10
MAX_LEAVES = 100
UNLABELLED_ROWS = 20_000
UNDECIDED = "undecided"
_PARTS = 5  # one of which is the test set
_BORROWED = 0.15  # the share of an unlabelled input's signs that are another patient's
_UNKNOWN_INPUT = 0.5  # halfway, so that the network does not read unknown as no

Labels = NDArray[np.str_]


@dataclass(frozen=True)
class Trial:
    """Holds one trial's predictions for its test patients.

    `activations` has a column for each of the 13 diseases. The `samples` answer the sample rules.
    """

    test: Cases
    activations: NDArray[np.float64]
    by_network: Labels
    by_rules: Labels
    by_baseline: Labels
    samples_by_network: Labels
    samples_by_rules: Labels
    rule_set: RuleSet
    epochs: int
    stopped_by: str


@dataclass(frozen=True)
class TrialScores:
    """Holds one trial's scores.

    Shares are the accuracies of the `network`, `rules` and `baseline`, and the rules' `fidelity`.
    """

    shares: dict[str, Estimate]
    epochs: int
    stopped_by: str
    rules: int
    mean_conditions: float


@dataclass(frozen=True)
class DiseaseScores(ClassScores):
    """Holds the network's scores for one disease, with the ROC curve of its output unit."""

    auc: Estimate
    roc: list[tuple[float, float]]


@dataclass(frozen=True)
class SampleScores:
    """Counts how many trials gave each disease for one sample rule, commonest first."""

    rule: str
    disease: str
    network: dict[str, int]
    rules: dict[str, int]


@dataclass(frozen=True)
class ProtocolScores:
    """Holds the scores of all the trials.

    All but `trials` pool the trials' test rows. Intervals allow for patients tested twice.
    """

    shares: dict[str, Estimate]
    trials: list[TrialScores]
    per_disease: dict[str, DiseaseScores]
    confusion: list[list[int]]
    sample_rules: list[SampleScores]


def run_trials(
    cases: Cases,
    *,
    trials: int = TRIALS,
    max_leaves: int | None = MAX_LEAVES,
    seed: int = 0,
    progress: Progress = no_progress,
) -> list[Trial]:
    """Train and test a network, its tree and logistic regression, on each of several random splits."""
    if len(set(cases.patients)) < LEAST_PATIENTS:
        raise InputError(
            f"{cases.source}: the trials need at least {LEAST_PATIENTS} patients with the paper's diseases"
        )
    done = []
    for number, random in enumerate(np.random.default_rng(seed).spawn(trials), 1):
        done.append(_trial(cases, max_leaves, random))
        progress("Trials", number, trials)
    return done


def split(cases: Cases, random: np.random.Generator) -> tuple[Cases, Cases]:
    """Split cases into a random 80% of the patients, and the other 20%."""
    test = deal_folds(np.zeros(len(cases)), cases.patients, _PARTS, random) == 0
    return cases[~test], cases[test]


def _trial(cases: Cases, max_leaves: int | None, random: np.random.Generator) -> Trial:
    from eyedesk.models.backpropagation import BackpropagationClassifier

    system, seed = paper_system(), int(random.integers(2**31))
    training, test = split(cases, random)
    if len(set(training.labels)) < 2:
        raise InputError(
            f"{cases.source}: the trials need two of the paper's diseases, with several patients each"
        )
    network = BackpropagationClassifier(random_state=seed).fit(_inputs(training.matrix), training.labels)

    def teacher(signs: Matrix) -> Labels:
        return network.predict(_inputs(signs))

    unlabelled = _unlabelled_inputs(training.matrix, random)
    tree = InformationGainTree(system.sign_schema, unlabelled, teacher, max_leaves=max_leaves, seed=seed)
    by_network = teacher(test.matrix)
    rule_set = tree.rule_set if np.isnan(cases.matrix).any() else _for_known_signs(tree.rule_set)
    rule_set = replace(measure(rule_set, test.matrix, by_network, test.labels), target=TARGET)
    if cases.simulated.all():
        rule_set = replace(rule_set, description=f"From simulated patients. {rule_set.description}")
    baseline = LogisticRegression(max_iter=1000).fit(_inputs(training.matrix), training.labels)
    to_diseases = network.classes_[:, None] == np.array(list(system.diseases))
    return Trial(
        test=test,
        activations=network.activations(_inputs(test.matrix)) @ to_diseases,
        by_network=by_network,
        by_rules=decided_by(rule_set, test.matrix),
        by_baseline=baseline.predict(_inputs(test.matrix)),
        samples_by_network=teacher(system.sample_patients),
        samples_by_rules=decided_by(rule_set, system.sample_patients),
        rule_set=rule_set,
        epochs=network.n_iter_,
        stopped_by=network.stopped_by_,
    )


def _for_known_signs(rule_set: RuleSet) -> RuleSet:
    """Leave a patient with an unknown sign to a default rule.

    A tree that never met an unknown sign has no grounds to place one, so that is left to the default.
    """
    leaves = [
        replace(rule, when=All(tuple(replace(test, if_unknown=None) for test in comparisons(rule.when))))
        for rule in rule_set.rules[:-1]
    ]
    return replace(rule_set, rules=(*leaves, Rule(ALWAYS, UNDECIDED))) if leaves else rule_set


def _inputs(signs: Matrix) -> Matrix:
    return np.nan_to_num(signs, nan=_UNKNOWN_INPUT)


def _unlabelled_inputs(signs: Matrix, random: np.random.Generator) -> Matrix:
    """Make inputs from training patients with a few signs of others.

    Inputs drawn at random would be like no patient.
    """
    shape = (max(UNLABELLED_ROWS, len(signs)), signs.shape[1])
    own = (np.arange(shape[0]) % len(signs))[:, None]
    donors = np.where(random.random(shape) < _BORROWED, random.integers(len(signs), size=shape), own)
    return np.take_along_axis(signs, donors, axis=0)


def score_trials(trials: list[Trial]) -> ProtocolScores:
    """Score each trial, and all their test rows together."""
    system = paper_system()
    diseases = list(system.diseases)
    truth, patients = _pooled(trials, "test.labels"), _pooled(trials, "test.patients")
    by_network, activations = _pooled(trials, "by_network"), _pooled(trials, "activations")
    return ProtocolScores(
        shares=_shares(trials),
        trials=[
            TrialScores(
                _shares([trial]),
                trial.epochs,
                trial.stopped_by,
                len(trial.rule_set.rules),
                mean_conditions(trial.rule_set),
            )
            for trial in trials
        ],
        per_disease={
            id: DiseaseScores(
                **vars(scores), auc=auc(truth == id, unit, patients), roc=roc_curve(truth == id, unit)
            )
            for (id, scores), unit in zip(
                per_class(truth, by_network, diseases, patients).items(), activations.T, strict=True
            )
        },
        confusion=confusion(truth, by_network, diseases),
        sample_rules=[
            SampleScores(
                str(rule),
                rule.disease,
                dict(Counter(str(trial.samples_by_network[place]) for trial in trials).most_common()),
                dict(Counter(str(trial.samples_by_rules[place]) for trial in trials).most_common()),
            )
            for place, rule in enumerate(system.sample_rules)
        ],
    )


def _pooled(trials: list[Trial], name: str) -> NDArray[Any]:
    return np.concatenate(list(map(attrgetter(name), trials)))


def _shares(trials: list[Trial]) -> dict[str, Estimate]:
    truth = _pooled(trials, "test.labels")
    called = {name: _pooled(trials, f"by_{name}") for name in ("network", "rules", "baseline")}
    hits = {name: labels == truth for name, labels in called.items()}
    hits["fidelity"] = called["rules"] == called["network"]
    return {name: share(right, _pooled(trials, "test.patients")) for name, right in hits.items()}

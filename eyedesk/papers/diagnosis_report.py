"""The report of `eyedesk paper diagnosis`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from eyedesk.answers import report as context
from eyedesk.answers.cases import Cases
from eyedesk.answers.scoring import mean_conditions
from eyedesk.assessment import DISCLAIMER
from eyedesk.models.metrics import share
from eyedesk.models.report import Listing, Picture, Report, Section, Table, decimal, percent, plots
from eyedesk.papers.diagnosis import ProtocolScores
from eyedesk.papers.signs import TARGET, paper_system
from eyedesk.rules import All, Rule, RuleSet, comparisons, export, sentence, symbols

CITATION = "Neural Networks and Decision Trees for Eye Diseases Diagnosis"
SPOT_TESTS = share([True] * 46 + [False] * 4)

_RULES_IN_SUMMARY = 5
_SHARES = {"network": "Network right", "rules": "Rules right", "fidelity": "Rules agree with network"}
_STOPS = {"tolerance": "all outputs within 0.2", "plateau": "98% and no better", "epochs": "the epoch limit"}


def protocol_report(cases: Cases, scores: ProtocolScores, rule_set: RuleSet, seed: int) -> Report:
    """Build the report on the trials, beside the paper's figure.

    `rule_set` is the first trial's.
    """
    system = paper_system()
    facts = {
        "Paper": f"{CITATION}; 400 real patients, whose data is private",
        "Our data": context.describe(cases),
        "Models": f"a network and a tree trained for each trial, with seed {seed}",
    }
    warnings = context.data_warnings(cases)
    if absent := [disease.name.lower() for id, disease in system.diseases.items() if id not in cases.labels]:
        warnings.append(f"No row has {', '.join(absent)}; the network has no output for those.")
    unknown = np.isnan(cases.matrix)
    if never := [id for id, column in zip(system.signs, unknown.T, strict=True) if column.all()]:
        warnings.append(f"No row gives {', '.join(never)}.")
    if unknown.any():
        rows = context.counted(int(unknown.any(axis=1).sum()), "row")
        warnings.append(
            f"A sign is unknown in {rows}; the network is given it as halfway between yes and no."
        )
    sections = [_accuracy(scores), _samples(scores), *_by_disease(scores), *_rules(rule_set), _signs()]
    figures = {
        "data": context.data_figures(cases),
        "seed": seed,
        "diseases": list(system.diseases),
        **vars(scores),
        "first_trial_rules": [symbols(rule, TARGET) for rule in rule_set.rules],
        "paper": {"spot_tests": SPOT_TESTS},
    }
    footer = f"{context.INTERVALS} {DISCLAIMER}"
    return Report("The diagnosis paper's system", facts, warnings, sections, footer, figures)


def _accuracy(scores: ProtocolScores) -> Section:
    overall = []
    for name, title in (_SHARES | {"baseline": "Logistic regression right"}).items():
        values = [trial.shares[name].value or 0 for trial in scores.trials]
        spread = f"{percent(min(values))} to {percent(max(values))}"
        paper = percent(SPOT_TESTS if name in ("network", "rules") else None)
        overall.append([title, percent(scores.shares[name]), spread, paper])
    each = [
        [
            str(number),
            *(percent(trial.shares[name].value) for name in _SHARES),
            f"{trial.rules:,}",
            f"{trial.epochs:,}",
            _STOPS[trial.stopped_by],
        ]
        for number, trial in enumerate(scores.trials, 1)
    ]
    return Section(
        "Accuracy",
        [
            "Each trial trains on a random 80% of the patients and tests on the rest. The paper's one figure "
            "is 46 of 50 spot tests of its whole system; the interval beside it is ours.",
            Table("All trials together", ["Measure", "Ours", "Range of the trials", "Paper"], overall),
            Table("Each trial", ["Trial", *_SHARES.values(), "Rules", "Epochs", "Stopped by"], each),
        ],
    )


def _samples(scores: ProtocolScores) -> Section:
    diseases = paper_system().diseases

    def votes(counts: dict[str, int]) -> str:
        return ", ".join(f"{diseases[id].name} ({trials})" for id, trials in counts.items())

    rows = [[s.rule, diseases[s.disease].name, votes(s.network), votes(s.rules)] for s in scores.sample_rules]
    return Section(
        "The paper's sample rules",
        [
            "Each is tried as a patient who has the signs that it asks for and no others.",
            Table(
                "How many trials gave each disease", ["If", "The paper", "Network", "Rules"], rows, words=True
            ),
        ],
    )


def _by_disease(scores: ProtocolScores) -> list[Section]:
    named = {paper_system().diseases[id].name: each for id, each in scores.per_disease.items()}
    rows = [
        [
            name,
            f"{each.recall.rows:,}",
            *map(percent, (each.precision, each.recall, each.f1)),
            decimal(each.auc),
        ]
        for name, each in named.items()
    ]
    header = ["Disease", "Tests", "Precision", "Recall", "F1", "AUC"]
    curves, areas = {n: each.roc for n, each in named.items()}, {n: each.auc for n, each in named.items()}
    pictures = [
        plots.roc_panels("Each disease's output unit, against all the other diseases", curves, areas),
        plots.confusion_plot("The network's answers", scores.confusion, list(named)),
    ]
    return [
        Section("By disease", [Table("The network, on the test rows of all trials", header, rows)]),
        Section("ROC curves and confusion", pictures, in_summary=False),
    ]


def _rules(rule_set: RuleSet) -> list[Section]:
    names = paper_system().names
    about = (
        f"A rule for each leaf of the tree, and a default: {len(rule_set.rules):,} in all, with a mean of "
        f"{mean_conditions(rule_set):.1f} conditions. {rule_set.description}"
    )

    def listing(rules: Sequence[Rule]) -> Listing:
        ordered = map(_present_signs_first, rules)
        return Listing([(sentence(rule, TARGET, names), symbols(rule, TARGET)) for rule in ordered])

    most_used = sorted(rule_set.rules, key=lambda rule: -(rule.support or 0))[:_RULES_IN_SUMMARY]
    tree = Picture(
        "Grown by information gain on the network's answers to unlabelled inputs; scroll to see it all",
        "The decision tree. The next section gives each of its leaves as a rule.",
        partial(export, rule_set, "svg", names),
        large=True,
    )
    return [
        Section("The first trial's most used rules", [about, listing(most_used)]),
        Section("Its tree", [tree], in_summary=False),
        Section("All its rules", [listing(rule_set.rules)], in_summary=False),
    ]


def _present_signs_first(rule: Rule) -> Rule:
    """Reorder a rule so that the signs that it asks for come first.

    A path through the tree mostly denies signs, which would bury the few that it asks for.
    """
    tests = sorted(comparisons(rule.when), key=lambda test: test.value != ("yes",))
    return replace(rule, when=All(tuple(tests)))


def _signs() -> Section:
    rows = [[id, sign.present.capitalize(), sign.when] for id, sign in paper_system().signs.items()]
    table = Table(
        "How each is derived from the questionnaire", ["Sign", "Meaning", "Answers"], rows, words=True
    )
    return Section("The signs", [table], in_summary=False)

"""The report of `eyedesk paper triage`: our figures beside the paper's."""

from typing import Any

from eyedesk.answers import report as context
from eyedesk.answers.cases import Cases
from eyedesk.answers.scoring import MOST_URGENT_FIRST
from eyedesk.assessment import DISCLAIMER
from eyedesk.models.report import Report, Section, Table, decimal, p_value, percent, plots
from eyedesk.papers.triage import VALIDATION_A_CLASS, ECodeResults, ModelScores

CITATION = "Ahn, BMJ Open 2020;10:e037161"
# As printed, with the levels from red to green. Without SMOTE it gives only one accuracy.
PUBLISHED: dict[str, Any] = {
    "I": {
        "with_smote": {"accuracy": 0.9888, "acceptable": 1.0},
        "without_smote": {},
        "precision": (1.0, 0.9904, 0.9714, 1.0),
        "recall": (1.0, 1.0, 0.9904, 0.9716),
        "f1": (1.0, 0.9952, 0.9808, 0.9856),
        "training": (49, 63, 115, 1229),
        "validation": (61, 61, 52, 51),
    },
    "II": {
        "with_smote": {"accuracy": 0.9905, "acceptable": 1.0},
        "without_smote": {"accuracy": 0.7952},
        "precision": (1.0, 0.9810, 0.9273, 1.0),
        "recall": (1.0, 1.0, 0.9808, 0.9533),
        "f1": (1.0, 0.9904, 0.9533, 0.9600),
        "training": (77, 110, 120, 1164),
        "validation": (54, 52, 52, 52),
    },
    "spearman": 0.837,
    "p_value": 0.825,
}
_ARMS = {"with_smote": "with SMOTE", "without_smote": "without SMOTE"}
_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_LEVEL_TITLES = [level.capitalize() for level in MOST_URGENT_FIRST]


def comparison_report(cases: Cases, comparison: ECodeResults, seed: int) -> Report:
    """Build the report on the four models, beside the paper's figures."""
    facts = {
        "Paper": f"{CITATION}; 1,681 real patients, whose data is private",
        "Our data": context.describe(cases),
        "Models": f"four ensembles trained with seed {seed}; the likeliest class decides, with no flags",
    }
    warnings = context.data_warnings(cases)
    for code, scores in comparison.codes.items():
        if small := [f"{n} {level}" for level, n in scores.validation.items() if n < VALIDATION_A_CLASS]:
            warnings.append(
                f"Small classes leave ECode {code}'s validation set with only {', '.join(small)}."
            )
    models = {(code, arm): getattr(scores, arm) for code, scores in comparison.codes.items() for arm in _ARMS}
    sections = [
        _accuracy(models),
        _tests(comparison, simulated=bool(cases.simulated.all())),
        Section("By level", [_by_level(code, models) for code in comparison.codes]),
        *(_confusion(code, models) for code in comparison.codes),
        _patients(comparison),
    ]
    figures = {
        "data": context.data_figures(cases),
        "seed": seed,
        "levels": MOST_URGENT_FIRST,
        **vars(comparison),
        "paper": PUBLISHED,
    }
    footer = f"{context.INTERVALS} {DISCLAIMER}"
    return Report("The triage paper's comparison", facts, warnings, sections, footer, figures)


def _title(code: str, arm: str) -> str:
    return f"ECode {code} {_ARMS[arm]}"


def _accuracy(models: dict[tuple[str, str], ModelScores]) -> Section:
    rows = [
        [
            _title(code, arm),
            *(
                cell
                for name in ("accuracy", "acceptable")
                for cell in (percent(model.shares[name]), percent(PUBLISHED[code][arm].get(name), 2))
            ),
            percent(model.accuracy_once_calibrated),
        ]
        for (code, arm), model in models.items()
    ]
    header = ["Model", "Accuracy", "Paper", "Acceptable", "Paper", "Accuracy if calibrated"]
    guide = (
        "Acceptable is the same level or a more urgent one. Calibrating to the training set's class "
        "frequencies, as the product does before it weighs costs, undoes the balancing."
    )
    return Section(
        "Accuracy", [guide, Table("On the validation set, drawn before any training", header, rows)]
    )


def _tests(comparison: ECodeResults, simulated: bool) -> Section:
    correlation = f"{decimal(comparison.spearman)}, {p_value(comparison.spearman_p_value)}"
    rows = [
        ["Spearman's correlation between the codes", correlation, decimal(PUBLISHED["spearman"])],
        [
            "Accuracy with SMOTE, ECode I against II (Fisher)",
            p_value(comparison.p_value),
            p_value(PUBLISHED["p_value"]),
        ],
        *(
            [
                f"Accuracy of ECode {code}, with SMOTE against without (McNemar)",
                p_value(s.p_value),
                p_value(None),
            ]
            for code, s in comparison.codes.items()
        ),
    ]
    caveat = "The simulated patients were picked to match the paper's classes, which fixes the correlation."
    return Section(
        "Differences", [Table("Tests", ["Comparison", "Ours", "Paper"], rows), *[caveat] * simulated]
    )


def _by_level(code: str, models: dict[tuple[str, str], ModelScores]) -> Table:
    rows = []
    for measure, title in _MEASURES.items():
        rows.append([f"{title}, paper", *(percent(figure, 2) for figure in PUBLISHED[code][measure])])
        for arm, words in _ARMS.items():
            ours = (getattr(scores, measure) for scores in models[code, arm].per_class.values())
            rows.append([f"{title}, {words}", *map(percent, ours)])
    return Table(f"ECode {code}; the paper's figures are with SMOTE", ["Measure", *_LEVEL_TITLES], rows)


def _confusion(code: str, models: dict[tuple[str, str], ModelScores]) -> Section:
    matrices = [
        plots.confusion_plot(_title(code, arm), models[code, arm].confusion, MOST_URGENT_FIRST)
        for arm in _ARMS
    ]
    guide = "Counts above the diagonal are under-triage."
    return Section(f"Confusion, ECode {code}", [guide, *matrices], in_summary=False)


def _patients(comparison: ECodeResults) -> Section:
    sizes = []
    for code, scores in comparison.codes.items():
        for part in ("training", "validation"):
            pairs = zip(getattr(scores, part).values(), PUBLISHED[code][part], strict=True)
            sizes.append([f"ECode {code}, {part}", *(f"{ours:,} ({theirs:,})" for ours, theirs in pairs)])
    crossed = [
        [title, *(f"{count:,}" for count in row)]
        for title, row in zip(_LEVEL_TITLES, comparison.crossed, strict=True)
    ]
    tables = [
        Table("Rows in each set, with the paper's in brackets", ["Set", *_LEVEL_TITLES], sizes),
        Table("Rows by ECode I (down) and ECode II (across)", ["ECode I", *_LEVEL_TITLES], crossed),
    ]
    return Section("The patients", tables, in_summary=False)

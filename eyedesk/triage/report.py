"""Evaluates a triage model, and writes the report of `eyedesk evaluate triage`."""

from collections.abc import Mapping, Sequence

from eyedesk.answers import report as shared
from eyedesk.answers.cases import Cases
from eyedesk.answers.jobs import Harness, Labelled, cases_of
from eyedesk.answers.scoring import MOST_URGENT_FIRST, SHARE_TITLES
from eyedesk.disclaimer import DISCLAIMER
from eyedesk.models.folder import Model
from eyedesk.models.job import Progress, no_progress
from eyedesk.models.metrics import ClassScores
from eyedesk.models.report import Report, Section, Table, decimal, percent, plots
from eyedesk.triage.scoring import (
    MOST_LISTED,
    Assessor,
    FoldScores,
    TriageScores,
    cross_validate_triage,
    score_triage,
)

SYSTEM_TITLES = {"flags": "Flags alone", "network": "Network alone", "both": "Both"}
_SUBGROUP_SHARES = {
    "accuracy": "Accuracy",
    "under_triage": "Under-triage",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
}


def evaluate(
    table: Labelled,
    model: Model,
    *,
    harness: Harness[Assessor],
    progress: Progress = no_progress,
    ecode: int = 2,
    folds: int | None = None,
    seed: int = 0,
) -> Report:
    """Score a model on labelled patients. With `folds`, cross-validate networks trained on them instead."""
    notes: list[str] = []
    assessor, cases = harness.assessor(model), cases_of(table, harness.knowledge, "triage", ecode, notes)
    if folds:
        scores = cross_validate_triage(harness, cases, folds, seed, progress)
    else:
        scores = score_triage(assessor, cases, harness.rule_set(model))
    return triage_report(assessor, cases, scores, ecode, notes)


def triage_report(
    assessor: Assessor, cases: Cases, scores: TriageScores, ecode: int, notes: Sequence[str] = ()
) -> Report:
    """Lay the scores out, with `notes` among the warnings."""
    folds = scores.cross_validation
    models = {"triage": assessor.triage.name, "diagnosis": assessor.diagnosis.name}
    facts = {
        "Data": shared.describe(cases),
        "Labels": shared.ECODES[ecode] + ("" if cases.simulated.all() else ", or as the file states them"),
        "Triage model": shared.describe_model(assessor.triage),
        "Diagnosis model": shared.describe_model(assessor.diagnosis),
        "Knowledge": assessor.knowledge.version,
    }
    if folds:
        facts["Triage model"] = models["triage"] = (
            f"one for each of {len(folds.auc_by_fold)} folds of this data"
        )
    fixed = [assessor.diagnosis] if folds else [assessor.triage, assessor.diagnosis]
    warnings = [*shared.data_warnings(cases), *shared.model_warnings(cases, *fixed), *notes]
    if absent := [level for level in MOST_URGENT_FIRST if level not in cases.labels]:
        warnings.append(f"No row is labelled {' or '.join(absent)}, so some figures cannot be given.")
    sections = [
        _overall(scores),
        *([_folds(folds)] if folds else []),
        *_by_level(scores),
        _calibration(scores),
        *_by_subgroup(scores),
        *shared.rules_sections(scores.rules, "the final level"),
        _misses(scores),
    ]
    figures = {
        "data": shared.data_figures(cases) | {"ecode": ecode},
        "models": models,
        "knowledge_version": assessor.knowledge.version,
        "levels": MOST_URGENT_FIRST,
        **vars(scores),
    }
    return Report("Triage evaluation", facts, warnings, sections, f"{shared.INTERVALS} {DISCLAIMER}", figures)


def _overall(scores: TriageScores) -> Section:
    systems = {SYSTEM_TITLES[name]: system for name, system in scores.systems.items()}
    rows = [
        [title, *(percent(system.shares[name]) for system in systems.values())]
        for name, title in SHARE_TITLES.items()
    ]
    rows.append(["AUC, red or orange", *(decimal(system.auc) for system in systems.values())])
    return Section(
        "Overall",
        [
            "'Both' is the final level that a patient is given, which the differential can also raise.",
            Table("The three ways of deciding", ["Measure", *systems], rows),
        ],
    )


def _folds(folds: FoldScores) -> Section:
    rows = [
        [f"Fold {number}", f"{area.rows:,}", decimal(area)]
        for number, area in enumerate(folds.auc_by_fold, 1)
    ]
    rows += [
        ["Mean of the folds", "", decimal(folds.mean_auc)],
        ["Pooled", f"{folds.pooled_auc.rows:,}", decimal(folds.pooled_auc)],
    ]
    return Section(
        "Cross-validation",
        [
            "Each patient was scored by a triage network trained on the other folds and on nothing else. "
            "The flags and the diagnosis model, which also take part in 'Both', were not retrained.",
            Table("The network alone, red or orange against the rest", ["Held out", "Rows", "AUC"], rows),
        ],
    )


def _by_level(scores: TriageScores) -> list[Section]:
    systems = {SYSTEM_TITLES[name]: system for name, system in scores.systems.items()}
    tables = [_level_table(title, system.per_class) for title, system in systems.items()]
    matrices = [plots.confusion_plot(title, s.confusion, MOST_URGENT_FIRST) for title, s in systems.items()]
    guide = "Counts above the diagonal are under-triage. Shading is the share of each true level."
    return [Section("By level", tables), Section("Confusion", [guide, *matrices], in_summary=False)]


def _level_table(caption: str, scores: Mapping[str, ClassScores]) -> Table:
    rows = [
        [name, f"{each.recall.rows:,}", *map(percent, (each.precision, each.recall, each.f1))]
        for name, each in scores.items()
    ]
    return Table(caption, ["Level", "Rows", "Precision", "Recall", "F1"], rows)


def _calibration(scores: TriageScores) -> Section:
    calibrations = {name.replace("_", " "): each for name, each in scores.calibration.items()}
    curves = {SYSTEM_TITLES[name]: system.roc for name, system in scores.systems.items()}
    areas = {SYSTEM_TITLES[name]: system.auc for name, system in scores.systems.items()}
    return Section(
        "Calibration and discrimination",
        [
            shared.calibration_table(calibrations),
            *(plots.calibration_plot(f"The network: {name}", each) for name, each in calibrations.items()),
            *([plots.roc_plot("ROC and AUC: red or orange", curves, areas)] if all(curves.values()) else []),
        ],
    )


def _by_subgroup(scores: TriageScores) -> list[Section]:
    def table(system: str) -> Table:
        rows = [
            [group, f"{shares['accuracy'].rows:,}", *(percent(shares[name]) for name in _SUBGROUP_SHARES)]
            for group, shares in scores.systems[system].subgroups.items()
        ]
        caption = f"{SYSTEM_TITLES[system]}; sensitivity and specificity are for red or orange"
        return Table(caption, ["Group", "Rows", *_SUBGROUP_SHARES.values()], rows)

    final = scores.systems["both"].subgroups
    if not final:
        return []
    series = {
        _SUBGROUP_SHARES[name]: {group: shares[name] for group, shares in final.items()}
        for name in ("sensitivity", "specificity")
    }
    return [
        Section(
            "By age and sex", [table("both"), plots.shares_plot("The final level: red or orange", series)]
        ),
        Section("By age and sex, each part alone", [table("flags"), table("network")], in_summary=False),
    ]


def _misses(scores: TriageScores) -> Section:
    rows = [[miss.patient, miss.truth, *miss.called.values()] for miss in scores.worst_misses]
    caption = f"Red or orange rows given a lower final level, gravest first; at most {MOST_LISTED}"
    table = Table(caption, ["Patient", "True level", *SYSTEM_TITLES.values()], rows, words=True)
    return Section(
        "Worst misses", [table if rows else "No red or orange row was put too low."], in_summary=False
    )

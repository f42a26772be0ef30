"""Evaluates a diagnosis model, and writes the report of `eyedesk evaluate diagnosis`."""

from collections.abc import Mapping, Sequence

from eyedesk.answers import report as shared
from eyedesk.answers.cases import Cases
from eyedesk.answers.jobs import Harness, Labelled, cases_of
from eyedesk.diagnosis.scoring import Assessor, DiagnosisScores, score_diagnosis
from eyedesk.disclaimer import DISCLAIMER
from eyedesk.models.folder import Model
from eyedesk.models.job import Progress, no_progress
from eyedesk.models.metrics import Estimate
from eyedesk.models.report import Report, Section, Table, percent, plots

_TITLES = {"first": "Right first", "first_three": "In the first three"}
_EVENTS = {"first": "the first diagnosis", "first_three": "one of the first three"}


def evaluate(
    table: Labelled, model: Model, *, harness: Harness[Assessor], progress: Progress = no_progress
) -> Report:
    """Score a model on patients whose diagnosis is known."""
    notes: list[str] = []
    assessor, cases = harness.assessor(model), cases_of(table, harness.knowledge, "diagnosis", 2, notes)
    return diagnosis_report(assessor, cases, score_diagnosis(assessor, cases, harness.rule_set(model)), notes)


def diagnosis_report(
    assessor: Assessor, cases: Cases, scores: DiagnosisScores, notes: Sequence[str] = ()
) -> Report:
    """Lay the scores out, with `notes` among the warnings."""
    names = {id: condition.name for id, condition in assessor.knowledge.conditions.items()}
    facts = {
        "Data": shared.describe(cases),
        "Diagnosis model": shared.describe_model(assessor.diagnosis),
        "Knowledge": assessor.knowledge.version,
    }
    warnings = [*shared.data_warnings(cases), *shared.model_warnings(cases, assessor.diagnosis), *notes]
    if scores.never_learnt:
        warnings.append(
            f"The model never learnt {', '.join(scores.never_learnt)}; those rows count as wrong."
        )
    overall = {"All": scores.shares} | {
        f"{u.capitalize()} conditions": s for u, s in scores.by_urgency.items()
    }
    calibrations = {_EVENTS[name]: each for name, each in scores.calibration.items()}
    sections = [
        Section("Overall", [_shares_table("Accuracy, and by the urgency of the true condition", overall)]),
        Section(
            "Calibration",
            [
                shared.calibration_table(calibrations),
                *(plots.calibration_plot(name.capitalize(), each) for name, each in calibrations.items()),
            ],
        ),
        Section("By age and sex", [_shares_table("Accuracy in each group", scores.subgroups)]),
        *shared.rules_sections(scores.rules, "the network"),
        _by_condition(scores, names),
        _mistakes(scores, names),
    ]
    figures = {
        "data": shared.data_figures(cases),
        "models": {"diagnosis": assessor.diagnosis.name},
        "knowledge_version": assessor.knowledge.version,
        **vars(scores),
    }
    footer = f"{shared.INTERVALS} {DISCLAIMER}"
    return Report("Diagnosis evaluation", facts, warnings, sections, footer, figures)


def _shares_table(caption: str, groups: Mapping[str, Mapping[str, Estimate]]) -> Table:
    rows = [
        [group, f"{shares['first'].rows:,}", *(percent(shares[name]) for name in _TITLES)]
        for group, shares in groups.items()
    ]
    return Table(caption, ["Group", "Rows", *_TITLES.values()], rows)


def _by_condition(scores: DiagnosisScores, names: Mapping[str, str]) -> Section:
    conditions = {names[id]: each for id, each in scores.per_condition.items()}
    rows = [
        [
            name,
            f"{each.recall.rows:,}",
            *map(percent, (each.recall, each.first_three, each.precision, each.f1)),
        ]
        for name, each in conditions.items()
    ]
    best_first = sorted(
        (name for name, each in conditions.items() if each.recall.rows),
        key=lambda name: -(conditions[name].recall.value or 0),
    )
    series = {
        _TITLES["first"]: {name: conditions[name].recall for name in best_first},
        _TITLES["first_three"]: {name: conditions[name].first_three for name in best_first},
    }
    header = ["Condition", "Rows", *_TITLES.values(), "Precision", "F1"]
    return Section(
        "By condition",
        [
            Table("Precision and F1 are for the first diagnosis", header, rows),
            plots.shares_plot("Conditions, from the best recognised to the worst", series),
        ],
    )


def _mistakes(scores: DiagnosisScores, names: Mapping[str, str]) -> Section:
    rows = [[names[each.truth], names[each.called], f"{each.rows:,}"] for each in scores.commonest_mistakes]
    table = Table("What was named first instead", ["True condition", "Named first", "Rows"], rows, words=True)
    return Section("Commonest mistakes", [table if rows else "There were none."], in_summary=False)

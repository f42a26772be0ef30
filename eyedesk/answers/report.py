"""The parts that the reports on triage and on diagnosis share."""

from collections.abc import Mapping, Sequence
from typing import Any

from eyedesk.answers.cases import COHORT, Cases
from eyedesk.answers.network import AnswerModel
from eyedesk.answers.scoring import RuleScores
from eyedesk.disclaimer import DISCLAIMER
from eyedesk.models.folder import Model
from eyedesk.models.metrics import Calibration, Estimate
from eyedesk.models.report import Report, Section, Table, decimal, percent
from eyedesk.models.report.parts import UNDEFINED

SIMULATED = (
    "These patients are simulated. The figures show that the machinery works, and nothing about people."
)
INTERVALS = "Brackets hold 95% confidence intervals, and n/a marks a figure that the rows cannot give."
ECODES = {1: "ECode I (diagnosis and treatment)", 2: "ECode II (events and symptoms too)"}
FEW_PATIENTS = 30


def describe(cases: Cases) -> str:
    """Say where the cases come from, and how many they are."""
    rows, patients = len(cases), len(set(cases.patients))
    if cases.source == COHORT:
        return f"{rows:,} {COHORT}"
    kind = "simulated patient" if cases.simulated.all() else "patient"
    return f"{cases.source}, {counted(rows, 'row')} of {counted(patients, kind)}"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "2 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def data_figures(cases: Cases) -> dict[str, Any]:
    """Describe the cases for the JSON output."""
    return {
        "source": cases.source,
        "simulated": bool(cases.simulated.all()),
        "unmentioned": cases.unmentioned,
        "remarks": list(cases.remarks),
        "rows": len(cases),
        "patients": len(set(cases.patients)),
    }


def data_warnings(cases: Cases) -> list[str]:
    """Warn of simulated patients, and of too few, and repeat how their table was read."""
    warnings = [SIMULATED] if cases.simulated.any() else []
    if (patients := len(set(cases.patients))) < FEW_PATIENTS:
        warnings.append(f"With only {counted(patients, 'patient')}, read the intervals and not the figures.")
    return [*warnings, *cases.remarks]


def describe_model(model: AnswerModel) -> str:
    """Name a model and its training data."""
    return f"{model.name}, trained on {model.card.origin}"


def model_warnings(cases: Cases, *models: AnswerModel) -> list[str]:
    """Warn of a model that failed its held-out test, or that seems to have been trained on these cases."""
    warnings = [f"{model.name} is not fit for use. {model.objection}" for model in models if model.objection]
    # A card keeps its table's name and size but none of its rows, so those are what can be compared.
    for model in () if cases.simulated.all() else models:
        origin = model.card.origin
        if origin.own_data == cases.source:
            warnings.append(f"{model.name} was trained on {cases.source}, so these figures flatter it.")
        elif origin.own_rows == len(cases):
            warnings.append(
                f"{model.name} was trained on {origin.own_data}, which had as many rows as this file. "
                "If they are the same patients, these figures flatter it."
            )
    return warnings


def calibration_table(calibrations: Mapping[str, Calibration]) -> Table:
    """Tabulate the calibration of each named probability."""
    return Table(
        "Predicted probabilities against what happened; lower is better",
        ["Probability of", "Mean calibration error", "Brier score"],
        [[name, percent(each.error), decimal(each.brier)] for name, each in calibrations.items()],
    )


def rules_sections(scores: RuleScores | None, teacher: str) -> list[Section]:
    """Report how closely the rules follow their `teacher`. A model with no rules has no such section."""
    if scores is None:
        return []
    header = ["Rules", "Conditions a rule", f"Agree with {teacher}", "Agree with the label"]
    row = [
        f"{scores.rules:,}",
        decimal(scores.mean_conditions, 1),
        *map(percent, (scores.agreement, scores.accuracy)),
    ]
    return [
        Section("Readable rules", [Table("The rules that can be exported, run on these rows", header, [row])])
    ]


def held_out_report(model: Model, measures: Mapping[str, str], warnings: Sequence[str] = ()) -> Report:
    """Report the held-out figures on a model's card. `measures` has the title of each."""
    card, figures = model.card, model.card.held_out
    cells = {title: percent(_estimate(figures[name])) for name, title in measures.items()}
    rows = [
        (title, cell.figure, f"{cell.interval}%" if cell.interval else UNDEFINED, cell.counts or UNDEFINED)
        for title, cell in cells.items()
    ]
    if figures["simulated"]:
        warnings = [*warnings, "Scores on simulated patients show nothing about real ones."]
    caption = f"The network alone, on {figures['rows']:,} held-out {'simulated ' * figures['simulated']}rows"
    return Report(
        f"A {card.job} model",
        {"Model": model.name, "Trained on": str(card.origin)},
        warnings,
        [Section("Held-out scores", [Table(caption, ("Measure", "Share", "95% interval", "Count"), rows)])],
        DISCLAIMER,
        figures,
    )


def _estimate(figure: dict[str, Any] | float) -> Estimate | float:
    """Read a figure on a card. The first release's cards hold a share without its interval."""
    return Estimate(**figure) if isinstance(figure, dict) else figure

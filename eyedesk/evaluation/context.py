"""What every report says about its patients and its models."""

from typing import Any

from eyedesk.answers.cases import COHORT, Cases, Job, simulated_cases
from eyedesk.answers.network import AnswerModel
from eyedesk.knowledge import Knowledge

SIMULATED = (
    "These patients are simulated. The figures show that the machinery works, and nothing about people."
)
INTERVALS = "Brackets hold 95% confidence intervals, and n/a marks a figure that the rows cannot give."
ECODES = {1: "ECode I (diagnosis and treatment)", 2: "ECode II (events and symptoms too)"}
FEW_PATIENTS = 30

# `eyedesk train` takes only seeds below this, so it can never have drawn these patients.
_FIRST_UNSEEN_SEED = 2**31


def unseen_patients(knowledge: Knowledge, job: Job, size: int, seed: int, ecode: int = 2) -> Cases:
    """Simulated patients that no model was trained on."""
    return simulated_cases(knowledge, job, size, _FIRST_UNSEEN_SEED + seed, ecode)


def describe(cases: Cases) -> str:
    rows, patients = len(cases), len(set(cases.patients))
    if cases.source == COHORT:
        return f"{rows:,} {COHORT}"
    kind = "simulated patient" if cases.simulated.all() else "patient"
    return f"{cases.source}, {counted(rows, 'row')} of {counted(patients, kind)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def data_figures(cases: Cases) -> dict[str, Any]:
    return {
        "source": cases.source,
        "simulated": bool(cases.simulated.all()),
        "rows": len(cases),
        "patients": len(set(cases.patients)),
    }


def data_warnings(cases: Cases) -> list[str]:
    warnings = [SIMULATED] if cases.simulated.any() else []
    if (patients := len(set(cases.patients))) < FEW_PATIENTS:
        warnings.append(f"With only {counted(patients, 'patient')}, read the intervals and not the figures.")
    return warnings


def pedigree(model: AnswerModel) -> str:
    return f"{model.name}, trained on {model.card.origin}"


def training_warnings(cases: Cases, *models: AnswerModel) -> list[str]:
    """A card keeps its table's name and size but none of its rows, so those are what can be compared."""
    warnings = []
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

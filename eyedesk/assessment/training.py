"""Trains either of the models that an assessment uses."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from eyedesk.answers.cases import Cases, Job, simulated_cases
from eyedesk.answers.cohort import OTHER
from eyedesk.answers.network import RULES
from eyedesk.assessment.assessor import Assessor
from eyedesk.assessment.rule_sets import diagnosis_rules, triage_rules
from eyedesk.diagnosis import training as diagnosis
from eyedesk.disclaimer import DISCLAIMER
from eyedesk.knowledge import Knowledge
from eyedesk.models.folder import Model
from eyedesk.models.metrics import Estimate
from eyedesk.models.report import Report, Section, Table, percent
from eyedesk.models.report.parts import UNDEFINED
from eyedesk.models.training import Progress, no_progress
from eyedesk.rules import export
from eyedesk.triage import training as triage

SIMULATED_PATIENTS = {"triage": triage.SIMULATED_PATIENTS, "diagnosis": diagnosis.SIMULATED_PATIENTS}
# Rules learn from this many times as many simulated patients as their network did.
_RULE_PATIENTS = {"triage": 3, "diagnosis": 1}
_MOST_RULE_PATIENTS = 450_000
_MEASURES = {
    "exact": "Level exact",
    "same_or_more_urgent": "Level exact or higher",
    "red_called_red": "Red called red",
    "sensitivity": "Sensitivity: orange or red called either",
    "specificity": "Specificity: green or yellow called either",
    "first": "Diagnosis named first",
    "first_three": "Diagnosis among the first three",
}


def train_model(
    job: Job,
    knowledge: Knowledge,
    own: Cases | None,
    simulated: int,
    *,
    seed: int = 0,
    ecode: int = 1,
    diagnosis_model: Model | Path | None = None,
    progress: Progress = no_progress,
    **settings: Any,
) -> Model:
    """Train on a clinic's own cases, on a number of simulated ones, or on both, and extract the rules.

    Triage rules imitate the final level, which also depends on `diagnosis_model` (the bundled one if None).
    `ecode` is the labelling of the cases. ECode II holds Table 1's flags, so a network would learn those too.
    """
    cases = own
    if simulated:
        progress("Simulating patients", 0, 1)
        made = simulated_cases(knowledge, job, simulated, seed, ecode, unlisted=True)
        progress("Simulating patients", 1, 1)
        cases = made if own is None else own + made
    if cases is None:
        raise ValueError("training needs own cases or simulated ones")
    train = triage.train_triage if job == "triage" else diagnosis.train_diagnosis
    model = train(knowledge, cases, seed=seed, progress=progress, **settings)
    if job == "triage":
        model = replace(
            model, card=model.card.model_copy(update={"settings": model.card.settings | {"ecode": ecode}})
        )

    progress("Extracting rules", 0, 1)
    if own is None:  # patients whom the network has not met, so that the rules' precision is not flattered
        cases = simulated_cases(
            knowledge, job, min(simulated * _RULE_PATIENTS[job], _MOST_RULE_PATIENTS), seed + 1, ecode
        )
    cases = cases[cases.labels != OTHER]
    if job == "triage":
        assessor = Assessor(knowledge=knowledge, triage_model=model, diagnosis_model=diagnosis_model)
        rules = triage_rules(assessor, cases, seed)
    else:
        rules = diagnosis_rules(knowledge, model, cases, seed)
    progress("Extracting rules", 1, 1)
    return replace(model, files=model.files | {RULES: export(rules, "json").encode()})


def summarise(model: Model, warnings: Sequence[str] = ()) -> Report:
    """Report the held-out figures on a model's card. `eyedesk evaluate` scores it with the flags too."""
    card, figures = model.card, model.card.held_out
    rows = [(label, *_share(figures[name])) for name, label in _MEASURES.items() if name in figures]
    header = ("Measure", "Share", "95% interval", "Count")
    if figures["simulated"]:
        warnings = [*warnings, "Scores on simulated patients show nothing about real ones."]
    caption = f"The network alone, on {figures['rows']:,} held-out {'simulated ' * figures['simulated']}rows"
    return Report(
        f"A {card.job} model",
        {"Model": model.name, "Trained on": str(card.origin)},
        warnings,
        [Section("Held-out scores", [Table(caption, header, rows)])],
        DISCLAIMER,
        figures,
    )


def _share(figure: dict[str, Any] | float) -> tuple[str, str, str]:
    """A share, its interval and its count. Older cards, the bundled ones among them, hold only the share."""
    cell = percent(Estimate(**figure) if isinstance(figure, dict) else figure)
    return cell.figure, f"{cell.interval}%" if cell.interval else UNDEFINED, cell.counts or UNDEFINED

"""Builds the report of a training or an evaluation."""

from collections.abc import Mapping

from eyedesk.disclaimer import DISCLAIMER
from eyedesk.models import metrics
from eyedesk.models.metrics import RiskScores
from eyedesk.models.report import Report, Section, Table, decimal, percent, plots
from eyedesk.retreatment.fitting import Evaluation, HeldOut
from eyedesk.retreatment.history import History

FEW_RETREATMENTS = 50
UNUSUAL_RATE = 0.15
_FIGURES = {
    "auc": ("AUC", decimal),
    "sensitivity": ("Sensitivity", percent),
    "specificity": ("Specificity", percent),
    "positive_predictive_value": ("Positive predictive value", percent),
    "negative_predictive_value": ("Negative predictive value", percent),
    "kappa": ("Kappa", decimal),
    "observed_to_expected": ("Observed / expected", lambda figure: decimal(figure, 2)),
    "brier": ("Brier score", lambda figure: decimal(figure, 4)),
}
_INTERVALS = "Brackets hold 95% intervals, from resampling patients."


def report(
    history: History,
    held_out: HeldOut,
    scores: Evaluation,
    facts: Mapping[str, str],
    warnings: list[str],
) -> Report:
    """Build the report on held-out predictions, after the caller's own `facts` and `warnings`."""
    origin, cases = history.origin, int(history.retreated.sum())
    patients = len(set(history.patients.tolist()))
    kind = "simulated eyes" if not origin.own_rows else "eyes"
    data = (
        f"{history.source.name}: {len(history):,} {kind} of {patients:,} patients; "
        f"{cases:,} retreated ({percent(cases / len(history))})"
    )
    sections = [_overall(history, held_out, scores), _members(scores)]
    figures = {
        "data": {
            "eyes": len(history),
            "patients": patients,
            "retreated": cases,
            "simulated": origin.simulated_rows,
        },
        **{name.lower(): fact for name, fact in facts.items()},
        **vars(scores),
    }
    return Report(
        "Retreatment after laser surgery",
        {"Data": data, **facts},
        [*warnings, *history.left_out, *_data_warnings(history)],
        sections,
        f"{_INTERVALS} {DISCLAIMER}",
        figures,
    )


def _data_warnings(history: History) -> list[str]:
    cases, rate = int(history.retreated.sum()), history.retreated.mean()
    warnings = {
        "The data is simulated, in whole or in part. These scores say nothing about patients.": (
            history.origin.simulated_rows
        ),
        f"With only {cases} retreatments, the figures and the risks are uncertain.": cases < FEW_RETREATMENTS,
        f"{rate:.0%} of these eyes were retreated, against about 3% in most series. Risks follow the table's "
        "rate, so they are too high if eyes that did well were left out.": rate > UNUSUAL_RATE,
    }
    return [warning for warning, applies in warnings.items() if applies]


def _cells(scores: RiskScores) -> list[str]:
    return [write(getattr(scores, name)) for name, (_, write) in _FIGURES.items()]


def _overall(history: History, held_out: HeldOut, scores: Evaluation) -> Section:
    names = ("LVQ vote", "Logistic regression")
    titles = [title for title, _ in _FIGURES.values()]
    rows = list(zip(titles, _cells(scores.vote), _cells(scores.logistic_regression), strict=True))
    predictions = dict(zip(names, (held_out.vote, held_out.logistic), strict=True))
    curves = {name: metrics.roc_curve(history.retreated, each.risks[0]) for name, each in predictions.items()}
    areas = dict(zip(names, (scores.vote.auc, scores.logistic_regression.auc), strict=True))
    which = ", in the first repeat" if len(held_out.vote.risks) > 1 else ""
    return Section(
        "On held-out patients",
        [
            Table("The vote beside logistic regression", ("Figure", *names), rows),
            f"The vote's AUC less that of logistic regression is {decimal(scores.auc_difference)}. To count "
            f"as better than chance with this many patients, the AUC must pass {scores.auc_needed:.3f}. "
            "An eye is flagged when its risk is above the rate in training or, with the paper's preset, "
            "when at least half the networks vote for retreatment.",
            plots.roc_plot(f"ROC curves{which}", curves, areas),
            *(
                plots.calibration_plot(f"{name}: calibration{which}", calibration)
                for name, calibration in zip(names, scores.calibration.values(), strict=True)
            ),
        ],
    )


def _members(scores: Evaluation) -> Section:
    titles, cells = [title for title, _ in _FIGURES.values()], list(map(_cells, scores.members))
    tables = [
        Table(caption, ("Member", *titles[part]), [(str(n), *own[part]) for n, own in enumerate(cells, 1)])
        for caption, part in (
            ("Ranking and verdicts", slice(4)),
            ("Agreement and calibration", slice(4, None)),
        )
    ]
    note = (
        "Each network alone, calibrated on the patients outside its own subset. In cross-validation a row "
        "pools the networks of that number from the folds of the first repeat."
    )
    return Section("The members", [note, *tables], len(cells) <= 8)

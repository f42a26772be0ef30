"""The report of `eyedesk paper iol`: the thesis's comparison, added to the report on the learned model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy import stats

from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.learning.eyes import MEASURES, Eyes, Floats, Mask, length_groups
from eyedesk.iol.learning.fitting import TrainingSet
from eyedesk.iol.learning.report import BAND_HEADINGS, LENGTHS, methods_plot, scores_table, short_p
from eyedesk.iol.learning.served import ideal_power
from eyedesk.iol.learning.verification import BANDS, CLINICAL, RefractionScores, Verification
from eyedesk.models.job import Progress
from eyedesk.models.metrics import within
from eyedesk.models.report import Picture, Report, Section, Table, decimal
from eyedesk.models.report.parts import Block
from eyedesk.models.report.plots import COLOURS, histogram_plot, plot
from eyedesk.papers.iol_models import OTHERS, ThesisModel
from eyedesk.papers.significance import cochran_q, mcnemar, wilcoxon

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNIFICANT = 0.05
_NORMALITY_ROWS = (20, 5000)  # outside these, SciPy's p-values are not accurate


@dataclass(frozen=True)
class PairedTests:
    """Holds the p-values between two methods: Wilcoxon's for absolute errors, and McNemar's for each band."""

    absolute_p: float | None
    within_p: dict[float, float | None]

    @classmethod
    def of(cls, errors: Floats, others: Floats) -> Self:
        """Test two methods' errors on the same eyes against each other."""
        shares = {band: mcnemar(within(errors, band), within(others, band)) for band in BANDS}
        return cls(wilcoxon(abs(errors), abs(others)), shares)


def cochran_q_by_band(errors: Mapping[str, Floats]) -> dict[float, float | None]:
    """Test by Cochran's Q whether the models differ in their shares within each band."""
    return {band: cochran_q([within(each, band) for each in errors.values()]) for band in BANDS}


def best_model(errors: Mapping[str, Floats]) -> str | None:
    """Choose by the thesis's rule, or return None if there are no eyes.

    That is the most eyes within 0.25 D, among the models that none beats significantly in a wider band.
    """

    def beaten(name: str, band: float) -> bool:
        own = within(errors[name], band)
        better = (hits for each in errors.values() if (hits := within(each, band)).sum() > own.sum())
        return any((p := mcnemar(own, hits)) is not None and p < SIGNIFICANT for hits in better)

    def standing(name: str) -> tuple[int, float]:
        return int(within(errors[name], BANDS[0]).sum()), -float(abs(errors[name]).mean())

    unbeaten = (name for name in errors if len(errors[name]) and not any(beaten(name, b) for b in BANDS[1:]))
    return max(unbeaten, key=standing, default=None)


@dataclass(frozen=True)
class GroupScores:
    """Holds every method's scores and tests in one group of eyes.

    `contrasts` are keyed by the method compared with, and then by method.
    """

    eyes: int
    scores: dict[str, RefractionScores]
    contrasts: dict[str, dict[str, PairedTests]]
    cochran_q_p: dict[float, float | None]
    best: str | None


def with_thesis_models(
    report: Report,
    training: TrainingSet,
    verification: Verification,
    models: Mapping[str, ThesisModel],
    progress: Progress,
) -> Report:
    """Add the scores, tests and settings of the thesis's models to the report on the learned one."""
    formula, eyes = FORMULAS[training.best_formula].label, verification.eyes
    errors = verification.errors | {name: model.errors for name, model in models.items()}

    def compare(among: Mask) -> GroupScores:
        some = {name: each[among] for name, each in errors.items()}
        contrasts = {
            other: {name: PairedTests.of(each, some[other]) for name, each in some.items() if name != other}
            for other in (CLINICAL, formula)
        }
        scores = {name: RefractionScores.of(each, eyes["patient"][among]) for name, each in some.items()}
        own = {name: some[name] for name in models}
        return GroupScores(int(among.sum()), scores, contrasts, cochran_q_by_band(own), best_model(own))

    groups = dict[str, GroupScores]()
    for group, among in length_groups(eyes).items():
        groups[group] = compare(among)
        progress("Comparing the models", len(groups), len(LENGTHS))
    sections = [
        *report.sections,
        _choice(groups, formula, training.thesis_inputs),
        *(_group(name, comparison, formula) for name, comparison in groups.items()),
        _settings_section(models),
        _population_section(training, eyes),
    ]
    fitted = {name: {**model.settings, **_lists(model.performance)} for name, model in models.items()}
    figures = {**report.figures, "groups": groups, "models": fitted}
    return replace(report, title="Lens power: models compared", sections=sections, figures=figures)


def _lists(arrays: Mapping[str, Floats]) -> dict[str, list[float]]:
    return {name: values.tolist() for name, values in arrays.items()}


def _choice(groups: Mapping[str, GroupScores], formula: str, inputs: tuple[str, ...]) -> Section:
    whole = groups["all"]

    def half(name: str) -> str:
        return f"{whole.scores[name].within[0.5].value:.1%}"

    chosen = (
        f"chooses {whole.best}, with {half(whole.best)} of eyes within 0.5 D"
        if whole.best
        else "chooses no model"
    )
    rows = [
        [LENGTHS[name], group.best or "none", *map(short_p, group.cochran_q_p.values())]
        for name, group in groups.items()
    ]
    blocks: list[Block] = [
        f"These models predict the ideal power from {', '.join(inputs)}, and are scored by the refraction "
        "that it would have left. The learned model is the one above, which training would make.",
        f"The thesis's rule {chosen}. The clinical result is {half(CLINICAL)}, and {formula}, the best "
        f"formula on the training eyes, reaches {half(formula)} once its constants are optimised.",
        "That rule picks the most eyes within 0.25 D, among the models that none beats significantly in a "
        "wider band. It picks on the eyes that it scores, which flatters its choice, so it has no part in "
        "the verdict above. Like the thesis's, the p-values treat eyes as independent, and are not corrected "
        "for their number.",
        scores_table(
            f"All {whole.eyes:,} held-out eyes: errors in D, and shares within each band", whole.scores
        ),
        methods_plot("Every method, on all held-out eyes", whole.scores, formula),
        Table(
            "The rule's choice, and Cochran's Q across the thesis's models (p)",
            ["Eyes", "Choice", *BAND_HEADINGS],
            rows,
        ),
    ]
    return Section("The thesis's models", blocks)


def _group(name: str, comparison: GroupScores, formula: str) -> Section:
    title = LENGTHS[name]
    if not comparison.eyes:
        return Section(title, ["No held-out eye is in this group."], in_summary=False)
    blocks: list[Block] = []
    if name != "all":
        blocks += [
            scores_table(
                f"{title} ({comparison.eyes:,}): errors in D, and shares within each band", comparison.scores
            ),
            methods_plot(f"{title}: every method", comparison.scores, formula),
        ]

    def cells(method: str, other: str) -> list[str]:
        if method == other:
            return [""] * (1 + len(BAND_HEADINGS))
        contrast = comparison.contrasts[other][method]
        return [short_p(p) for p in (contrast.absolute_p, *contrast.within_p.values())]

    caption = (
        f"{title}: p-values against the clinical result (CR) and optimised {formula}, in either direction. "
        "Wilcoxon for the absolute errors, and McNemar with Yates' correction for each band."
    )
    header = [f"{other} {measure}" for other in ("CR", formula) for measure in ("MAE", *BAND_HEADINGS)]
    rows = [[method, *cells(method, CLINICAL), *cells(method, formula)] for method in comparison.scores]
    return Section(title, [*blocks, Table(caption, ["Method", *header], rows[1:])], in_summary=False)


def _settings_section(models: Mapping[str, ThesisModel]) -> Section:
    def spread(values: Floats, scale: int, places: int) -> str:
        low, middle, high = np.quantile(scale * values, [0, 0.5, 1])
        return f"{middle:.{places}f} ({low:.{places}f}-{high:.{places}f})"

    def told(settings: Mapping[str, Any]) -> str:
        return "; ".join(
            f"{name} {f'{v:.3g}' if isinstance(v, float) else v}" for name, v in settings.items()
        )

    blocks: list[Block] = []
    networks = {name: model for name, model in models.items() if name not in OTHERS}
    if networks:
        rows = [
            [
                name,
                "-".join(map(str, model.settings["neurons"])),
                f"{len(model.topology_scores):,}",
                *(
                    spread(model.performance[subset], 1000, 2)
                    for subset in ("training", "validation", "test")
                ),
                spread(model.performance["epoch"], 1, 0),
            ]
            for name, model in networks.items()
        ]
        caption = (
            "Feed-forward (FF) and cascade-forward (CS) networks, by hidden layers and activation: the "
            "median and range over ten. MSE is of the scaled ideal power, in thousandths."
        )
        header = [
            "Model",
            "Neurons",
            "Topologies",
            "Training MSE",
            "Validation MSE",
            "Test MSE",
            "Best epoch",
        ]
        blocks.append(Table(caption, header, rows))
    if shallow := {name: model.topology_scores for name, model in networks.items() if name[2] == "1"}:
        blocks.append(_topology_plot("The search among networks of one hidden layer", shallow))
    if rows := [
        [f"{name}, {OTHERS[name]}", told(models[name].settings)] for name in models if name in OTHERS
    ]:
        blocks.append(Table("The other models", ["Model", "Settings"], rows, words=True))
    return Section("The models' settings", blocks, in_summary=False)


def _population_section(training: TrainingSet, held_out: Eyes) -> Section:
    def measures(eyes: Eyes) -> Iterator[tuple[str, Floats]]:
        for name in training.thesis_inputs:
            yield f"{MEASURES[name].label}, {MEASURES[name].unit}", eyes[name]
        yield "Ideal power, D", ideal_power(eyes, training.constants["srkt"])

    def row(label: str, values: Floats) -> list[str]:
        testable = _NORMALITY_ROWS[0] <= len(values) <= _NORMALITY_ROWS[1] and np.ptp(values) > 0
        tests = [
            short_p(test(values).pvalue if testable else None) for test in (stats.shapiro, stats.normaltest)
        ]
        figures = (values.mean(), np.median(values), values.std(ddof=1), values.min(), values.max())
        return [label, *(decimal(float(figure), 2) for figure in figures), *tests]

    sets = {"Training": dict(measures(training.eyes)), "Held out": dict(measures(held_out))}
    header = ["Measure", "Mean", "Median", "SD", "Min", "Max", "Shapiro-Wilk p", "D'Agostino-Pearson p"]
    blocks: list[Block] = [
        Table(name, header, [row(*pair) for pair in own.items()]) for name, own in sets.items()
    ]
    for label in sets["Training"]:
        series = {name: own[label] for name, own in sets.items()}
        blocks.append(histogram_plot(label.partition(",")[0], series, label, 15))
    return Section("The training and held-out eyes", blocks, in_summary=False)


def _topology_plot(caption: str, scores: Mapping[str, Mapping[tuple[int, ...], float]]) -> Picture:
    """Plot each topology's score, for the networks of one hidden layer."""

    def paint(figure: "Figure") -> None:
        axes = figure.subplots()
        for place, (name, each) in enumerate(scores.items()):
            style: dict[str, Any] = {
                "color": COLOURS[place % 4],
                "marker": "osD^"[place % 4],
                "linestyle": ("-", ":")[place // 4],
            }
            axes.plot([sizes[0] for sizes in each], list(each.values()), label=name, markersize=4, **style)
        axes.set(xlabel="Neurons", ylabel="Median + SD of test MSE")
        lowest = [min(each.values()) for each in scores.values()]
        axes.set_ylim(0.95 * min(lowest), 1.2 * max(lowest))  # one bad topology would flatten the rest
        axes.locator_params(axis="x", integer=True)
        axes.grid()
        figure.legend(loc="outside right upper")

    told = (f"{name} at {min(each, key=each.__getitem__)[0]} neurons" for name, each in scores.items())
    return plot(caption, f"The lowest score of each network: {'; '.join(told)}.", paint, (11, 3.8))

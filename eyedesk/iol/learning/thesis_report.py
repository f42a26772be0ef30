"""The thesis's comparison of its models, added to the report on the learned one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from eyedesk.iol.formulas import FORMULAS
from eyedesk.iol.learning.eyes import Floats, Mask, length_groups
from eyedesk.iol.learning.plots import methods_plot
from eyedesk.iol.learning.preparation import Training
from eyedesk.iol.learning.report import BAND_HEADINGS, LENGTHS, scores_table, short_p
from eyedesk.iol.learning.scores import Contrast, Scores, best_model, differ_at_all
from eyedesk.iol.learning.thesis_appendix import population_section, settings_section
from eyedesk.iol.learning.thesis_models import ThesisModel
from eyedesk.iol.learning.verification import CLINICAL, Verification
from eyedesk.models.report import Report, Section, Table
from eyedesk.models.report.parts import Block
from eyedesk.models.training import Progress


@dataclass(frozen=True)
class Comparison:
    """For one group of eyes. `contrasts` are by the method compared with, and then by method."""

    eyes: int
    scores: dict[str, Scores]
    contrasts: dict[str, dict[str, Contrast]]
    cochran_q_p: dict[float, float | None]
    best: str | None


def with_thesis_models(
    report: Report,
    training: Training,
    verification: Verification,
    models: Mapping[str, ThesisModel],
    progress: Progress,
) -> Report:
    formula, eyes = FORMULAS[training.best_formula].label, verification.eyes
    errors = verification.errors | {name: model.errors for name, model in models.items()}

    def compare(among: Mask) -> Comparison:
        some = {name: each[among] for name, each in errors.items()}
        contrasts = {
            other: {name: Contrast.of(each, some[other]) for name, each in some.items() if name != other}
            for other in (CLINICAL, formula)
        }
        scores = {name: Scores.of(each, eyes["patient"][among]) for name, each in some.items()}
        own = {name: some[name] for name in models}
        return Comparison(int(among.sum()), scores, contrasts, differ_at_all(own), best_model(own))

    groups = dict[str, Comparison]()
    for group, among in length_groups(eyes).items():
        groups[group] = compare(among)
        progress("Comparing the models", len(groups), len(LENGTHS))
    sections = [
        *report.sections,
        _choice(groups, formula, training.thesis_inputs),
        *(_group(name, comparison, formula) for name, comparison in groups.items()),
        settings_section(models),
        population_section(training, eyes),
    ]
    fitted = {name: {**model.settings, **_lists(model.performance)} for name, model in models.items()}
    figures = {**report.figures, "groups": groups, "models": fitted}
    return replace(report, title="Lens power: models compared", sections=sections, figures=figures)


def _lists(arrays: Mapping[str, Floats]) -> dict[str, list[float]]:
    return {name: values.tolist() for name, values in arrays.items()}


def _choice(groups: Mapping[str, Comparison], formula: str, inputs: tuple[str, ...]) -> Section:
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


def _group(name: str, comparison: Comparison, formula: str) -> Section:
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

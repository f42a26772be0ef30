"""`eyedesk iol train` and `eyedesk iol evaluate`."""

from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from eyedesk.cli.options import FILE, FOLDER, progress_bars, seed_option
from eyedesk.cli.reporting import reports, trains

if TYPE_CHECKING:
    from eyedesk.models.report import Report
    from eyedesk.models.training import Trained


def _show_words(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(files("eyedesk.iol.learning").joinpath("excluding_words.csv").read_bytes(), nl=False)
        context.exit()


_lens_option = click.option("--lens", help="The lens model, if FILE has several or does not name it.")
_words_option = click.option("--words", type=FILE, help="Your own table of words that exclude an eye.")


@click.command()
@click.argument("file", type=FILE)
@_lens_option
@_words_option
@click.option(
    "--show-words",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_words,
    help="Print the usual excluding words, to be edited for --words.",
)
@trains("iol")
def train(file: Path, **options: Any) -> "Trained":
    """Learn a model for one lens from outcomes, and test it against the optimised formulas.

    FILE has a row for each eye: patient, lens, al, k (or k1 and k2), implanted and postop_refraction,
    and if possible acd, age, preop_refraction and lt.
    """
    from eyedesk.iol import training

    return training.train(file, **options)


@click.command()
@click.argument("file", type=FILE)
@click.option("--model", type=FOLDER, help="Score this saved model on FILE, and train nothing.")
@_lens_option
@_words_option
@click.option("--only", default="", metavar="NAMES", help="Some of the 22 models, as in CS2_radbas,SVM.")
@click.option(
    "--neurons",
    default="",
    metavar="SIZES",
    help="Sizes to try in each layer, as in 2,5,10-20, or the thesis's 1-100.  [default: a small grid]",
)
@click.option(
    "--trials", type=click.IntRange(1, 1000), default=30, show_default=True, help="Of each Bayesian search."
)
@seed_option
@reports
def evaluate(
    file: Path, model: Path | None, words: Path | None, only: str, neurons: str, trials: int, **options: Any
) -> "Report":
    """Compare the thesis's 22 models with the optimised formulas, on outcomes as for `train`."""
    from eyedesk.iol.learning.search import Search

    search, context = Search.read(only, neurons, trials), click.get_current_context()
    for name in ("lens", "only", "neurons", "trials", "seed") if model else ():
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name} is for training, and --model trains nothing.")

    from eyedesk.iol.learning.evaluation import compare_models, score_model
    from eyedesk.models.folder import load_model

    if model:
        return score_model(file, load_model(model, "iol"), words=words)
    with progress_bars() as progress:
        return compare_models(file, search, progress=progress, words=words, **options)


COMMANDS = (train, evaluate)

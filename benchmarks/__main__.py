"""Runs the speed benchmarks, each beside its peer, at a usual size and at ten times that."""

from importlib import import_module
from pathlib import Path

import click

from benchmarks.harness import Measurement

NAMES = ("triage", "triage_training", "rules", "retreatment", "iol", "iol_learning", "acuity")


def _time(seconds: float) -> str:
    value, unit = next(((seconds / size, unit) for size, unit in ((1, "s"), (1e-3, "ms")) if seconds >= size),
                       (seconds * 1e6, "µs"))  # fmt: skip
    return f"{value:.{0 if value >= 10 else 1}f} {unit}"


def _row(each: Measurement) -> str:
    aims = [*([f"{each.aim:g}"] if each.ratio else []), *([f"under {each.limit:g} s"] if each.limit else [])]
    peer = f"{_time(each.peer_seconds)}: {each.peer}" if each.peer_seconds else ""
    ratio = f"{each.ratio:.{0 if each.ratio >= 20 else 1}f}" if each.ratio else ""
    aim = ", ".join([*aims, *([] if each.met else ["**missed**"])])
    return f"| {' | '.join([each.work, each.interface, each.size, _time(each.seconds), peer, ratio, aim])} |"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--scale", "scales", type=click.IntRange(1), multiple=True, default=(1, 10), show_default=True)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Holds the real data sets that docs/speed.md names. Without it, all data is simulated.",
)
def main(names: tuple[str, ...], scales: tuple[int, ...], data: Path | None) -> None:
    for name in names or NAMES:
        click.echo(
            f"\n{name}\n\n| Work | Through | Size | eyedesk | Peer | Times as fast | Aim |\n{'|---' * 7}|"
        )
        for scale in scales:
            for each in import_module(f"benchmarks.{name}").measurements(scale, data):
                click.echo(_row(each))


if __name__ == "__main__":
    main()

"""The `eyedesk` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from eyedesk import extras
from eyedesk.cli import (
    acuity,
    batch,
    clinic,
    evaluate,
    iol,
    knowledge,
    learning,
    mapping,
    paper,
    retreatment,
    rules,
    serve,
    train,
)
from eyedesk.cli.options import signs_of_life
from eyedesk.errors import InputError
from eyedesk.tabular.csv_files import encoded_as


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except ModuleNotFoundError as error:
            if (extra := next((e for e, own in extras.MODULES.items() if error.name in own), None)) is None:
                raise
            raise click.ClickException(extras.advice(extra)) from None


@contextmanager
def _tidying_up_when_terminated() -> Iterator[None]:
    """Treat SIGTERM like Ctrl+C, so that a half-written file of patients' results is removed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _write_utf_8_when_redirected() -> None:
    """Windows gives a redirected stream its ANSI code page, which lacks signs that reports use, such as ≤."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _collect_garbage_rarely() -> None:
    """Imports and rows leave few cycles, and looking for them takes a quarter of a short command's time."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


@click.group(cls=_Commands)
@click.version_option(package_name="eyedesk")
@click.option(
    "--encoding",
    envvar="EYEDESK_ENCODING",
    show_envvar=True,
    metavar="NAME",
    help="The encoding of the CSV files to read, such as cp1250, if not Unicode or Western European.",
)
@click.pass_context
def main(context: click.Context, encoding: str | None) -> None:
    """Decision support for eye care. Not clinically validated, and not a certified medical device."""
    _write_utf_8_when_redirected()
    if context.invoked_subcommand not in ("serve", "demo"):  # the server has handlers of its own
        context.with_resource(_tidying_up_when_terminated())
    if context.invoked_subcommand not in ("serve", "demo", "erase"):  # these wait, for requests or an answer
        context.with_resource(signs_of_life())
    if encoding:
        context.with_resource(encoded_as(encoding))
    if context.invoked_subcommand in ("triage", "diagnose", "iol", "retreatment", "rules"):
        _collect_garbage_rarely()
    os.environ.setdefault("POLARS_MAX_THREADS", "1")  # a block of rows is too small to share out
    if context.invoked_subcommand in ("triage", "diagnose", "serve"):
        # Their matrices are small, and idle BLAS threads spin on a core that the work needs.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


main.add_command(batch.triage)
main.add_command(batch.diagnose)
main.add_command(mapping.mapping)
main.add_command(train.train)
main.add_command(evaluate.evaluate)
main.add_command(paper.paper)
main.add_command(knowledge.knowledge)
main.add_command(rules.rules)
main.add_command(retreatment.retreatment)
main.add_command(iol.iol)
main.add_command(acuity.acuity)
main.add_command(serve.serve)
main.add_command(serve.demo)
for command in (*clinic.COMMANDS, *learning.COMMANDS):
    main.add_command(command)
# Every job answers to `eyedesk train JOB` and `eyedesk evaluate JOB`.
for tool in (retreatment.retreatment, iol.iol, acuity.acuity):
    for verb in (train.train, evaluate.evaluate):
        verb.add_command(tool.commands[str(verb.name)], tool.name)

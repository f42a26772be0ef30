"""`eyedesk serve`."""

import os
from typing import TYPE_CHECKING

import click

from eyedesk.cli.options import with_assessor

if TYPE_CHECKING:
    from eyedesk.assessment import Assessor


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The default can be reached only from this machine.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    help="Processes; one for each core.",
)
@click.option(
    "--trusted-proxy",
    metavar="ADDRESS",
    envvar="EYEDESK_TRUSTED_PROXY",
    show_envvar=True,
    help="The IP address of the TLS proxy in front, whose forwarding headers are believed.",
)
@with_assessor
def serve(assessor: "Assessor", port: int, host: str, workers: int, trusted_proxy: str | None) -> None:
    """Serve the pages and the API."""
    from eyedesk.web import create_app
    from eyedesk.web.accounts.views import greeting
    from eyedesk.web.security import trust_proxy
    from eyedesk.web.server import address_of, bind
    from eyedesk.web.workers import serve as serve_on

    if workers > 1 and os.name == "nt":
        raise click.UsageError("several workers need Linux or macOS")
    app = create_app(assessor)
    if trusted_proxy:
        trust_proxy(app, trusted_proxy)
    listener = bind(host, port)
    click.echo(f"eyedesk is running at {address_of(listener)} (press Ctrl+C to stop)")
    click.echo(greeting(app.config["CLINIC"], address_of(listener)))
    serve_on(app, listener, workers)

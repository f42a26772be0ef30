"""`eyedesk iol`."""

import click


@click.group()
def iol() -> None:
    pass

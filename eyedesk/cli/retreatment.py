"""`eyedesk retreatment`."""

import click


@click.group()
def retreatment() -> None:
    pass

"""`eyedesk acuity`."""

import click


@click.group()
def acuity() -> None:
    pass

"""Tables of outcomes for the tests."""

import numpy as np
from click.testing import CliRunner

from eyedesk.cli import main
from eyedesk.tabular.writing import write_table


def write(path, columns):
    with write_table(path, list(columns)) as add:
        add(zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True))
    return path


def iol(*arguments):
    return CliRunner().invoke(main, ["iol", *map(str, arguments)], catch_exceptions=False)

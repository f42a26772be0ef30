"""Runs a rule set on a user's table, a block of rows at a time."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from eyedesk.errors import InputError
from eyedesk.rules.records import cells
from eyedesk.rules.ruleset import ADD_A_DEFAULT, RuleSet
from eyedesk.rules.schema import Matrix, Schema, Variable
from eyedesk.rules.wording import literal
from eyedesk.tables import (
    Block,
    Table,
    is_missing,
    meanings,
    open_table,
    parse_number,
    plain_word,
    simplify,
    write_table,
)
from eyedesk.tally import Tally


@dataclass
class Summary:
    """`absent` are tested variables with no column. `unanswered` counts decided rows that hold no answer."""

    absent: list[str] = field(default_factory=list)
    unanswered: int = 0


def run_table(rule_set: RuleSet, source: Path, output: Path, tally: Tally) -> Summary:
    """Write each row's outcome and rule. A row that cannot be read gets its problem, and no outcome."""
    if rule_set.default is None:
        raise InputError(f"some rows might be left undecided; {ADD_A_DEFAULT}")
    tested = list(dict.fromkeys(axis.variable for axis in rule_set.space.axes))
    results = [
        [literal(rule.then), number, str(rule.when), ""] for number, rule in enumerate(rule_set.rules, 1)
    ]
    with open_table(source, expected=["id", *rule_set.schema.variables]) as table:
        readers = _column_readers(table, tested)
        summary = Summary(absent=[variable.name for variable in tested if variable.name not in readers])
        id_column = table.find("id")
        with write_table(
            output, ["row" if id_column is None else "id", "outcome", "rule", "if", "problem"]
        ) as write:
            for block in table.blocks():
                matrix, problems = _read(block, readers, rule_set.schema)
                ids = block.numbers if id_column is None else [row[id_column].strip() for row in block.rows]
                write(
                    [ids[at], *(["", "", "", problems[at]] if at in problems else results[fired])]
                    for at, fired in enumerate(rule_set.fired(matrix))
                )
                blank = np.flatnonzero(np.isnan(matrix).all(axis=1))
                summary.unanswered += len(set(blank) - set(problems))
                tally.add(len(ids), [f"row {block.numbers[at]}: {problems[at]}" for at in sorted(problems)])
    return summary


class _ColumnReader:
    def __init__(self, variable: Variable, position: int) -> None:
        self.variable, self.position = variable, position
        # A value whose loose spelling is also another's must be written exactly.
        spellings = [plain_word(value) for value in variable.values]
        self._values = {
            s: v for s, v in zip(spellings, variable.values, strict=True) if spellings.count(s) == 1
        }
        self.read = lru_cache(maxsize=256)(self._read)

    def _read(self, cell: str) -> list[float]:
        text = cell.strip()
        # A declared value wins over the words for missing: "unknown" may be a real answer.
        if is_missing(text) and self._value(text) not in self.variable.values:
            return [math.nan] * self.variable.width
        if self.variable.kind == "choice":
            return cells(self.variable, self._value(cell))
        if self.variable.kind == "set":
            members = [self._value(part) for part in text.split("|") if part.strip()]
            empty = simplify(text) == "none" and members[0] not in self.variable.values
            return cells(self.variable, [] if empty else members)
        try:
            return cells(self.variable, parse_number(text))
        except InputError as error:
            raise InputError(f"{self.variable.name}: {error}") from None

    def _value(self, text: str) -> str:
        """The declared value that the text spells, or else the text, for `cells` to refuse."""
        for exact in (text, text.strip()):
            if exact in self.variable.values:
                return exact
        return next((self._values[word] for word in meanings(text) if word in self._values), text.strip())


def _column_readers(table: Table, variables: list[Variable]) -> dict[str, _ColumnReader]:
    positions = {variable: table.find(variable.name) for variable in variables}
    readers = {
        v.name: _ColumnReader(v, position) for v, position in positions.items() if position is not None
    }
    if variables and not readers:
        names = ", ".join(variable.name for variable in variables[:5])
        raise InputError(f"{table.path}: has none of the columns that the rules test, such as {names}")
    if len({reader.position for reader in readers.values()}) < len(readers):
        raise InputError(
            f"{table.path}: one column fits two variables whose names differ only in case or spacing"
        )
    return readers


def _read(block: Block, readers: dict[str, _ColumnReader], schema: Schema) -> tuple[Matrix, dict[int, str]]:
    """The block as a matrix, and the first problem in each row that has one."""
    matrix, problems = schema.unknown(len(block.rows)), dict(block.problems)
    for name, reader in readers.items():
        column = []
        for at, row in enumerate(block.rows):
            try:
                column.append(reader.read(row[reader.position]))
            except InputError as error:
                problems.setdefault(at, str(error))
                column.append(cells(reader.variable, None))
        matrix[:, schema.columns[name]] = np.array(column)
    return matrix, problems

"""Reads a table's columns into arrays, and says which cells cannot be used."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eyedesk.errors import InputError
from eyedesk.tabular.cells import parse_number
from eyedesk.tabular.fields import SIMULATED, Field
from eyedesk.tabular.table import NO_ROWS, Block, Table
from eyedesk.tabular.writing import write_table

if TYPE_CHECKING:
    import polars

_MOST_REMEMBERED = 200_000  # characters, in each column
# An id with a digit and no space, which can be neither a word for unknown nor a formula.
_PLAIN_ID = "^[A-Za-z_./-]{0,40}[0-9][A-Za-z0-9_./-]{0,40}$"
_SUMMARY = r"(?i)^ {0,9}((grand |sub-? ?)?totals?|sum|mean|average|median|std|count):? {0,9}$"


class CellReader(dict[str, int]):
    """Reads the cells of one column, parsing each distinct text once however many rows have it.

    As a mapping, it numbers the texts. A cell that `read` refuses gets the value `unknown`.
    """

    def __init__(self, read: Callable[[str], Any], unknown: Any, dtype: type = float) -> None:
        self._read, self._unknown, self._dtype = read, unknown, dtype
        self._forget()

    def _forget(self) -> None:
        self.clear()
        self._parsed: list[Any] = []
        self._values: NDArray[Any] = np.empty(0)
        self._problems: dict[int, str] = {}
        self._characters = 0

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self._parsed)
        self._characters += len(text) + 10
        try:
            self._parsed.append(self._read(text))
        except InputError as error:
            self._parsed.append(self._unknown)
            self._problems[number] = (
                f"'{text[:40]}' is a formula with no stored result; save the file from a spreadsheet"
                if text.startswith("=")
                else str(error)
            )
        return number

    def __call__(self, cells: "polars.Series") -> tuple[NDArray[Any], dict[int, str]]:
        """Give the cells' values, and by position the problem of each cell that is refused."""
        words, codes = _coded(cells)
        return self.take(self.numbered(words).take(codes))

    def numbered(self, cells: Sequence[str]) -> NDArray[np.intp]:
        return np.fromiter(map(self.__getitem__, cells), np.intp, len(cells))

    def take(self, numbers: NDArray[np.intp]) -> tuple[NDArray[Any], dict[int, str]]:
        """Give the values and problems of cells that have just been `numbered`."""
        if new := self._parsed[len(self._values) :]:
            values: NDArray[Any] = np.array(new, self._dtype)
            self._values = np.concatenate([self._values, values]) if len(self._values) else values
        refused = np.flatnonzero(np.isin(numbers, list(self._problems))).tolist() if self._problems else ()
        found = self._values.take(numbers, axis=0), {at: self._problems[numbers[at]] for at in refused}
        if self._characters > _MOST_REMEMBERED:
            self._forget()
        return found


def read_cells(
    table: Table, block: Block, readers: Mapping[int, CellReader]
) -> tuple[dict[int, NDArray[Any]], dict[int, str]]:
    """Read some of a block's columns, by place. Give their values, and each bad row's problems."""
    words, coded = _coded(block.cells)
    places = sorted(readers)
    columns = coded.reshape(len(block), -1).T[places]
    in_order, numbers = np.sort(columns), np.empty(len(words), np.intp)
    is_first = np.ones(columns.shape, bool)
    is_first[:, 1:] = in_order[:, 1:] != in_order[:, :-1]

    values, refused = {}, {}
    for at, (place, column) in enumerate(zip(places, columns, strict=True)):
        codes = in_order[at][is_first[at]]
        numbers[codes] = readers[place].numbered([words[code] for code in codes.tolist()])
        values[place], refused[place] = readers[place].take(numbers.take(column))
    return values, _problems(table, block, refused, 0 not in readers)


def _coded(cells: "polars.Series") -> tuple[list[str], NDArray[np.uint32]]:
    """Give the distinct texts, and each cell's place among them, so that Python need not see every cell."""
    import polars

    texts = polars.Categories.random()
    coded = cells.cast(polars.Categorical(texts))
    return texts.to_series().to_list(), coded.to_physical().to_numpy()


def _problems(
    table: Table, block: Block, refused: Mapping[int, Mapping[int, str]], is_labelled: bool
) -> dict[int, str]:
    """Turn each column's refused cells into each row's problems.

    `is_labelled` if the first column holds no choice, so that `Total` there cannot be a patient's answer.
    """
    found: dict[int, list[str]] = {}
    for place, cells in refused.items():
        for at, problem in cells.items():
            found.setdefault(at, []).append(f"column '{table.columns[place]}': {problem}")
    for at in found:
        table.refuse_if_header(block.numbers[at], block.row(at))
    for at in block.series(0).str.contains(_SUMMARY).arg_true() if is_labelled else ():
        found[at] = [f"'{block.row(at)[0].strip()}' looks like a summary of other rows; delete the row"]
    return dict(sorted(({at: "; ".join(each) for at, each in found.items()} | block.problems).items()))


@dataclass
class Columns:
    """Some rows. What is empty or bad is NaN among numbers, and '' among choices and text.

    `numbers` are the rows' numbers in the file, and `problems` says, by position, what is wrong with one.
    """

    numbers: list[int]
    values: dict[str, NDArray[Any]]
    problems: dict[int, str]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.values[name]


def find_column(table: Table, wanted: Field) -> int | None:
    """Find a field's column.

    Text may have a second column, as when `patient` lies beside `Patient ID`, and then its own name wins.
    """
    if not wanted.range and not wanted.choices and (place := table.find(wanted.name)) is not None:
        return place
    return table.find(wanted.heading)


def read_columns(table: Table, fields: Sequence[Field], size: int = 16_384) -> Iterator[Columns]:
    """Read the table in blocks. A required field that has no column stops the reading."""
    places = {each: find_column(table, each) for each in fields}
    if absent := [each.name for each, place in places.items() if each.required and place is None]:
        raise InputError(f"{table.path}: no column for {', '.join(absent)}")
    given: dict[int, Field] = {}
    for each, place in places.items():
        if place is not None and given.setdefault(place, each) is not each:
            raise InputError(
                f"{table.path}: the column '{table.columns[place]}' could be {given[place].name} or "
                f"{each.name}; head it with one of them"
            )
    readers = {place: _reader(each) for place, each in given.items()}
    for block in table.blocks(size):
        found, refused = {}, {}
        for place, each in sorted(given.items()):
            found[place], refused[place] = _read_column(each, readers[place], block.series(place))
        problems = _problems(table, block, refused, 0 not in given or not given[0].choices)
        values = {
            each.name: _blank(each, len(block)) if place is None else found[place]
            for each, place in places.items()
        }
        yield Columns(block.numbers, values, problems)


def read_whole(table: Table, fields: Sequence[Field], most_rows: int) -> Columns:
    """Read every row at once, for work that cannot be done in blocks."""
    blocks, numbers, problems = [], list[int](), dict[int, str]()
    for block in read_columns(table, fields):
        problems |= {len(numbers) + position: problem for position, problem in block.problems.items()}
        numbers += block.numbers
        blocks.append(block)
        if len(numbers) > most_rows:
            raise InputError(f"{table.path}: more than the limit of {most_rows:,} rows")
    if not blocks:
        raise InputError(f"{table.path}: {NO_ROWS}")
    values = {each.name: np.concatenate([block[each.name] for block in blocks]) for each in fields}
    return Columns(numbers, values, problems)


def write_template(path: Path, fields: Sequence[Field]) -> None:
    """Write an empty table with a column for each field."""
    with write_table(path, [each.name for each in fields if each is not SIMULATED]):
        pass


def _blank(wanted: Field, rows: int) -> NDArray[Any]:
    column = np.empty(rows, float if wanted.range else object)
    column.fill(np.nan if wanted.range else "")
    return column


def _reader(wanted: Field) -> CellReader:
    empty = np.nan if wanted.range else ""

    def read(cell: str) -> Any:
        return empty if (value := wanted.read(cell)) is None else value

    return CellReader(read, empty, float if wanted.range else object)


def _read_column(
    wanted: Field, reader: CellReader, cells: "polars.Series"
) -> tuple[NDArray[Any], dict[int, str]]:
    """Convert the cells that are plainly right all at once, and give the others to the `reader`."""
    if wanted.range and wanted.parse is parse_number:
        values = cells.cast(float, strict=False).to_numpy(writable=True)
        is_plain = (values >= wanted.range[0]) & (values <= wanted.range[1])
    elif not wanted.range and not wanted.choices:
        values, is_plain = cells.to_numpy(writable=True), cells.str.contains(_PLAIN_ID).to_numpy()
    else:
        return reader(cells)
    others = np.flatnonzero(~is_plain)
    if not len(others):
        return values, {}
    values[others], refused = reader(cells.gather(others))
    return values, {int(others[at]): problem for at, problem in refused.items()}

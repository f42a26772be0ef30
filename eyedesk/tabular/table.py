"""Opens a user's table: finds its sheet or separator and its header, and hands out its rows in blocks."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, dropwhile, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eyedesk.errors import InputError
from eyedesk.tabular.cells import cell_text, meanings, plain_word, simplify
from eyedesk.tabular.csv_files import NumberedRows, read_csv
from eyedesk.tabular.headings import Heading, names_of
from eyedesk.tabular.limits import MAX_COLUMNS

if TYPE_CHECKING:
    import polars

HEADER_SEARCH_ROWS = 30
NO_ROWS = "there are no rows below the header"
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
# Not a power of two, at which a block's columns would all compete for the same few lines of the cache.
BLOCK_ROWS = 2000
_BLOCK_SIZE = 4_000_000  # characters and cells, counted alike
_GAP = "\x1f"  # the unit separator, which `str.strip` takes for a space
_IDENTIFIERS = frozenset({"id", "patient", "patient_id"})

# A file's path, or a pandas data frame, whose class cannot be named without importing pandas.
Source = Path | str | Any


@dataclass
class Block:
    """Some rows, each with a cell for every column. `problems` names, by position, rows that had not.

    A row is held as one of `lines`, its cells joined by `_GAP`. A string for each cell would take several
    times the memory, and as much longer to hand to polars.
    """

    numbers: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)

    def add(self, numbers: Sequence[int], rows: Sequence[list[str]], keep_blank: bool = True) -> int:
        """Add rows, and give the number of characters that they take."""
        lines = list(map(_GAP.join, rows))
        if "".join(lines).count(_GAP) != sum(map(len, rows)) - len(rows):
            lines = [_GAP.join([cell.replace(_GAP, " ") for cell in row]) for row in rows]
        if not keep_blank and not all(filled := list(map(str.strip, lines))):
            numbers, lines = list(compress(numbers, filled)), list(compress(lines, filled))
        self.numbers += numbers
        self.lines += lines
        return sum(map(len, lines))

    def row(self, position: int) -> list[str]:
        return self.lines[position].split(_GAP)

    @property
    def rows(self) -> list[list[str]]:
        return list(map(self.row, range(len(self))))

    @cached_property
    def cells(self) -> "polars.Series":
        """Give every cell, row after row."""
        import polars

        text = _GAP.join(self.lines).encode(errors="replace")  # a data frame may hold half a character
        return polars.Series([text]).cast(polars.String).str.split(_GAP)[0]

    def series(self, place: int) -> "polars.Series":
        return self.cells.gather_every(len(self.cells) // len(self), place)

    def column(self, place: int) -> list[str]:
        return self.series(place).to_list()


@dataclass
class Table:
    """An open table. Its rows can be read once, and are numbered as a spreadsheet shows them.

    `expected` holds the simplified headings by which its header was known.
    """

    path: Path
    columns: list[str]
    _rows: NumberedRows
    expected: frozenset[str] = frozenset()
    keeps_blank_rows: bool = False

    def find(self, wanted: Heading | str) -> int | None:
        """Find a column by its heading, with or without a unit in brackets. Two such columns are refused.

        A plain name is first looked for just as it is, so that `size (cm)` can be told from `size`.
        """
        if isinstance(wanted, str):
            if (name := simplify(wanted)) in (names := list(map(simplify, self.columns))):
                return names.index(name)
            wanted = Heading(wanted)
        found = wanted.places(self.columns)
        if len(found) > 1:
            first, second = (self.columns[place] for place in found[:2])
            raise InputError(
                f"{self.path}: the columns '{first}' and '{second}' both give {wanted.name}; "
                "keep one, or rename the other"
            )
        return found[0] if found else None

    def skip_while(self, is_not_data: Callable[[list[str]], bool]) -> None:
        """Pass over rows just below the header, such as one of units."""
        self._rows = dropwhile(lambda numbered: is_not_data(numbered[1]), self._rows)

    def blocks(self, size: int = BLOCK_ROWS) -> Iterator[Block]:
        """Yield the rows that are not blank, at most `size` at a time."""
        block, characters = Block(), 0
        # A few rows at a time, so that a block of very long rows is cut short.
        while numbered := list(islice(self._rows, min(128, size - len(block)))):
            numbers, rows = [each[0] for each in numbered], [each[1] for each in numbered]
            if set(map(len, rows)) == {len(self.columns)}:
                characters += block.add(numbers, rows, self.keeps_blank_rows)
            else:
                characters += sum(self._add_evened(block, number, row) for number, row in numbered)
            if len(block) == size or characters > _BLOCK_SIZE:
                yield block
                block, characters = Block(), 0
        if block:
            yield block

    def _add_evened(self, block: Block, number: int, row: list[str]) -> int:
        """Add a row at the header's width, and mark it if its cells may have shifted."""
        if not "".join(row).strip():
            return 0
        width = len(self.columns)
        if any(self.columns[len(row) :]) or "".join(row[width:]).strip():
            self.refuse_if_header(number, row)
            needed = max(position for position, name in enumerate(self.columns, 1) if name)
            block.problems[len(block)] = f"has {len(row)} cells, but the header has {needed}"
        return block.add([number], [row[:width] + [""] * (width - len(row))])

    def refuse_if_header(self, number: int, row: list[str]) -> None:
        """Stop at a bad row that heads another table, whose rows would be read under the wrong headings."""
        known = _known_names(row, self.expected)
        if len(known) < 2 or 2 * len(known) <= _filled(row):
            return
        if [*map(simplify, row[: len(self.columns)])] != [*map(simplify, self.columns)]:
            raise InputError(f"{self.path}: row {number} is a second header; save each table as its own file")


@contextmanager
def open_table(source: Source, expected: Collection[str] = ()) -> Iterator[Table]:
    """Open a CSV file, a workbook or a pandas data frame.

    A file's header is the row that holds most of the `expected` names, and among those the first fullest one.
    """
    wanted = frozenset(map(simplify, expected))
    with ExitStack() as stack:
        is_file = isinstance(source, Path | str)
        table = _open_file(Path(source), wanted, stack) if is_file else _open_frame(source)
        _check_header(table)
        yield table


def _open_frame(frame: Any) -> Table:
    if not hasattr(frame, "itertuples"):
        raise InputError(f"expected a pandas data frame or a file's path, not {type(frame).__name__}")
    rows = (list(map(cell_text, row)) for row in frame.itertuples(index=False, name=None))
    header = [str(name).strip() for name in frame.columns]
    # Every row keeps its place, so that the results line up with the frame.
    return Table(Path("the data frame"), header, enumerate(rows, 1), keeps_blank_rows=True)


def _open_file(path: Path, wanted: frozenset[str], stack: ExitStack) -> Table:
    from eyedesk.tabular.workbooks import read_workbook

    if path.suffix.lower() in (".numbers", ".xlsb"):
        raise InputError(f"{path}: save this spreadsheet as .xlsx or .csv")
    try:
        sheets = read_workbook(path) if path.suffix.lower() in _WORKBOOK_SUFFIXES else None
        readings = [
            _Reading(rows, wanted) for rows in (read_csv(path, stack) if sheets is None else sheets.values())
        ]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    best = max(readings, key=lambda reading: max(reading.likeness, default=(0, 0)), default=None)
    if best is None or not best.start:
        raise (best and best.error) or InputError(f"{path}: the file is empty")
    if best.error:
        raise best.error
    place = best.likeness.index(max(best.likeness))
    number, header = best.start[place]
    # Passing over another table, as if it were a title or a cover sheet, would lose its patients.
    if (other := best.header_among(place)) is not None:
        raise InputError(f"{path}: rows {other} and {number} are both headers; keep one")
    for name, reading in zip(sheets or (), readings, strict=False):
        if reading is not best and reading.header_among(len(reading.start)) is not None:
            raise InputError(
                f"{path}: several sheets hold such a table, '{name[:40]}' among them; "
                "join them, save each as a file, or hide any that holds no patients"
            )
    while not header[-1].strip() and len(header) > MAX_COLUMNS:
        header.pop()
    return Table(path, [name.strip() for name in header], chain(best.start[place + 1 :], best.rest), wanted)


class _Reading:
    """One way to read a file, and how like a header each of its first rows is."""

    def __init__(self, rows: NumberedRows, wanted: frozenset[str]) -> None:
        self.rest = rows
        self.start: list[tuple[int, list[str]]] = []
        self.error: InputError | None = None
        try:
            for row in islice((row for row in rows if "".join(row[1]).strip()), HEADER_SEARCH_ROWS):
                self.start.append(row)
        except InputError as error:  # it matters only if this is the right way to read the file
            self.error = error
        self._known = [_known_names(row, wanted) for _, row in self.start]
        self.likeness = [
            (len(known), _filled(row)) for known, (_, row) in zip(self._known, self.start, strict=True)
        ]

    def header_among(self, rows: int) -> int | None:
        """Give the number of a row that heads a table within the first so many rows, if one does."""
        for known, (number, _), (_, below) in zip(self._known, self.start, self.start[1:rows], strict=False):
            # One known name could be a title, or an entry in a list of columns, unless a value lies below it.
            values = (below[at] for name, at in known.items() if name not in _IDENTIFIERS and at < len(below))
            if len(set(known.values())) > 1 or any(map(_is_a_value, values)):
                return number
        return None


def _known_names(row: list[str], wanted: frozenset[str]) -> dict[str, int]:
    """Find the wanted names in a row, each with its place."""
    return {
        name: at for at, cell in enumerate(row[:MAX_COLUMNS]) for name in names_of(cell) if name in wanted
    }


def _filled(row: list[str]) -> int:
    """Count the different texts in a row. A title that is merged across the sheet is one."""
    return len({cell.strip() for cell in row} - {""})


def _is_a_value(cell: str) -> bool:
    return len(meanings(cell)) > 1 or plain_word(cell).lstrip("-").replace(".", "").isdigit()


def _check_header(table: Table) -> None:
    if not any(table.columns):
        raise InputError(f"{table.path}: there are no columns")
    if len(table.columns) > MAX_COLUMNS:
        raise InputError(f"{table.path}: more than the limit of {MAX_COLUMNS:,} columns")
    seen: set[str] = set()
    for name in filter(None, table.columns):
        if simplify(name) in seen:
            raise InputError(f"{table.path}: the column '{name[:40]}' appears twice")
        seen.add(simplify(name))

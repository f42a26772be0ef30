"""The one reader and writer of users' CSV and Excel files."""

import csv
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import chain, count, dropwhile, islice
from pathlib import Path
from typing import Any

from eyedesk.errors import InputError

MAX_COLUMNS = 2000
MAX_LINE_BYTES = 1_000_000
MAX_WORKBOOK_BYTES = 500_000_000  # once unzipped
MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
HEADER_SEARCH_ROWS = 30
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?", "-", "unknown"})

_YES_OR_NO = dict.fromkeys(("y", "yes", "true", "1"), ("yes", "true"))
_YES_OR_NO |= dict.fromkeys(("n", "no", "false", "0"), ("no", "false"))
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NEED_CARE = (",", '"', "\n", "\r", *(f"\0{start}" for start in _FORMULA_STARTS))
_AFTER_THE_END = "\uffff"  # reserved by Unicode, so in no text
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_EXCEL_SUFFIXES = (".xlsx", ".xlsm")
_BRACKETED_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]\s*$")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

NumberedRows = Iterator[tuple[int, list[str]]]


def simplify(text: str) -> str:
    """A heading or a word without the differences that people do not mean: case, spaces and hyphens."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).strip().casefold())


def names_of(heading: str) -> tuple[str, str]:
    """A heading simplified, with and without a unit in brackets."""
    return simplify(heading), simplify(_BRACKETED_UNIT.sub("", heading))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def parse_number(cell: str) -> float:
    """A number with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        raise InputError(f"'{text}' could be thousands or a decimal; write it with a point or with no comma")
    if not _NUMBER.fullmatch(text):
        raise InputError(f"'{text[:40]}' is not a number")
    return float(text.replace(",", "."))


def plain_word(cell: str) -> str:
    """A value however it was typed or respelt by a spreadsheet, which makes 2 into 2.0 and 1.5 into 1,5."""
    try:
        return str(parse_number(cell)).removesuffix(".0")
    except InputError:
        return simplify(cell).rstrip(".")


def meanings(cell: str) -> tuple[str, ...]:
    """The words that a cell may stand for, likeliest first: `Y`, `TRUE` and `1` can all be yes."""
    word = plain_word(cell)
    return (word, *_YES_OR_NO.get(word, ()))


def as_text(cell: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell) else cell


@dataclass
class Block:
    """Some rows, each with a cell for every column. `problems` names, by position, rows that had not."""

    numbers: list[int]
    rows: list[list[str]]
    problems: dict[int, str] = field(default_factory=dict)


@dataclass
class Table:
    """An open table. Its rows can be read once, and are numbered as a spreadsheet shows them."""

    path: Path
    columns: list[str]
    _rows: NumberedRows

    def find(self, name: str) -> int | None:
        return next((i for i, column in enumerate(self.columns) if simplify(column) == simplify(name)), None)

    def skip_while(self, is_not_data: Callable[[list[str]], bool]) -> None:
        """Pass over rows just below the header, such as one of units."""
        self._rows = dropwhile(lambda numbered: is_not_data(numbered[1]), self._rows)

    def blocks(self, size: int = 2048) -> Iterator[Block]:
        width = len(self.columns)
        needed = max(position for position, name in enumerate(self.columns, 1) if name)
        filled = (numbered for numbered in self._rows if "".join(numbered[1]).strip())
        while numbered := list(islice(filled, size)):
            block = Block([number for number, _ in numbered], [row for _, row in numbered])
            for position, row in enumerate(block.rows):
                if len(row) != width:
                    if len(row) < needed or any(map(str.strip, row[width:])):
                        block.problems[position] = f"has {len(row)} cells, but the header has {needed}"
                    block.rows[position] = [*row, *[""] * width][:width]
            yield block


@contextmanager
def open_table(path: Path | str, expected: Collection[str] = ()) -> Iterator[Table]:
    """Open a CSV or Excel file, finding its separator or sheet, and its header below any title.

    The header is the row that holds most of the `expected` names, and among those the first fullest one.
    """
    path = Path(path)
    wanted = set(map(simplify, expected))

    with ExitStack() as stack:
        try:
            is_workbook = path.suffix.lower() in _EXCEL_SUFFIXES
            readings = [
                _Reading(rows, wanted) for rows in (_sheets if is_workbook else _separations)(path, stack)
            ]
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        best = max(readings, key=lambda reading: max(reading.likeness, default=(0, 0)), default=None)
        if best is None or not best.start:
            raise (best and best.error) or InputError(f"{path}: the file is empty")
        if best.error:
            raise best.error
        place = best.likeness.index(max(best.likeness))
        # Passing over another table, as if it were a title or a cover sheet, would lose its patients.
        enough = max(2, best.likeness[place][0] / 2)
        for (number, _), (names, _) in zip(best.start[: max(place - 1, 0)], best.likeness, strict=False):
            if names >= enough:
                raise InputError(
                    f"{path}: rows {number} and {best.start[place][0]} are both headers; keep one"
                )
        if is_workbook and sum(any(n >= enough for n, _ in sheet.likeness[:-1]) for sheet in readings) > 1:
            raise InputError(f"{path}: several sheets hold such a table; join them, or save each as a file")
        header = [name.strip() for name in best.start[place][1]]
        table = Table(path, header, chain(best.start[place + 1 :], best.rest))
        _check_header(table)
        yield table


class _Reading:
    """One way to read a file, and how like a header each of its first rows is."""

    def __init__(self, rows: NumberedRows, wanted: set[str]) -> None:
        self.rest = rows
        self.start: list[tuple[int, list[str]]] = []
        self.error: InputError | None = None
        try:
            for row in islice((row for row in rows if any(map(str.strip, row[1]))), HEADER_SEARCH_ROWS):
                self.start.append(row)
        except InputError as error:  # it matters only if this is the right way to read the file
            self.error = error
        self.likeness = [
            (
                len(wanted.intersection(name for cell in row[:MAX_COLUMNS] for name in names_of(cell))),
                sum(1 for cell in row if cell.strip()),
            )
            for _, row in self.start
        ]


def _check_header(table: Table) -> None:
    if len(table.columns) > MAX_COLUMNS:
        raise InputError(f"{table.path}: more than the limit of {MAX_COLUMNS:,} columns")
    seen: set[str] = set()
    for name in filter(None, table.columns):
        if simplify(name) in seen:
            raise InputError(f"{table.path}: the column '{name}' appears twice")
        seen.add(simplify(name))


def _separations(path: Path, stack: ExitStack) -> list[NumberedRows]:
    """The file as read with each separator that people use."""
    import chardet

    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save this spreadsheet as .xlsx or .csv")
    with path.open("rb") as raw:
        telling = b"".join(islice((line for line in _lines(raw, path) if not line.isascii()), 1000))
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]
    return [
        _csv_rows(path, stack.enter_context(path.open(encoding=encoding, newline="")), mark)
        for mark in ",;\t|"
    ]


def _lines(raw: Any, path: Path) -> Iterator[bytes]:
    while line := raw.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES and b"\r" not in line:
            raise InputError(f"{path}: a line is longer than the limit of {MAX_LINE_BYTES:,} bytes")
        yield line


def _csv_rows(path: Path, lines: Iterable[str], separator: str) -> NumberedRows:
    # A line after the file's last shows a quotation mark that is still open: it ends up inside a cell.
    reader = csv.reader(chain(lines, [_AFTER_THE_END]), delimiter=separator, skipinitialspace=True)
    number = line = 0
    try:
        for number, row in enumerate(reader, 1):
            if row == [_AFTER_THE_END]:
                return
            # A cell may hold line breaks, but one that holds whole rows would swallow patients unseen.
            if reader.line_num > line + 1 and (
                row[-1].endswith(_AFTER_THE_END) or _holds_a_row(row, separator)
            ):
                raise InputError(f"{path}, row {number}: a quotation mark is opened and not closed")
            line = reader.line_num
            yield number, row
    except (csv.Error, UnicodeError):
        raise InputError(f"{path}, row {number + 1}: cannot be read; look for a stray quotation mark, "
                         "or save the file again as CSV UTF-8") from None  # fmt: skip


def _holds_a_row(row: list[str], separator: str) -> bool:
    later_lines = (line for cell in row for line in cell.splitlines()[1:])
    return any(line.count(separator) >= max(len(row) - 1, 2) for line in later_lines)


def _sheets(path: Path, stack: ExitStack) -> list[NumberedRows]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{path}: over {MAX_WORKBOOK_BYTES:,} bytes once unzipped; save it as CSV")
            # A program that cannot calculate stores 0 or nothing for a formula, and sets this. The formula
            # itself is then read, so that it is refused by row and column.
            calculated = b'fullCalcOnLoad="1"' not in archive.read("xl/workbook.xml")
        file = stack.enter_context(path.open("rb"))
        book = openpyxl.load_workbook(file, read_only=True, data_only=calculated)
    except (InputError, OSError):
        raise
    except Exception:  # openpyxl lets the errors of its zip and XML parsers through
        raise InputError(f"{path}: not a readable Excel workbook") from None
    return [_sheet_rows(path, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _sheet_rows(path: Path, sheet: Any) -> NumberedRows:
    sheet.reset_dimensions()  # some writers state too small a size, which would drop rows
    width = 0
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            width = max(width, len(row))
            yield number, [*map(_cell_text, row), *[""] * (width - len(row))]
    except Exception:
        raise InputError(f"{path}: the sheet '{sheet.title}' is damaged") from None


def _cell_text(cell: Any) -> str:
    value = cell.value
    if type(value) is int and not (shown := cell.number_format).strip("0"):
        return str(value).zfill(len(shown))  # an id that the sheet shows with leading zeros
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def protect_inputs(output: Path | None, *inputs: Path | None) -> None:
    """Refuse an output that is one of the inputs, under whatever name or link."""
    if output is None:
        return
    for source in filter(None, inputs):
        linked = output.exists() and source.exists() and output.samefile(source)
        if linked or output.resolve() == source.resolve():
            raise InputError(
                f"{output} is the input; the output would overwrite the table or file being read"
            )


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the writing ends well."""
    path = Path(path)
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a device or a pipe, such as /dev/stdout, cannot be replaced
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.touch(target.stat().st_mode if target.exists() else 0o666)
        yield draft
        draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def write_table(
    path: Path | str, header: Sequence[str]
) -> Iterator[Callable[[Iterable[Sequence[Any]]], None]]:
    """Write CSV, or Excel if the name ends in .xlsx, whole or not at all. Yields a way to add rows."""
    with replacing(path) as draft:
        writer = _excel_writer if Path(path).suffix.lower() == ".xlsx" else _csv_writer
        with writer(draft) as write:
            write([header])
            yield write


@contextmanager
def _csv_writer(path: Path) -> Iterator[Callable[[Iterable[Sequence[Any]]], None]]:
    with path.open("w", encoding="utf-8", newline="") as file:

        def write(rows: Iterable[Sequence[Any]]) -> None:
            columns = map(_csv_column, zip(*rows, strict=True))
            file.write(
                "".join([(line or '""') + "\r\n" for line in map(",".join, zip(*columns, strict=True))])
            )

        yield write


def _csv_column(cells: Sequence[Any]) -> Iterable[str]:
    """Several times as fast as cell by cell, for a column of floats or of text that needs no care."""
    from pydantic_core import to_json  # it writes the same digits as `repr`

    kinds = set(map(type, cells))
    if kinds == {float}:
        return to_json(cells).decode()[1:-1].split(",")
    if kinds == {str}:
        text = "\0" + "\0".join(cells)
        if not any(mark in text for mark in _NEED_CARE):
            return cells
    return map(_csv_cell, cells)


def _csv_cell(cell: object) -> str:
    # csv.writer goes character by character, and takes five times as long over rows of advice.
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = as_text(cell) if cell.startswith(_FORMULA_STARTS) else cell
    if "," in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


@contextmanager
def _excel_writer(path: Path) -> Iterator[Callable[[Iterable[Sequence[Any]]], None]]:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet, numbers = book.create_sheet(), count(1)

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", text))
        cell.data_type = "s"
        return cell

    def write(rows: Iterable[Sequence[Any]]) -> None:
        for row in rows:
            if next(numbers) > MAX_SHEET_ROWS:
                sheet.close()
                raise InputError(f"a workbook holds only {MAX_SHEET_ROWS:,} rows; write a .csv file")
            sheet.append([text_cell(cell) if isinstance(cell, str) else cell for cell in row])

    yield write
    book.save(path)

"""Reads the rows of a CSV file."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from eyedesk.errors import InputError
from eyedesk.tabular.limits import MAX_COLUMNS, MAX_ROW_CHARACTERS

# Each row with its number as a spreadsheet shows it.
NumberedRows = Iterator[tuple[int, list[str]]]

_SEPARATORS = ",;\t|"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250")
_SAMPLE_BYTES = 100_000


def read_csv(path: Path, stack: ExitStack) -> list[NumberedRows]:
    """Open the file once for each separator that people use. The `stack` closes them."""
    import chardet

    encoding = chardet.detect(_lines_beyond_ascii(path), include_encodings=_ENCODINGS)["encoding"]
    return [
        _rows(path, stack.enter_context(path.open(encoding=encoding, newline="")), separator)
        for separator in _SEPARATORS
    ]


def _lines_beyond_ascii(path: Path) -> bytes:
    """Collect the only lines that say anything of the encoding. The first may be a million rows down."""
    sample = b""
    with path.open("rb") as file:
        while len(sample) < _SAMPLE_BYTES and (chunk := file.read(_SAMPLE_BYTES)):
            chunk += file.readline(_SAMPLE_BYTES)
            if not chunk.isascii():
                sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
    return sample


def _rows(path: Path, file: TextIO, separator: str) -> NumberedRows:
    number = width = 0
    lines: list[str] = []  # of the row being read
    has_ended = False

    def each_line() -> Iterator[str]:
        nonlocal has_ended
        size = 0
        while line := file.readline(MAX_ROW_CHARACTERS + 1):
            size = size + len(line) if lines else len(line)
            if size > MAX_ROW_CHARACTERS:
                raise InputError(
                    f"{path}, row {number + 1}: longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
                )
            lines.append(line)
            yield line
        has_ended = True

    try:
        for number, row in enumerate(csv.reader(each_line(), delimiter=separator, skipinitialspace=True), 1):
            # The reader asks for a line beyond the last only while a quotation mark is open.
            if has_ended or (len(lines) > 1 and _holds_rows(lines, row, separator, width)):
                raise InputError(f"{path}, row {number}: a quotation mark is opened and not closed")
            lines.clear()
            if len(row) > MAX_COLUMNS:  # one cell is enough to show that something lies beyond the limit
                row[MAX_COLUMNS:] = [beyond] if (beyond := "".join(row[MAX_COLUMNS:]).strip()) else []
            if len(row) > width:
                width = len(row)
            yield number, row
    except (csv.Error, UnicodeError):
        raise InputError(
            f"{path}, row {number + 1}: cannot be read; look for a stray quotation mark, "
            "or save the file again as CSV UTF-8"
        ) from None


def _holds_rows(lines: list[str], row: list[str], separator: str, width: int) -> bool:
    """Say whether the lines of one row look like several rows, joined by two stray quotation marks.

    A note may run over several lines, but its lines do not each have a whole row's separators.
    """
    if not any(separator in cell for cell in row if "\n" in cell or "\r" in cell):
        return False
    needed = max(min(width or len(row), len(row)) - 1, 1)
    return sum(line.count(separator) >= needed for line in lines) > 1

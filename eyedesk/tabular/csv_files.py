"""Reads the rows of a CSV file."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import chain, filterfalse
from pathlib import Path
from typing import TextIO

from eyedesk.errors import InputError
from eyedesk.tabular.limits import MAX_COLUMNS, MAX_ROW_CHARACTERS

# Each row with its number as a spreadsheet shows it.
NumberedRows = Iterator[tuple[int, list[str]]]

_SEPARATORS = ",;\t|"
# With Windows-1250 among these, most lists of Spanish names are taken for it, and Núñez becomes Núńez.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
# What no Western language writes, and what other encodings look like when read as Windows-1252.
_GARBLED = re.compile(
    "[ÂÃÄÅÐ][\xa0-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|â€"  # UTF-8: JosÃ©  # noqa: RUF001
    "|[a-zó][³¹¼¾][a-zêæóœ¹]|[¯¥£][a-zó]{3}"  # Polish and Slovak: Wa³êsa
    "|ø[a-z]*+[áíýèìù]|[áíýèìùšž][a-z]*+ø|[áíýèù][a-z]*+ì|ì[a-z]*+[áíýè]"  # Czech: Dvoøák
    "|[À-ÿ]{5}"  # Cyrillic and Greek
)
_named_encoding = ContextVar("encoding", default="")
_SAMPLE_BYTES = 100_000
_CHARACTERS_AT_ONCE = 100_000
_TOO_LONG = f"longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
_OPEN_QUOTE = "a quotation mark is opened and not closed"
_LINE_BREAK = re.compile(r"\r\n?|\n")


@contextmanager
def encoded_as(encoding: str) -> Iterator[None]:
    """Read the CSV files that are not Unicode in this encoding, in place of Windows-1252."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"'{encoding[:40]}' is not the name of an encoding, as cp1250 is") from None
    token = _named_encoding.set(encoding)
    try:
        yield
    finally:
        _named_encoding.reset(token)


def read_csv(path: Path, stack: ExitStack) -> list[NumberedRows]:
    """Open the file once for each separator that people use. The `stack` closes them."""
    import chardet

    encoding = chardet.detect(_lines_beyond_ascii(path), include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    if not encoding.lower().startswith("utf"):
        encoding = _named_encoding.get() or encoding
    return [
        chain.from_iterable(
            _rows(path, stack.enter_context(path.open(encoding=encoding, newline="")), separator)
        )
        for separator in _SEPARATORS
    ]


def _refuse_if_garbled(path: Path, lines: list[str]) -> None:
    """Stop at text that was taken for Windows-1252, and plainly is not."""
    for line in filterfalse(str.isascii, lines):
        if found := _GARBLED.search(line):
            word = line[max(found.start() - 5, 0) : found.end() + 5].strip()[:40]
            raise InputError(
                f"{path}: '{word}' is garbled, so the file is not wholly in UTF-8 or in Windows-1252; "
                "save it as CSV UTF-8, or name its encoding, as in `eyedesk --encoding cp1250 ...`"
            )


def _lines_beyond_ascii(path: Path) -> bytes:
    """Collect the only lines that say anything of the encoding. The first may be a million rows down."""
    sample = b""
    with path.open("rb") as file:
        while len(sample) < _SAMPLE_BYTES and (chunk := file.read(_SAMPLE_BYTES)):
            chunk += file.readline(_SAMPLE_BYTES)
            if not chunk.isascii():
                sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
    return sample


def _rows(path: Path, file: TextIO, separator: str) -> Iterator[NumberedRows]:
    """Parse the file a piece at a time. The rows before a fault are yielded before it is raised."""
    done = width = 0
    lines: list[str] = []  # those of a row whose quotation mark is still open are kept for the next piece
    fault, is_assumed = "", file.encoding.endswith("1252") and not _named_encoding.get()
    while not fault:
        rows: list[list[str]] = []
        try:
            if not (text := file.read(_CHARACTERS_AT_ONCE)):
                break
            lines += io.StringIO(text + file.readline(MAX_ROW_CHARACTERS), newline="")
            if len(lines[-1]) >= MAX_ROW_CHARACTERS:
                lines, fault = lines[:-1], _TOO_LONG
            if is_assumed:
                _refuse_if_garbled(path, lines)
            # The blank line is a last row of its own, unless it falls within a row that is unfinished.
            rows.extend(csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True))
            rows.pop()
        except (csv.Error, UnicodeError):
            fault = "cannot be read; look for a stray quotation mark, or save the file again as CSV UTF-8"
        used = len(rows)
        if used < len(lines):
            whole, used = _whole_rows(lines, rows, separator, width)
            if whole < len(rows):
                rows, fault = rows[:whole], _OPEN_QUOTE
        del lines[:used]
        if sum(map(len, lines)) > MAX_ROW_CHARACTERS:
            fault = fault or _TOO_LONG
        width = max(width, widest := max(map(len, rows), default=0))
        yield enumerate(map(_within_the_limit, rows) if widest > MAX_COLUMNS else rows, done + 1)
        done += len(rows)
    if fault or lines:
        raise InputError(f"{path}, row {done + 1}: {fault or _OPEN_QUOTE}")


def _within_the_limit(row: list[str]) -> list[str]:
    """Cut a row short. One cell is enough to show that something lies beyond the limit."""
    return [*row[:MAX_COLUMNS], *filter(None, ["".join(row[MAX_COLUMNS:]).strip()])]


def _whole_rows(lines: list[str], rows: list[list[str]], separator: str, width: int) -> tuple[int, int]:
    """Count the rows before any that has swallowed others, and the lines that they take."""
    used = 0
    for count, row in enumerate(rows):
        own = lines[used : used + 1 + len(_LINE_BREAK.findall(" ".join(row)))]
        if len(own) > 1 and _holds_rows(own, row, separator, width):
            return count, used
        used += len(own)
        width = max(width, len(row))
    return len(rows), used


def _holds_rows(lines: list[str], row: list[str], separator: str, width: int) -> bool:
    """Say whether the lines of one row look like several rows, joined by two stray quotation marks.

    A note may run over several lines, but its lines do not each have a whole row's separators.
    """
    if not any(separator in cell for cell in row if "\n" in cell or "\r" in cell):
        return False
    needed = max(min(width or len(row), len(row)) - 1, 1)
    return sum(line.count(separator) >= needed for line in lines) > 1

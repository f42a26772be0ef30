"""Looks through a zipped workbook's XML before calamine reads its values.

Calamine lays a sheet out as one rectangle, and ends the process if that does not fit in memory, so the size
must be known first. It also gives no number formats, and reads a formula that has no result as an empty cell.
"""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from eyedesk.errors import InputError
from eyedesk.tabular import limits

Place = tuple[int, int]  # a row and a column, counted from 0
Attributes = dict[str, str]

_MAX_DEPTH = 100
_MAX_INDEX_BYTES = 20_000_000
_MAX_ID_DIGITS = 30
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,10})")
_ZERO_PADDED = re.compile(r"0[0-9]{1,29}")


@dataclass
class SheetNotes:
    """What calamine does not say of a sheet.

    `texts` replace cells' values. `merged` holds the first and last cell of each merged range.
    """

    texts: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def survey_workbook(archive: ZipFile) -> dict[str, SheetNotes]:
    """Refuse an .xlsx or .ods workbook that is too large, and give the notes on each sheet by its name."""
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
        raise InputError(f"over {limits.MAX_WORKBOOK_BYTES:,} bytes once unzipped; save it as CSV")
    return (_OpenDocument if "content.xml" in archive.namelist() else _Excel)(archive).sheets


class _Survey:
    """Streams XML through `start` and `end`, and holds what they find to the limits."""

    def __init__(self, archive: ZipFile) -> None:
        self.sheets: dict[str, SheetNotes] = {}
        self._archive = archive
        self._pieces: list[str] = []  # the text since it was last taken
        self._depth = self._cells = self._characters = 0
        self._height = self._width = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError

    def parse(self, part: str) -> None:
        def start(tag: str, attributes: Attributes) -> None:
            self._depth += 1
            if self._depth > _MAX_DEPTH:
                raise ValueError("nested too deep")
            self.start(tag.rpartition(":")[2], attributes)

        def end(tag: str) -> None:
            self._depth -= 1
            self.end(tag.rpartition(":")[2])

        def refuse_entities(*_: object) -> None:
            raise ValueError("declares an entity")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._pieces.append, refuse_entities
        with self._archive.open(part) as file:
            # In large pieces, because expat scans an unfinished tag from its start with each new piece.
            while chunk := file.read(4_000_000):
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def take_text(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        return text

    def begin_sheet(self, name: str) -> None:
        self._cells += self._height * self._width
        self._height = self._width = 0
        self.notes = self.sheets[name] = SheetNotes()

    def count(self, characters: int, height: int = 0, width: int = 0) -> None:
        """Count a filled cell's text, and the rows and columns that the sheet needs to hold the cell."""
        self._characters += characters
        if self._characters > limits.MAX_WORKBOOK_CHARACTERS:
            raise InputError(f"over {limits.MAX_WORKBOOK_CHARACTERS:,} characters of text; save it as CSV")
        if height > self._height or width > self._width:
            self._height, self._width = max(height, self._height), max(width, self._width)
            _check_grid(height, width)
            if self._cells + self._height * self._width > limits.MAX_WORKBOOK_CELLS:
                raise InputError(
                    f"its cells reach row {self._height:,} and column {self._width:,}, over the limit "
                    f"of {limits.MAX_WORKBOOK_CELLS:,} cells; delete any stray cell, or save it as CSV"
                )


def _check_grid(height: int, width: int) -> None:
    if not (0 <= height <= limits.MAX_SHEET_ROWS and 0 <= width <= limits.MAX_SHEET_COLUMNS):
        raise InputError(
            f"a sheet goes beyond the limit of {limits.MAX_SHEET_ROWS:,} rows "
            f"or {limits.MAX_SHEET_COLUMNS:,} columns"
        )


class _Excel(_Survey):
    """Surveys Office Open XML. Namespaces are ignored, because the Strict kind has its own."""

    def __init__(self, archive: ZipFile) -> None:
        super().__init__(archive)
        self._parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        if len(self._parts) < len(archive.namelist()):
            raise ValueError("two parts have one name, and calamine might read the other")
        book = self._tree("xl/workbook.xml")
        # A program that cannot calculate asks for this, and stores 0 as the result of every formula.
        self._is_uncalculated = any(
            each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")
        )
        self._digits = self._zero_padded_styles()
        self._string_lengths: list[int] = []
        self._row = self._column = 0
        self._cell: Attributes = {}
        self._value: str | None = None
        self._formula: str | None = None
        if "xl/sharedstrings.xml" in self._parts:
            self.parse(self._parts["xl/sharedstrings.xml"])
        targets = {
            each.get("Id"): each.get("Target", "") for each in self._tree("xl/_rels/workbook.xml.rels")
        }
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            target = next(targets[id] for name, id in sheet.items() if name.endswith("}id"))
            self.begin_sheet(sheet.attrib["name"])
            self._row = 0
            self.parse(self._parts["xl/" + target.lower().removeprefix("/").removeprefix("xl/")])

    def _tree(self, part: str) -> ElementTree.Element:
        if self._archive.getinfo(self._parts[part]).file_size > _MAX_INDEX_BYTES:
            raise InputError(f"its part {part} is over {_MAX_INDEX_BYTES:,} bytes; save it as CSV")
        return ElementTree.fromstring(self._archive.read(self._parts[part]))

    def _zero_padded_styles(self) -> dict[str, int]:
        """Find the styles that show 7 as 007, and how many digits each shows."""
        if "xl/styles.xml" not in self._parts:
            return {}
        styles = self._tree("xl/styles.xml")
        codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind(".//{*}numFmt")}
        used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
        return {str(style): digits for style, code in enumerate(used) if (digits := padded_digits(code))}

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "c":
            self._cell, self._value, self._formula = attributes, None, None
            if "r" in attributes:
                self._row, self._column = _row_and_column(attributes["r"])
            else:
                self._column += 1
            _check_grid(self._row, self._column)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            _check_grid(self._row, 0)
        elif tag == "mergeCell":
            (top, left), *_, (bottom, right) = [
                _row_and_column(end) for end in attributes["ref"].split(":")
            ] * 2
            self.notes.merged.append(((top - 1, left - 1), (bottom - 1, right - 1)))
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > limits.MAX_WORKBOOK_CELLS:
            raise ValueError("calamine would reserve room for that many strings")
        if tag in ("v", "f", "is", "si"):
            self._pieces.clear()

    def end(self, tag: str) -> None:
        if tag in ("v", "is"):
            self._value = self.take_text()
        elif tag == "f":
            self._formula = self.take_text()
        elif tag == "si":
            self._string_lengths.append(len(self.take_text()))
            self.count(self._string_lengths[-1] + 8)  # even an empty string takes room
        elif tag == "c" and (self._value is not None or self._formula is not None):
            self._end_cell(self._value or "", self._cell.get("t", "n"))

    def _end_cell(self, value: str, kind: str) -> None:
        is_shared = kind == "s" and value
        self.count(self._string_lengths[int(value)] if is_shared else len(value), self._row, self._column)
        place = (self._row - 1, self._column - 1)
        if self._formula is not None:
            is_empty_text = kind == "str" and self._value == ""  # as from =IF(A1, "yes", "")
            if (not value and not is_empty_text) or (self._is_uncalculated and value in ("", "0")):
                self.notes.texts[place] = f"={self._formula}"
                return
        if kind == "n" and value.isdigit() and (digits := self._digits.get(self._cell.get("s", "0"))):
            self.notes.texts[place] = value.zfill(digits)


def padded_digits(number_format: str) -> int:
    """Count the digits of a number format such as `00000`. Any other format gives 0."""
    return len(number_format) if not number_format.strip("0") and len(number_format) <= _MAX_ID_DIGITS else 0


def _row_and_column(reference: str) -> tuple[int, int]:
    """Read a reference such as C2. Both are counted from 1."""
    if not (parts := _REFERENCE.fullmatch(reference.upper())):
        raise ValueError("not a cell's reference")
    column = 0
    for letter in parts[1]:
        column = column * 26 + ord(letter) - 64
    return int(parts[2]), column


class _OpenDocument(_Survey):
    """Surveys an .ods workbook, in which one element may stand for any number of equal rows or cells."""

    def __init__(self, archive: ZipFile) -> None:
        super().__init__(archive)
        self._row = self._column = 0
        self._rows = 1
        self._cell: Attributes = {}
        self.parse("content.xml")

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table":
            self.begin_sheet(attributes.get("table:name", ""))
            self._row = 0
        elif tag == "table-row":
            self._rows, self._column = _how_many(attributes, "table:number-rows-repeated"), 0
        elif tag in ("table-cell", "covered-table-cell"):
            self._cell = attributes
            self._pieces.clear()
        elif tag == "s":  # a run of spaces
            self.count((spaces := _how_many(attributes, "text:c")) + 8)
            self._pieces.append(" " * spaces)

    def end(self, tag: str) -> None:
        if tag == "table-row":
            self._row += self._rows
        elif tag in ("table-cell", "covered-table-cell"):
            columns = _how_many(self._cell, "table:number-columns-repeated")
            _check_grid(0, self._column + columns)
            if any(name.startswith("office:") or name == "table:formula" for name in self._cell):
                self._end_cell(self._cell, self.take_text(), columns)
            self._column += columns

    def _end_cell(self, cell: Attributes, shown: str, columns: int) -> None:
        top, left = self._row, self._column
        characters = len(shown) + len(cell.get("office:string-value", ""))
        self.count(characters * self._rows * columns, top + self._rows, left + columns)
        height, width = (_how_many(cell, f"table:number-{way}-spanned") for way in ("rows", "columns"))
        if height * width > 1:
            self.notes.merged.append(((top, left), (top + height - 1, left + width - 1)))
        if "table:formula" in cell and "office:value-type" not in cell:
            shown = "=" + cell["table:formula"].partition("=")[2]
        elif cell.get("calcext:value-type") != "error" and not _ZERO_PADDED.fullmatch(shown):
            return
        self.count(50 * self._rows * columns)  # what a note costs in memory
        for row in range(top, top + self._rows):
            self.notes.texts.update({(row, column): shown for column in range(left, left + columns)})


def _how_many(attributes: Attributes, name: str) -> int:
    if (number := int(attributes.get(name, 1))) < 1:
        raise ValueError(f"{name} is not positive")
    return number

"""Reads the rows of each visible sheet of an .xlsx, .ods or .xls workbook."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from eyedesk.errors import InputError
from eyedesk.tabular import limits
from eyedesk.tabular.cells import cell_text
from eyedesk.tabular.csv_files import NumberedRows
from eyedesk.tabular.survey import SheetNotes, padded_digits, survey_workbook

_Sheet = tuple[str, list[list[Any]], SheetNotes]


def read_workbook(path: Path) -> dict[str, NumberedRows]:
    """Read each visible sheet, by its name. A merged cell gives its value to every cell that it covers."""
    try:
        sheets = _zipped_sheets(path) if is_zipfile(path) else _excel_97_sheets(path)
        return {name: _as_text(_with_notes(rows, notes)) for name, rows, notes in sheets}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except BaseException as error:
        # Zip and XML parsers raise errors of many kinds, and a panic in calamine is not even an Exception.
        if isinstance(error, KeyboardInterrupt | SystemExit) or getattr(error, "filename", None):
            raise
        raise InputError(f"{path}: not a readable workbook; it may be damaged, or need a password") from None


def _zipped_sheets(path: Path) -> Iterator[_Sheet]:
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    with ZipFile(path) as archive:
        notes = survey_workbook(archive)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                own = notes[sheet.name]
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                for row in rows:
                    if CellError in map(type, row):
                        row[:] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
                yield sheet.name, rows, own


def _excel_97_sheets(path: Path) -> Iterator[_Sheet]:
    """Read with xlrd, because this format cannot be surveyed for calamine."""
    import xlrd

    if path.stat().st_size > limits.MAX_WORKBOOK_BYTES:
        raise InputError(f"over {limits.MAX_WORKBOOK_BYTES:,} bytes; save it as CSV")
    book = xlrd.open_workbook(
        file_contents=path.read_bytes(),
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    formats = [book.format_map.get(style.format_key) for style in book.xf_list]
    digits = [padded_digits(each.format_str or "") if each else 0 for each in formats]

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            with suppress(OverflowError):
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer():
            return cell_text(cell.value).zfill(digits[cell.xf_index])
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    cells = 0
    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        if (cells := cells + sheet.nrows * sheet.ncols) > limits.MAX_WORKBOOK_CELLS:
            raise InputError(f"over the limit of {limits.MAX_WORKBOOK_CELLS:,} cells; save it as CSV")
        if not sheet.visibility:
            merged = [((top, left), (end - 1, stop - 1)) for top, end, left, stop in sheet.merged_cells]
            rows = [[*map(value, row), *[""] * (sheet.ncols - len(row))] for row in sheet.get_rows()]
            yield sheet.name, rows, SheetNotes(merged=merged)
        book.unload_sheet(number)


def _with_notes(rows: list[list[Any]], notes: SheetNotes) -> list[list[Any]]:
    if notes.texts:  # a formula with no result may lie beyond the last value
        width = max(max(column for _, column in notes.texts) + 1, len(rows[0]) if rows else 0)
        rows += ([] for _ in range(max(row for row, _ in notes.texts) + 1 - len(rows)))
        for cells in rows:
            cells += [""] * (width - len(cells))
    for (row, column), text in notes.texts.items():
        rows[row][column] = text
    # A row that has nothing of its own is the lower half of a tall one, and not another patient.
    is_filled = [any(cell != "" for cell in cells) for cells in rows] if notes.merged else []
    covered = 0
    for (top, left), (bottom, right) in notes.merged:
        if not 0 <= top < len(rows) or not 0 <= left < len(rows[top]):
            continue
        below, width = range(top, min(bottom + 1, len(rows))), min(right + 1, len(rows[top])) - left
        if (covered := covered + len(below) * max(width, 1)) > limits.MAX_WORKBOOK_CELLS:
            raise InputError("its merged cells overlap; unmerge them")
        for row in below:
            if is_filled[row] and rows[top][left] != "":
                rows[row][left : left + width] = [rows[top][left]] * width
    return rows


def _as_text(rows: list[list[Any]]) -> NumberedRows:
    for number, row in enumerate(rows, 1):
        yield number, list(map(cell_text, row))

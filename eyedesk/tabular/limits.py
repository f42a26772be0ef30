"""The sizes beyond which a table is refused, so that no file can use up the machine's memory."""

MAX_COLUMNS = 2000
MAX_ROW_CHARACTERS = 1_000_000
MAX_WORKBOOK_BYTES = 500_000_000  # once unzipped
MAX_WORKBOOK_CELLS = 20_000_000  # from A1 to the last filled row and column, over all sheets
MAX_WORKBOOK_CHARACTERS = 200_000_000
# Excel's own limits.
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384

import datetime

import openpyxl
import pytest
import xlwt

from eyedesk import InputError
from eyedesk.tabular.columns import read_whole
from eyedesk.tabular.fields import Field
from eyedesk.tabular.table import open_table
from eyedesk.tabular.writing import write_table
from tests.tabular.workbooks import STRICT, ods_cell, text, write_ods, write_xlsx


def rows_of(path):
    with open_table(path, ["id", "age", "sex", "town", "ward", "bed"]) as table:
        return [row for block in table.blocks() for row in block.rows]


@pytest.mark.parametrize(
    ("cell", "calculation", "expected"),
    [
        ("<c><f>60+1</f><v>61</v></c>", 'fullCalcOnLoad="1"', "61"),
        ("<c><f>1-1</f><v>0</v></c>", "", "0"),
        ("<c><f>60+1</f><v>0</v></c>", 'fullCalcOnLoad="1"', "=60+1"),
        ("<c><f>60+1</f></c>", "", "=60+1"),
        ("<c><f>60+1</f><v/></c>", "", "=60+1"),
        ('<c t="str"><f>""</f><v/></c>', "", ""),
        ('<c t="e"><f>#REF!</f><v>#REF!</v></c>', "", "#REF!"),
    ],
)
def test_a_formula_gives_its_result_and_is_never_taken_for_empty(tmp_path, cell, calculation, expected):
    path = write_xlsx(tmp_path / "t.xlsx", f"<row>{text('a')}{cell}</row>", calculation=calculation)
    assert rows_of(path) == [["a", expected]]


def test_a_formula_with_no_result_is_refused_by_its_cell(tmp_path):
    with open_table(write_xlsx(tmp_path / "t.xlsx", '<row r="5"><c r="B5"><f>A1</f></c></row>')) as table:
        rows = read_whole(table, [Field("age", "Age", range=(0, 120), required=False)], 9)
    assert rows.numbers == [5]
    assert rows.problems[0].startswith("column 'age': '=A1' is a formula with no stored result")


def test_a_merged_cell_counts_for_every_patient_beside_it(tmp_path):
    rows = f"<row>{text('a')}<c><v>30</v></c></row><row>{text('b')}</row>"
    path = write_xlsx(tmp_path / "t.xlsx", rows, '<mergeCells><mergeCell ref="B2:B9"/></mergeCells>')
    assert rows_of(path) == [["a", "30"], ["b", "30"]]


def test_a_strict_workbook_is_read(tmp_path):
    path = write_xlsx(tmp_path / "t.xlsx", f"<row>{text('a')}<c><v>3.5</v></c></row>", namespaces=STRICT)
    assert rows_of(path) == [["a", "3.5"]]


def test_an_ods_workbook_is_read_as_it_is_shown(tmp_path):
    path = write_ods(
        tmp_path / "t.ods",
        ods_cell("007", 'office:value-type="float" office:value="7"')
        + ods_cell("30", 'office:value-type="float" office:value="30" table:number-rows-spanned="2"'),
        ods_cell("b") + "<table:covered-table-cell/>",
        ods_cell("c") + '<table:table-cell table:formula="of:=1+1"/>',
        ods_cell("d")
        + ods_cell("#REF!", 'office:value-type="string" office:string-value="" calcext:value-type="error"'),
    )
    assert rows_of(path) == [["007", "30"], ["b", "30"], ["c", "=1+1"], ["d", "#REF!"]]


def test_an_xls_workbook_is_read_as_it_is_shown(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for row, column, value in ((0, 0, "id"), (0, 1, "age"), (2, 0, "b"), (3, 0, "c"), (4, 0, "d")):
        sheet.write(row, column, value)
    sheet.write(1, 0, 7, xlwt.easyxf(num_format_str="000"))
    sheet.write_merge(1, 2, 1, 1, 30)
    sheet.write(3, 1, datetime.date(2026, 12, 6), xlwt.easyxf(num_format_str="D-MMM"))
    sheet.row(4).set_cell_error(1, "#REF!")
    book.save(tmp_path / "t.xls")
    assert rows_of(tmp_path / "t.xls") == [["007", "30"], ["b", "30"], ["c", "2026-12-06"], ["d", "#REF!"]]


@pytest.mark.parametrize(
    ("other", "is_a_table"),
    [
        ([["id", "age"], ["late", "old"]], True),
        ([["name", "age"], ["Ann", 40]], True),
        ([["Column", "Meaning"], ["age", "In years"], ["sex", "At birth"]], False),
    ],
)
def test_a_narrow_table_on_another_sheet_is_noticed(tmp_path, other, is_a_table):
    book = openpyxl.Workbook()
    for sheet, rows in (
        (book.active, [["id", "age", "sex", "town", "ward", "bed"], ["a"]]),
        (book.create_sheet("Late"), other),
    ):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    if is_a_table:
        with pytest.raises(InputError, match="'Late' among them"):
            rows_of(tmp_path / "t.xlsx")
    else:
        assert len(rows_of(tmp_path / "t.xlsx")) == 1


def test_any_text_can_be_written_to_a_workbook(tmp_path):
    ids = ["a\uffffb", "\x01", "<r>&</r>", "\ud800"]
    with write_table(tmp_path / "t.xlsx", ["id", "age"]) as write:
        write([id, 1.5] for id in ids)
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [row[1] for row in sheet.values] == ["age", *[1.5] * len(ids)]
    assert sheet["A4"].value.strip() == "<r>&</r>"

import csv
import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyedesk import InputError
from eyedesk.tabular.cells import as_text, parse_number
from eyedesk.tabular.csv_files import encoded_as
from eyedesk.tabular.table import open_table
from eyedesk.tabular.writing import write_table

CLEAN = (["id", "age", "town"], [["007", "41", "Málaga"], ["8", "", "a, b"]])


def read(path):
    with open_table(path, ["id", "age"]) as table:
        blocks = list(table.blocks(size=1))
    return table.columns, [row for block in blocks for row in block.rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'id,age,town\n007,41,Málaga\n8,,"a, b"\n',
        "id;age;town\r\n007;41;Málaga\r\n8;;a, b",
        "sep=\t\rid\tage\ttown\r007\t41\tMálaga\r8\t\ta, b\r",
        'Eye clinic, ward 2, May, 2026\n\nid, age, town\n007, 41, Málaga\n,,\n  \n8,,"a, b",\n\n',
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "t.csv") == CLEAN


@pytest.mark.parametrize(
    ("cell", "encoding"),
    [
        ("Núñez Ibáñez", "cp1252"),
        ("Åsa Hélène", "cp1252"),
        ("Søren Bjørn-André Größe João Niccolò Þórður cœur ¿qué? 5 mm³ £20 Nº", "cp1252"),
        ("\uffff", "utf-8"),
        ("red, sore\nsince Monday, worse", "utf-8"),
    ],
)
def test_an_unusual_cell_is_read_and_costs_no_later_row(tmp_path, cell, encoding):
    (tmp_path / "t.csv").write_bytes(f'id,age,town\n1,2,"{cell}"\n3,4,York\n'.encode(encoding))
    assert read(tmp_path / "t.csv")[1] == [["1", "2", cell], ["3", "4", "York"]]


@pytest.mark.parametrize(
    ("cell", "encoding"),
    [("řeč", "cp1250"), ("Dvořák", "cp1250"), ("Wałęsa", "cp1250"), ("Иванов", "cp1251")],
)
def test_another_encoding_is_refused_until_it_is_named(tmp_path, cell, encoding):
    (tmp_path / "t.csv").write_bytes(f"id,age,town\n1,2,{cell}\n".encode(encoding))
    with pytest.raises(InputError, match=r"is garbled.*--encoding"):
        read(tmp_path / "t.csv")
    with encoded_as(encoding):
        assert read(tmp_path / "t.csv")[1] == [["1", "2", cell]]
        (tmp_path / "t.csv").write_bytes(f"id,age,town\n1,2,{cell}\n".encode())
        assert read(tmp_path / "t.csv")[1] == [["1", "2", cell]]


@pytest.mark.parametrize("rows", [1, 20_000])
@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_a_mixture_of_encodings_is_refused(tmp_path, encodings, rows):
    first, last = ("1,José\n".encode(encoding) for encoding in encodings)
    (tmp_path / "t.csv").write_bytes(b"id,age\n" + first * rows + last)
    with pytest.raises(InputError, match="as CSV UTF-8"), open_table(tmp_path / "t.csv") as table:
        list(table.blocks())


def test_a_control_character_in_a_cell_shifts_no_other(tmp_path):
    (tmp_path / "t.csv").write_text("id,age,town\na\x1fb,2,York\n3,4,Hull\n")
    with open_table(tmp_path / "t.csv", ["id"]) as table:
        assert next(table.blocks()).column(1) == ["2", "4"]


@pytest.mark.parametrize("piece", [1, 7, 30])
def test_a_row_may_span_the_pieces_in_which_a_file_is_read(tmp_path, monkeypatch, piece):
    monkeypatch.setattr("eyedesk.tabular.csv_files._CHARACTERS_AT_ONCE", piece)
    rows = [[str(n), "4", "a\r\n\r\n" * (n % 3) + "b"] for n in range(20)]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([CLEAN[0], *rows])
    assert read(tmp_path / "t.csv")[1] == rows


def test_no_line_ends_the_file_early(tmp_path):
    (tmp_path / "t.csv").write_text("id,age\n\uffff\n3,4\n", encoding="utf-8")
    assert read(tmp_path / "t.csv")[1][-1] == ["3", "4"]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "on", "this", "file"])
    sheet = book.create_sheet()
    for row in (
        ["Title"],
        CLEAN[0],
        ["007", 41, "Málaga"],
        [8, None, "a, b"],
        [9, datetime.date(2026, 12, 6)],
    ):
        sheet.append(row)
    book.save(tmp_path / "t.XLSX")
    assert read(tmp_path / "t.XLSX") == (CLEAN[0], [*CLEAN[1], ["9", "2026-12-06", ""]])


def test_a_second_sheet_of_patients_is_not_passed_over(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(["id", "age"])
        sheet.append([1, 2])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="several sheets"):
        read(tmp_path / "t.xlsx")


def test_a_row_whose_cells_have_shifted_is_marked(tmp_path):
    (tmp_path / "t.csv").write_text("id,age,town\n1,0,5,Leeds\n2,3,York\n3,Hull\n")
    with open_table(tmp_path / "t.csv", ["id"]) as table:
        (block,) = table.blocks()
    assert {block.numbers[row]: problem[:11] for row, problem in block.problems.items()} == {
        2: "has 4 cells",
        4: "has 2 cells",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "empty"),
        ("t.csv", b"id,age,Age\n1,2,3\n", "'Age' appears twice"),
        ("t.csv", b'id,age,a,b\n1,2,3,"4\n5,6,7,8\n9,1,2,3\n', "row 2: a quotation mark"),
        ("t.csv", b'id,age\n1,"6 inch\n2,3\n', "row 2: a quotation mark"),
        ("t.csv", b"id,age\n1,2\nid,age,town\n3,4,York\n", "rows 1 and 3 are both headers"),
        ("t.csv", b"id," + b"x" * 2_000_000, "longer than the limit"),
        ("t.csv", b",".join(b"c%d" % n for n in range(3000)), "limit of 2,000 columns"),
        ("t.xlsx", b"id,age\n", "not a readable workbook"),
        ("t.xls", b"\xd0\xcf", "not a readable workbook"),
        ("t.numbers", b"PK", r"save this spreadsheet as \.xlsx"),
        ("t.csv", b'id,note,age\n1,"bleach,40\n2,said "ok",40\n3,,40\n', "row 2: a quotation mark"),
        ("t.csv", b'id,note,age\n1,"bleach,40\n\n2,a,6"\n', "row 2: a quotation mark"),
        ("t.csv", b"name,age\nAnn,2\n\nid,age,town\n3,4,York\n", "rows 1 and 4 are both headers"),
        ("t.csv", b"id,age,town\n" + b"1,2,York\n" * 40 + b"age,id\n2,1\n", "row 42 is a second header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


@given(st.binary(max_size=200))
def test_any_bytes_are_read_or_refused_clearly(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    try:
        columns, rows = read(path)
    except InputError as error:
        assert "any.csv" in str(error)
    else:
        assert all(len(row) == len(columns) for row in rows)


@given(st.decimals(-999, 999, places=2), st.sampled_from(".,"))
def test_either_decimal_mark_gives_the_same_number(number, mark):
    assert parse_number(str(number).replace(".", mark)) == float(number)


@pytest.mark.parametrize("text", ["1,234", "inf", "1_0", "1.2.3", ""])
def test_an_ambiguous_or_odd_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_text_that_looks_like_a_formula_stays_text(tmp_path):
    for name in ("t.csv", "t.xlsx"):
        with write_table(tmp_path / name, ["id"]) as write:
            write([["=1+1"], ["-5"]])
    assert list(csv.reader((tmp_path / "t.csv").read_text().splitlines())) == [["id"], ["'=1+1"], ["-5"]]
    cell = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@given(st.integers(1, 3).flatmap(lambda width: st.lists(st.tuples(*[st.text('a ,;"\n\ré=')] * width))))
def test_written_cells_read_back_as_they_were(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with write_table(path, ["id"]) as write:
        write(rows)
    with path.open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file))[1:] == [[as_text(cell) for cell in row] for row in rows]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), write_table(tmp_path / "t.csv", ["id"]):
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_workbook_gives_an_id_as_shown_and_never_a_formula_as_unknown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "age"])
    book.active.append([7, "=60+1"])
    book.active["A2"].number_format = "00000"
    book.save(tmp_path / "t.xlsx")
    with open_table(tmp_path / "t.xlsx") as table:
        assert next(table.blocks()).rows == [["00007", "=60+1"]]


def test_a_second_sheet_is_noticed_though_its_headings_carry_units(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(["id", "Age (years)"])
        sheet.append(["a", 60])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="several sheets"), open_table(tmp_path / "t.xlsx", ["id", "age"]):
        pass


@pytest.mark.parametrize(("name", "message"), [("long.xlsx", "only 2 rows"), ("file/t.csv", "cannot write")])
def test_an_output_that_cannot_be_whole_is_refused(tmp_path, monkeypatch, name, message):
    monkeypatch.setattr("eyedesk.tabular.limits.MAX_SHEET_ROWS", 2)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message), write_table(tmp_path / name, ["id"]) as write:
        write([["a"], ["b"]])
    assert [path.name for path in tmp_path.iterdir()] == ["file"]

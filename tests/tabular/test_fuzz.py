"""Whatever the input, our parsers read it or refuse it clearly, and soon."""

import time
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from eyedesk import InputError
from eyedesk.answers.headings import likely_question
from eyedesk.iol.columns import TARGET
from eyedesk.rules import Schema, Variable, parse
from eyedesk.tabular.cells import as_text, parse_number, plain_word
from eyedesk.tabular.headings import unit_of
from eyedesk.tabular.identifiers import same_patients
from eyedesk.tabular.measures import parse_acuity, parse_age
from eyedesk.tabular.table import open_table
from tests.answers import KNOWLEDGE
from tests.tabular.workbooks import ods_cell, text, write_ods, write_xlsx

PARSERS = {
    "number": parse_number,
    "word": plain_word,
    "formula": as_text,
    "unit": unit_of,
    "age": parse_age,
    "acuity": parse_acuity,
    "refraction": TARGET.read,
    "patient": lambda cell: same_patients([cell]),
    "heading": lambda cell: likely_question(cell, KNOWLEDGE, ()),
    "rule": lambda cell: parse(f"age > {cell[-19_000:]}", Schema([Variable("age", "number")])),
}


@contextmanager
def read_or_refused_soon():
    started = time.process_time()  # which a busy machine does not stretch
    with suppress(InputError):
        yield
    assert time.process_time() - started < 0.5


def read(path):
    with open_table(path, ["id", "age"]) as table:
        rows = [row for block in table.blocks() for row in block.rows]
    assert all(len(row) == len(table.columns) for row in rows)
    return rows


def joined(*pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


@pytest.mark.parametrize("name", PARSERS)
def test_a_long_cell_takes_no_quadratic_time(name):
    for piece in ("1", "0", " ", "(", "( ", "1,", "-1", "a", '\\"', "1/"):
        with read_or_refused_soon():
            PARSERS[name]("-" + piece * 60_000 + "!")


@seed(0)
@settings(deadline=None)
@given(joined(*"0169.,/+-e ()x²٣", "ph", "logmar", "cf", "weeks", "ds", "9" * 400, most=8))
def test_any_cell(cell):
    for parser in PARSERS.values():
        with read_or_refused_soon():
            parser(cell)


@seed(0)
@settings(deadline=None)
@given(joined(*',;\t"\n\r \0é', "id", "age", "1", '""', most=40))
def test_any_csv_file(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "fuzz.csv").write_bytes(content.encode())
    with read_or_refused_soon():
        read(path)


@seed(0)
@settings(deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from(["a", '"a', 'a"', '"a"', 'a "b"', "", '"'])] * 2), min_size=1))
def test_stray_quotation_marks_never_lose_a_patient(tmp_path_factory, notes):
    lines = [f"{number},{one},40,{other}" for number, (one, other) in enumerate(notes)]
    (path := tmp_path_factory.getbasetemp() / "quotes.csv").write_text("\n".join(["id,a,age,b", *lines]))
    with suppress(InputError):
        assert [row[0] for row in read(path)] == [str(number) for number in range(len(notes))]


XLSX_CELLS = joined(
    *(
        text("age"),
        "<c/>",
        "<c><v>1</v></c>",
        "<c><v>x</v></c>",
        '<c t="s"><v>7</v></c>',
        '<c t="e"><v>?</v></c>',
    ),
    *(
        '<c r="A0"><v>1</v></c>',
        '<c r="C9"><f>1</f></c>',
        '<c r="XFD1048576"><v>1</v></c>',
        '<c t="d"><v>1</v></c>',
    ),
    *("</row><row>", '</row><row r="1">', '</row><row r="-1">', "<is>", "&x;"),
    most=6,
)
ODS_CELLS = joined(
    *(ods_cell("007"), "<table:covered-table-cell/>", ods_cell('<text:s text:c="3"/>')),
    ods_cell("1", 'office:value-type="float" office:value="x"'),
    ods_cell("a", 'office:value-type="string" table:number-columns-spanned="999999999"'),
    ods_cell("", 'table:formula="" table:number-columns-repeated="3"'),
    ods_cell("a", 'office:value-type="string" table:number-columns-repeated="999999999"'),
    most=5,
)


@seed(0)
@settings(deadline=None)
@given(XLSX_CELLS, st.sampled_from(["A1:B2", "B9:A1", "A2:XFD1048576", "A2", "A0:B1"]), ODS_CELLS)
def test_any_workbook(tmp_path_factory, cells, merged, ods_cells):
    folder, merges = tmp_path_factory.getbasetemp(), f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
    for path in (
        write_xlsx(folder / "f.xlsx", f"<row>{cells}</row>", merges),
        write_ods(folder / "f.ods", ods_cells),
    ):
        with read_or_refused_soon():
            read(path)

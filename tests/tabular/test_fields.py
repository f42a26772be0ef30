import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyedesk.errors import FieldError, InputError
from eyedesk.tabular.columns import read_whole
from eyedesk.tabular.fields import YES_OR_NO, Field, headings_of, read_record
from eyedesk.tabular.table import open_table
from eyedesk.tabular.writing import write_table

THICKNESS = Field(
    "thickness", "Thickness", "µm", (300, 750), headings=("cct",), mistakes=((0.3, 0.75, "is mm"),)
)
RADIUS = Field("radius", "Radius", "mm", (5, 11), required=False)
SIDE = Field("side", "Eye", choices={"right": ("OD", "R"), "left": ("OS", "L")})
DRY = Field("dry", "Dry eye", choices=YES_OR_NO, required=False)
FIELDS = (Field("id", "Id"), THICKNESS, RADIUS, SIDE, DRY)


def read(path, most=100):
    with open_table(path, headings_of(FIELDS)) as table:
        return read_whole(table, FIELDS, most)


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        (THICKNESS, " 540,5 ", 540.5),
        (THICKNESS, "540 um", 540),
        (RADIUS, "7,812", 7.812),
        (RADIUS, "n/a", None),
        (SIDE, "od ", "right"),
        (DRY, True, "yes"),
        (DRY, "0", "no"),
    ],
)
def test_a_value_is_read_as_people_write_it(field, cell, value):
    assert field.read(cell) == value


@pytest.mark.parametrize(
    ("field", "cell", "message"),
    [
        (THICKNESS, "0.54", "outside 300 to 750 µm; it is mm"),
        (THICKNESS, "540 mm", "not a number"),
        (THICKNESS, "", "is needed"),
        (THICKNESS, float("inf"), "not a number"),
        (THICKNESS, [540], "one value"),
        (RADIUS, True, "not a number"),
        (SIDE, "both", "not one of right, left"),
        (Field("count", "Count", range=(0, 5000)), "1,200", "thousands or a decimal"),
    ],
)
def test_a_doubtful_value_is_refused(field, cell, message):
    with pytest.raises(InputError, match=message):
        field.read(cell)


def test_a_record_names_each_of_its_problems():
    with pytest.raises(FieldError) as refused:
        read_record(FIELDS, {"id": "1", "thickness": 5, "raduis": 8}, strict=True)
    assert set(refused.value.problems) == {"thickness", "side", "raduis"}


def test_a_clinics_file_keeps_its_good_rows_and_names_its_bad_ones(tmp_path):
    text = "Biometry\n\nID;CCT (µm);EYE\n007;540,5;OD\n\n008;0,5;OU\n"
    (tmp_path / "t.csv").write_text(text, encoding="cp1252")
    columns = read(tmp_path / "t.csv")
    assert (columns.numbers, list(columns["id"]), columns["thickness"][0]) == ([4, 6], ["007", "008"], 540.5)
    assert list(columns.problems) == [1]
    assert "'CCT (µm)'" in columns.problems[1] and "'EYE'" in columns.problems[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,side\n1,R\n", "no column for thickness"),
        ("id,side,cct,thickness\n1,R,500,510\n", "both give thickness"),
        ("id,side,cct\n", "no rows"),
        ("id,side,cct\n" + "1,R,500\n" * 101, "limit of 100 rows"),
    ],
    ids=["absent", "twice", "empty", "long"],
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "t.csv")


@given(
    st.lists(
        st.sampled_from(["7", "7.5", "1_0", "nan", "1e1", " 8"]) | st.text("0178.,e_ ", max_size=5),
        min_size=1,
    )
)
def test_a_column_is_read_just_as_each_of_its_cells_would_be(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "radii.csv"
    with write_table(path, ["id", "thickness", "side", "radius"]) as write:
        write([["1", "500", "R", cell] for cell in cells])
    columns = read(path)
    for position, cell in enumerate(cells):
        try:
            expected = RADIUS.read(cell)
        except InputError:
            assert position in columns.problems
        else:
            assert position not in columns.problems
            np.testing.assert_equal(columns["radius"][position], np.nan if expected is None else expected)

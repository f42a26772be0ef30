from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyedesk.acuity.labels import read_labels
from eyedesk.acuity.scale import ACUITY_SCALE, Scale
from eyedesk.errors import InputError

LEVELS = {
    "0.0": ["0", "0.01", "0.025", "0.049", "20/800", "20/2000", "CF", "hm", "LP-", "NLP",
            "Counting fingers", "CF 1m", "hand movements", "light perception", "logMAR 1.4"],
    "0.1": ["0.05", "3/60", "6/60", "20/200", "logMAR 1.0", "logMAR 1.3"],
    "0.3": ["0,25", "6/24", "6/18", "logMAR 0.6"],
    "0.5": ["0.5", "6/12", "20/40", "6/12-2", "0.3 logMAR"],
    "1.0": ["1", "1.2", "2.0", "6/6", "6/4.5", "20/15", "logMAR 0", "logMAR -0.1"],
}  # fmt: skip


def levels_of(tmp_path, heading, cells, notation=None, **options):
    (table := tmp_path / "labels.csv").write_text(
        f"image;{heading}\n" + "".join(f"a.jpg;{c}\n" for c in cells)
    )
    labels = read_labels(table, ACUITY_SCALE, None, notation, **options)
    return [ACUITY_SCALE.levels[row.level] for row in labels.rows], labels


@pytest.mark.parametrize("level", LEVELS)
def test_each_notation_gives_the_papers_level(level):
    assert {ACUITY_SCALE.levels[ACUITY_SCALE.index(label)] for label in LEVELS[level]} == {level}


@given(st.floats(-0.3, 3), st.floats(-0.3, 3))
def test_a_higher_logmar_is_never_a_better_level(one, other):
    better, worse = (ACUITY_SCALE.index(f"{each:.3f}", "logmar") for each in sorted((one, other)))
    assert 0 <= worse <= better <= 10


@given(st.text("0123456789/.,-+: logmarcfh", max_size=12))
def test_any_label_gives_a_level_or_a_message(label):
    try:
        assert ACUITY_SCALE.index(label) in range(11)
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize("cell", ["06-Dec", "Jun-60", "12/06/2024", "2024-06-12 00:00:00", "45455", "12/6"])
def test_an_acuity_that_became_a_date_is_refused_by_name(tmp_path, cell):
    with pytest.raises(InputError, match=r"row 3, column 'VA': .*date"):
        levels_of(tmp_path, "VA", ["6/6", cell])


def test_a_date_in_a_workbook_is_refused_too(tmp_path):
    book = openpyxl.Workbook()
    for row in (["image", "acuity"], ["a.jpg", datetime(2024, 6, 12)]):
        book.active.append(row)
    book.save(tmp_path / "labels.xlsx")
    with pytest.raises(InputError, match=r"row 2.*is a date"):
        read_labels(tmp_path / "labels.xlsx", ACUITY_SCALE, None, None)


def test_decimal_or_logmar_is_never_guessed_silently(tmp_path):
    cells = ["0.3", "1.0"]
    assert (
        levels_of(tmp_path, "VA (logMAR)", cells)[0]
        == levels_of(tmp_path, "va", cells, "logmar")[0]
        == ["0.5", "0.1"]
    )
    assert not levels_of(tmp_path, "Decimal acuity", cells)[1].notes
    levels, labels = levels_of(tmp_path, "acuity", cells)
    assert levels == cells and "read as decimal" in labels.notes[0]
    for logmar in (["0.5", "-0.1"], ["0.5", "1.3"], ["0", "0", "0", "0.1", "0.5"]):
        with pytest.raises(InputError, match="may be logMAR"):
            levels_of(tmp_path, "acuity", logmar)
    with pytest.raises(InputError, match="not headed as decimal"):
        levels_of(tmp_path, "logMAR", cells, "decimal")


def test_another_column_is_never_taken_for_acuity():
    with pytest.raises(InputError, match="give the levels of 'dme_risk'"):
        Scale.of("dme_risk", None, None)
    assert not Scale.of("haze", ACUITY_SCALE.levels, None).is_acuity
    assert Scale.of("BCVA", None, None).is_acuity


def test_levels_may_be_numbers_or_words():
    numbers, words = Scale.of("grade", "0, 1,4", None), Scale.of("grade", "none,Mild,severe", None)
    assert (numbers.index("4.0"), words.index(" MILD ")) == (2, 1)
    assert numbers.nearest([-1, 0.5, 2.4, 9]).tolist() == [0, 1, 1, 2]
    for levels in ("1", "0,0", "0,,1", "2,1,0"):
        with pytest.raises(InputError, match="levels"):
            Scale.of("grade", levels, None)


def test_an_empty_label_is_listed_and_not_learnt(tmp_path):
    levels, labels = levels_of(tmp_path, "acuity", ["6/6", "", "n/a"])
    assert levels == ["1.0"] and [row for row, _, _ in labels.left_out] == [3, 4]


@pytest.mark.parametrize("image", ["../other.jpg", "..\\other.jpg", "{outside}/other.jpg", "link/other.jpg"])
def test_an_uploaded_table_cannot_name_a_file_outside_its_folder(tmp_path, image):
    (inside := tmp_path / "upload").mkdir()
    (inside / "link").symlink_to(tmp_path)
    (table := inside / "labels.csv").write_text(f"image,acuity\n{image.format(outside=tmp_path)},6/6\n")
    assert read_labels(table, ACUITY_SCALE, None, None).rows
    with pytest.raises(InputError, match="row 2, column 'image'"):
        read_labels(table, ACUITY_SCALE, None, None, confined=True)

"""The lens forms after a double click, Back, or a colleague's change."""

import pytest

from tests.iol.web.test_pages_and_api import IOLCON, upload
from tests.web.staff.mishaps import double_click

LENSES = "/staff/iol/lenses"


@pytest.fixture
def desks(desk_of):
    desks = desk_of("clinician"), desk_of("nurse")
    for desk in desks:
        desk.open(LENSES)
    return desks


def test_a_double_click_keeps_or_removes_a_lens_once(desks):
    desk, _ = desks
    page = double_click(desk.fill(typed_name="Test lens", typed_a_constant="119.3"), "Keep")
    assert len(page.texts("//tbody/tr")) == 1
    assert "There are none yet" in double_click(desk, "Remove").text


def test_a_stale_form_asks_before_replacing_a_colleagues_constants(desks):
    mine, theirs = desks
    theirs.fill(typed_name="Test lens", typed_a_constant="119.3").press("Keep")
    page = mine.fill(typed_name="test lens", typed_a_constant="118.4").press("Keep", 409)
    assert ("119.3" in page.text, "118.4" in page.text) == (True, True)
    assert "119.3" in theirs.open(LENSES).text
    assert "119.3" not in mine.press("Replace").text
    assert "118.9" in mine.fill(typed_name="Test lens", typed_a_constant="118.9").press("Keep").text


def test_a_stale_list_does_not_remove_lenses_imported_since(desks):
    mine, theirs = desks
    upload(mine, LENSES, "Import", IOLCON, "lenses.xml")
    upload(theirs, LENSES, "Import", IOLCON.replace(b"Mono 1", b"Mono 9"), "lenses.xml")
    assert "have changed" in mine.press("Remove all imported", 422).text
    assert "Mono 9" in mine.open(f"{LENSES}/import").text
    assert "There are none yet" in double_click(mine, "Remove all imported").text

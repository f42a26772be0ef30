import pytest

from eyedesk.clinic import queue, settings, visits
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.visits import search
from eyedesk.clinic.visits.decisions import Override
from eyedesk.errors import FieldError
from tests.clinic.samples import ADMINISTRATOR, CLINICIAN, GREEN, NURSE, ORANGE, RED, arrive, intake, set_up


def alerts(clinic):
    return [visit.id for visit in queue.current(clinic, NURSE).alerts]


def test_the_queue_is_ordered_by_level_then_wait_and_marks_the_overdue(clinic, clock):
    settings.change(clinic, ADMINISTRATOR, settings.Settings(wait_orange=25))
    for answers in (GREEN, ORANGE, ORANGE, RED):
        clock.advance(minutes=20)
        arrive(clinic, answers)
    rows = [(w.visit.id, w.minutes, w.overdue) for w in queue.current(clinic, NURSE).waiting]
    assert rows == [(4, 0, False), (2, 40, True), (3, 20, False), (1, 60, False)]


def test_an_urgent_patient_who_leaves_raises_an_alert_until_followed_up(clinic):
    for answers in (GREEN, ORANGE, RED):
        visits.move(clinic, NURSE, arrive(clinic, answers).id, "left_unseen", version=1)
    assert alerts(clinic) == [3, 2]
    with pytest.raises(FieldError, match="say what was done"):
        visits.follow_up(clinic, NURSE, 3, version=2, note="")
    visits.follow_up(clinic, NURSE, 3, version=2, note="Phoned; coming back")
    assert alerts(clinic) == [2]
    assert queue.count_alerts(clinic, NURSE) == 1


def test_an_urgent_patient_who_never_arrives_raises_an_alert(clinic, clock):
    for answers in (GREEN, ORANGE, RED, RED):
        create_visit(clinic, NURSE, intake(answers), state="expected")
    visits.move(clinic, NURSE, 4, "waiting", version=1)
    visits.move(clinic, NURSE, arrive(clinic, ORANGE).id, "booked", version=1)
    clock.advance(minutes=59)
    assert (alerts(clinic), len(queue.current(clinic, NURSE).expected)) == ([], 3)
    clock.advance(minutes=1)
    assert alerts(clinic) == [3]
    clock.advance(days=30)
    assert sorted(alerts(clinic)) == [2, 3, 5]
    assert not queue.current(clinic, NURSE).expected


def test_an_absent_patient_whose_level_rises_raises_an_alert(sqlite_clinic):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic).id, "left_unseen", version=1)
    reassess(sqlite_clinic, NURSE, 1, intake(RED), version=2)
    assert alerts(sqlite_clinic) == [1]


def test_reds_for_whom_minutes_matter_come_first(clinic, clock):
    graft = GREEN | {"eye_surgery": ["corneal_graft"], "red_eye": "mild", "reduced_vision": "yes"}
    create_visit(clinic, NURSE, intake(), override=Override(level="red", reason="Unwell"))
    for answers in (graft, RED, GREEN | {"stroke_signs": "yes"}):
        clock.advance(minutes=10)
        arrive(clinic, answers)
    rows = [(w.visit.id, w.visit.level, w.visit.immediate) for w in queue.current(clinic, NURSE).waiting]
    assert rows == [(3, "red", True), (4, "red", True), (1, "red", False), (2, "red", False)]


@pytest.mark.parametrize(
    ("state", "away", "waited"),
    [
        ("left_unseen", 30, 40),
        ("left_unseen", 28 * 60, 0),
        ("booked", 30, 0),
        ("seen", 2, 12),
        ("seen", 30, 0),
    ],
)
def test_only_a_slip_or_a_short_absence_keeps_a_place(sqlite_clinic, clock, state, away, waited):
    arrived_at = arrive(sqlite_clinic).arrived_at
    clock.advance(minutes=10)
    visits.move(sqlite_clinic, NURSE, 1, state, version=1)
    clock.advance(minutes=away)
    assert visits.move(sqlite_clinic, NURSE, 1, "waiting", version=2).arrived_at == arrived_at
    assert queue.current(sqlite_clinic, NURSE).waiting[0].minutes == waited


@pytest.mark.parametrize("state", ["expected", "left_unseen", "booked"])
def test_an_alert_returns_until_its_cause_is_gone_or_a_clinician_ends_it(sqlite_clinic, clock, state):
    visit = create_visit(sqlite_clinic, NURSE, intake(RED), state="expected")
    if state != "expected":
        visit = visits.move(sqlite_clinic, NURSE, 1, state, version=1)
    for _ in range(2):
        clock.advance(minutes=60)
        assert alerts(sqlite_clinic) == [1]
        version = visit.version
        for _ in range(2):  # a double click
            visit = visits.follow_up(sqlite_clinic, NURSE, 1, version=version, note="Phoned")
        assert alerts(sqlite_clinic) == []
    ending = {"version": visit.version, "note": "Declines to come", "final": True}
    with pytest.raises(FieldError, match="only a named clinician"):
        visits.follow_up(sqlite_clinic, NURSE, 1, **ending)
    visits.follow_up(sqlite_clinic, CLINICIAN, 1, **ending)
    clock.advance(days=9)
    assert alerts(sqlite_clinic) == []


@pytest.mark.parametrize("state", ["transferred", "booked"])
def test_a_move_that_clears_an_alert_needs_a_note(sqlite_clinic, state):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, RED).id, "left_unseen", version=1)
    with pytest.raises(FieldError, match="this clears an alert"):
        visits.move(sqlite_clinic, NURSE, 1, state, version=2)
    visits.move(sqlite_clinic, NURSE, 1, state, version=2, note="The other site, at 14:00")
    assert alerts(sqlite_clinic) == []


@pytest.mark.parametrize("state", ["seen", "transferred"])
def test_a_patient_who_gets_worse_after_being_dealt_with_raises_an_alert(sqlite_clinic, state):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic, ORANGE).id, state, version=1)
    reassess(sqlite_clinic, NURSE, 1, intake(ORANGE | {"itching": "yes"}), version=2)
    assert alerts(sqlite_clinic) == []
    reassess(sqlite_clinic, NURSE, 1, intake(RED), version=3)
    assert alerts(sqlite_clinic) == [1]
    visits.move(sqlite_clinic, NURSE, 1, "waiting", version=4)
    assert alerts(sqlite_clinic) == []


def test_a_seen_red_raises_an_alert_once_minutes_matter(sqlite_clinic):
    create_visit(sqlite_clinic, NURSE, intake(), override=Override(level="red", reason="Unwell"))
    visits.move(sqlite_clinic, NURSE, 1, "seen", version=1)
    reassess(sqlite_clinic, NURSE, 1, intake(RED), version=2)
    assert alerts(sqlite_clinic) == [1]


@pytest.mark.parametrize("recent", [1000, 0])
def test_search_forgives_accents_spacing_and_a_slip(clinic, monkeypatch, recent):
    monkeypatch.setattr(search, "_RECENT_VISITS", recent)
    typed_for = {
        "Søren Ødegård": ("soren odegard", "odegard", "odegaard", "12 Mar 1950", "sorn March 12, 1950"),
        "Łukasz Wałęsa": ("lukasz walesa", "walesa lukas", "lukasz wlaesa"),
        "Nguyễn Đức": ("nguyen duc", "duc"),
        "Ali Yılmaz": ("ali yilmaz", "yilmas"),  # noqa: RUF001
        "Test O'Neill": ("o neill", "oneill", "o neill test", "oneil"),
        "Test McDonald": ("mc donald", "test mc donald", "macdonald"),
        "Ana García López": ("garcialopez", "garcia-lopez ana", "ana garcialopes", "ana lopes"),
        "Test van der Berg": ("vanderberg", "van der berg", "berg test"),
    }
    for name in typed_for:
        arrive(clinic, name=name, born="12/3/1950" if name.startswith("S") else None)
    for name, texts in typed_for.items():
        found = {text: [v.patient.name for v in search.find(clinic, NURSE, text).visits] for text in texts}
        assert found == {text: [name] for text in texts}


def test_a_near_match_comes_after_an_exact_one_and_dates_follow_the_clinic(sqlite_clinic):
    arrive(sqlite_clinic, name="Test Smith", born="1950-03-12")
    arrive(sqlite_clinic, name="Test Smyth", born="1950-12-03")
    found = search.find(sqlite_clinic, NURSE, "smith")
    assert ([visit.id for visit in found.visits], found.near) == ([1, 2], {2})
    set_up(sqlite_clinic, date_order="month_first")
    assert [visit.id for visit in search.find(sqlite_clinic, NURSE, "3/12/1950").visits] == [1]


@pytest.mark.parametrize("recent", [1000, 0])
def test_search_finds_recent_and_old_visits(clinic, monkeypatch, recent):
    monkeypatch.setattr(search, "_RECENT_VISITS", recent)
    arrive(clinic, name="Tést Middle O'Patient", born="3/2/1960", number="943 476 5919")
    arrive(clinic, name="Test Другой", number="03021960")
    arrive(clinic, name="Unknown")
    visits.move(clinic, NURSE, 2, "seen", version=1)
    expected = {
        **dict.fromkeys(
            ("opatient", "O'PAT", "test opa", "opatient, test", "te opatient", "test mid opat"), (1,)
        ),
        **dict.fromkeys(("3/2/1960", "1960-02-03 test", "9434765919", "943 476 5919", "visit 1"), (1,)),
        **{"test": (2, 1), "03021960": (2, 1), "другой": (2,), "unk": (3,), "": (3, 2, 1)},
        **dict.fromkeys(("tient", "%", "_", "4/2/1960", "3/2/1960 unknown", "\x00x", "9" * 300), ()),
    }
    found = {text: tuple(v.id for v in search.find(clinic, NURSE, text).visits) for text in expected}
    assert found == expected
    assert [[v.id for v in search.find(clinic, NURSE, text, "seen").visits] for text in ("", "test")] == [
        [2],
        [2],
    ]


def test_search_says_when_there_are_more(sqlite_clinic, monkeypatch):
    monkeypatch.setattr(search, "MOST_FOUND", 2)
    for _ in range(3):
        arrive(sqlite_clinic)
    found = search.find(sqlite_clinic, NURSE, "test")
    assert ([visit.id for visit in found.visits], found.more) == ([3, 2], True)


def test_an_administrator_sees_no_patients(sqlite_clinic):
    for look in (queue.current, lambda c, a: search.find(c, a, "test"), lambda c, a: visits.get(c, a, 1)):
        with pytest.raises(NotAllowed):
            look(sqlite_clinic, ADMINISTRATOR)


@pytest.mark.parametrize("state", ["booked", "left_unseen"])
def test_a_patient_who_comes_back_is_checked_in_by_a_reassessment(sqlite_clinic, state):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic).id, state, version=1)
    assert reassess(sqlite_clinic, NURSE, 1, intake(), version=2, arrived=True).state == "waiting"


def test_a_patient_who_was_seen_and_booked_is_chased_once_they_are_worse(sqlite_clinic, clock):
    visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic).id, "seen", version=1)
    visits.move(sqlite_clinic, NURSE, 1, "booked", version=2)
    reassess(sqlite_clinic, NURSE, 1, intake(RED), version=3)
    clock.advance(minutes=60)
    assert alerts(sqlite_clinic) == [1]


def test_an_alert_cannot_be_cleared_before_it_is_raised(sqlite_clinic, clock):
    create_visit(sqlite_clinic, NURSE, intake(RED), state="expected")
    with pytest.raises(FieldError, match="no alert"):
        visits.follow_up(sqlite_clinic, NURSE, 1, version=1, note="On their way")
    clock.advance(minutes=60)
    assert alerts(sqlite_clinic) == [1]

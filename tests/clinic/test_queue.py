import pytest

from eyedesk.clinic import queue, search, settings, visits
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.errors import NotAllowed
from eyedesk.errors import FieldError
from tests.clinic.samples import ADMINISTRATOR, GREEN, NURSE, ORANGE, RED, arrive, intake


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


def test_someone_marked_by_mistake_keeps_their_place_but_a_booked_return_does_not(sqlite_clinic, clock):
    for state in ("left_unseen", "booked"):
        visits.move(sqlite_clinic, NURSE, arrive(sqlite_clinic).id, state, version=1)
    clock.advance(minutes=30)
    for id in (1, 2):
        visits.move(sqlite_clinic, NURSE, id, "waiting", version=2)
    assert [row.minutes for row in queue.current(sqlite_clinic, NURSE).waiting] == [30, 0]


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
        **dict.fromkeys(("atient", "%", "_", "4/2/1960", "3/2/1960 unknown", "\x00x", "9" * 300), ()),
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

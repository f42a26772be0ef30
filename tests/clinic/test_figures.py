from datetime import UTC, date, datetime

import pytest

from eyedesk.clinic import figures as module
from eyedesk.clinic import settings, visits
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.figures import UnderTriaged, figures
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.visits import hand_ins
from eyedesk.clinic.visits.decisions import Override
from eyedesk.web.learning.charts import Chart, Series
from eyedesk.web.learning.dashboard import Dashboard, Missed
from tests.clinic.samples import (
    ADMINISTRATOR,
    CLINICIAN,
    GREEN,
    NURSE,
    ORANGE,
    RED,
    arrive,
    close,
    intake,
    set_up,
    trail,
)

DAY = date(2026, 7, 2)


def overridden(clinic, answers, level):
    return create_visit(clinic, CLINICIAN, intake(answers), override=Override(level=level, reason="A test"))


def test_the_figures_count_a_known_day(clinic, clock):
    settings.change(clinic, ADMINISTRATOR, settings.Settings(time_zone="Europe/London"))
    clock.time = datetime(2026, 6, 1, tzinfo=UTC)
    close(clinic, arrive(clinic, RED))  # before the period
    clock.time = datetime(2026, 7, 1, 23, 30, tzinfo=UTC)  # already the next day in London
    red, raised, lowered = (
        arrive(clinic, RED),
        overridden(clinic, GREEN, "red"),
        overridden(clinic, RED, "yellow"),
    )
    visits.move(clinic, NURSE, arrive(clinic, ORANGE).id, "left_unseen", version=1)
    clock.advance(minutes=2)
    close(clinic, red)
    clock.advance(minutes=10)
    close(clinic, raised, treatment="urgent_operation")
    close(clinic, lowered)

    found = figures(clinic, CLINICIAN, 7)
    assert (len(found.spans), found.spans[-1]) == (7, DAY)
    assert found.volume == {(DAY, "red"): 2, (DAY, "orange"): 1, (DAY, "yellow"): 1}
    assert found.overrides == {(DAY, "raised"): 1, (DAY, "lowered"): 1}
    assert +found.left_unseen == {"orange": 1}
    red = found.waits["red"]
    assert (red.median.value, red.ninetieth.value, red.target) == (7, 11, 5)
    assert (red.within_target.hits, red.within_target.rows, red.median.low) == (1, 2, None)
    assert (red.within_target.low, red.within_target.high) == pytest.approx((0.095, 0.905), abs=0.001)
    assert Dashboard(found).missed[0] == Missed("red", closed=3, recommended=1, decided=1)
    assert set(found.under_triaged) == {
        UnderTriaged(raised.id, "green", "red", "red"),
        UnderTriaged(lowered.id, "red", "yellow", "red"),
    }
    assert trail(clinic, record=f"visit {raised.id}")[0].action == "saw under-triaged visits"

    by_week = figures(clinic, ADMINISTRATOR, 91)
    assert (len(by_week.spans), by_week.volume.total(), by_week.under_triaged) == (13, 5, [])
    with pytest.raises(NotAllowed):
        figures(clinic, NURSE, 7)


def play(clinic, clock, visit, *steps):
    """Each step is a state to move to, answers to reassess with, or minutes to let pass."""
    for step in steps:
        if isinstance(step, int):
            clock.advance(minutes=step)
        elif isinstance(step, str):
            visit = visits.move(clinic, NURSE, visit.id, step, version=visit.version)
        else:
            visit = reassess(clinic, NURSE, visit.id, intake(step), version=visit.version)
    return visit


@pytest.mark.parametrize(
    "steps",
    [
        (120, "seen", 10, "booked", 1440, "waiting", 2, "seen"),
        (120, "booked", 1440, "waiting", 2, "seen"),
        (120, "transferred"),
        (60, "left_unseen", 30, "waiting", 30, "seen"),
        (2, "seen", 1, "waiting", 117, "seen"),
    ],
)
def test_nothing_that_happens_later_shortens_a_wait(sqlite_clinic, clock, steps):
    play(sqlite_clinic, clock, arrive(sqlite_clinic, RED), *steps)
    found = figures(sqlite_clinic, CLINICIAN, 7)
    assert (found.waits["red"].median.value, found.waits["red"].within_target.hits) == (120, 0)
    assert found.left_unseen.total() == 0


@pytest.mark.parametrize(("state", "left_unseen"), [("booked", 0), ("left_unseen", 1)])
def test_someone_seen_days_later_was_not_seen_within_target(sqlite_clinic, clock, state, left_unseen):
    play(sqlite_clinic, clock, arrive(sqlite_clinic, RED), 2, state, 2880, "waiting", 2, "seen")
    found = figures(sqlite_clinic, CLINICIAN, 7)
    assert (found.waits, found.left_unseen.total()) == ({}, left_unseen)


@pytest.mark.parametrize("steps", [(30, "seen", RED), (30, RED, 1, "seen")])
def test_under_triage_goes_by_the_level_at_which_the_patient_waited(sqlite_clinic, clock, steps):
    close(sqlite_clinic, play(sqlite_clinic, clock, arrive(sqlite_clinic), *steps), "acute_angle_closure")
    assert figures(sqlite_clinic, CLINICIAN, 7).under_triaged == [UnderTriaged(1, "green", "green", "red")]


def test_only_those_who_came_are_visits_and_nobody_is_counted_twice(sqlite_clinic, clock):
    set_up(sqlite_clinic, accept_hand_ins=True)
    hand_ins.hand_in(sqlite_clinic, PatientDetails(name="x"), RED, consent=True, address="home")
    play(sqlite_clinic, clock, create_visit(sqlite_clinic, NURSE, intake(), state="expected"), "left_unseen")
    play(sqlite_clinic, clock, arrive(sqlite_clinic), "seen", "booked", 1440, "left_unseen")
    found = figures(sqlite_clinic, CLINICIAN, 7)
    assert (found.volume.total(), found.not_come) == (1, {"self-triages": 1, "referrals": 1})
    assert (found.waits["green"].median.rows, found.left_unseen.total(), found.missed_reviews) == (1, 0, 1)


def test_the_interval_of_a_median_is_the_textbooks():
    """Of 100 values, the 40th and the 61st."""
    median = module._quantile(list(range(1, 101)), 0.5)
    assert (median.low, median.high) == (40, 61)


def test_only_the_newest_visits_are_read(sqlite_clinic, clock, monkeypatch):
    monkeypatch.setattr(module, "MOST_VISITS", 2)
    for answers in (GREEN, RED, RED):
        clock.advance(days=1)
        arrive(sqlite_clinic, answers)
    found = figures(sqlite_clinic, CLINICIAN, 28)
    assert (found.cut_short, len(found.spans), [level for _, level in found.volume]) == (
        True,
        2,
        ["red", "red"],
    )


def test_columns_are_drawn_to_a_round_scale_from_zero():
    series = [Series("a", "dark", [3, 0]), Series("b", "light", [6, None])]
    stacked, beside = (Chart("", ["x", "y"], series, stacked) for stacked in (True, False))
    assert stacked.ticks == [(0, 100), (5, 50), (10, 0)]
    assert [(column.y, column.height) for column in stacked.columns] == [(70, 30), (10, 60)]
    assert [(column.label, column.height) for column in beside.columns] == [("3", 50), ("6", 100), ("0", 0)]

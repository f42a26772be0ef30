"""The public cannot bury the clinic, and is not kept on its books."""

import threading
import time

import pytest

from eyedesk.clinic import queue, visits
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.errors import NotAllowed
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.storage import erasure
from eyedesk.clinic.storage.erasure import erase_unclaimed_hand_ins
from eyedesk.clinic.visits import hand_ins, search
from tests.clinic.samples import NURSE, ORANGE, RED, arrive, intake, set_up, trail


def send(clinic, name="Test Sender"):
    return hand_ins.hand_in(clinic, PatientDetails(name=name), RED, consent=True, address="home")


def names(clinic):
    return {visit.patient.name for visit in search.find(clinic, NURSE, "").visits}


def test_nothing_can_be_sent_until_an_administrator_allows_it(sqlite_clinic):
    with pytest.raises(NotAllowed):
        send(sqlite_clinic)


def test_a_flood_displaces_no_referral_and_no_alert(clinic, clock, monkeypatch):
    monkeypatch.setattr(queue, "MOST_LISTED", 4)
    set_up(clinic, accept_hand_ins=True, arrive_orange=60)
    for _ in range(5):
        create_visit(clinic, NURSE, intake(ORANGE), state="expected")
    for _ in range(9):
        send(clinic)
    clock.advance(minutes=60)
    found = queue.current(clinic, NURSE)
    assert (len(found.expected), len(found.hand_ins), found.more_hand_in_alerts) == (5, 4, 6)
    assert [visit.level for visit in found.alerts] == ["orange"] * 5 + ["red"] * 3
    assert queue.count_alerts(clinic, NURSE) == 8


def test_only_those_whose_sender_never_came_are_erased_and_only_in_time(clinic, clock):
    set_up(clinic, accept_hand_ins=True, keep_hand_ins_days=10)
    for name in ("Never Came", "Did Not Come", "Came", "Assessed", "Booked", "Came Later"):
        send(clinic, name)
    for id, state in ((2, "left_unseen"), (3, "waiting"), (5, "booked")):
        visits.move(clinic, NURSE, id, state, version=1)
    reassess(clinic, NURSE, 4, intake(RED, "Assessed"), version=1)
    clock.advance(days=9)
    assert arrive(clinic, name="Came Later", patient_id=6).id == 7
    assert erase_unclaimed_hand_ins(clinic) == 0
    clock.advance(days=1)
    assert erase_unclaimed_hand_ins(clinic) == 2
    assert names(clinic) == {"Came", "Assessed", "Booked", "Came Later"}
    assert {entry.visit_id for entry in trail(clinic, by="retention")} == {1, 2}


def test_a_worker_erases_them_unasked(sqlite_clinic, clock):
    set_up(sqlite_clinic, accept_hand_ins=True)
    send(sqlite_clinic)
    clock.advance(days=30)
    erasure.enforce_retention(sqlite_clinic, stop := threading.Event())
    stop.set()
    deadline = time.monotonic() + 20
    while names(sqlite_clinic):
        assert time.monotonic() < deadline
        time.sleep(0.05)

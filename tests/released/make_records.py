"""Makes the released database and backup from simulated patients. It runs only against commit 47d94af.

PYTHONPATH=CHECKOUT_OF_47d94af python -P tests/released/make_records.py
"""

import gzip
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from eyedesk.clinic import Clinic, Database, hand_ins, settings, staff, tokens, visits
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.backup import back_up
from eyedesk.clinic.decisions import Override
from eyedesk.clinic.intake import Intake, PatientDetails
from eyedesk.clinic.outcomes import Outcome, close_visit
from eyedesk.clinic.roles import COMMAND_LINE


def fill(database):
    time = [datetime(2026, 12, 1, 9, tzinfo=UTC)]
    clinic = Clinic(database, now=lambda: time[0])
    nurse, clinician, _ = (
        staff.choose_password(
            clinic,
            staff.add(clinic, COMMAND_LINE, staff.Account(username=role, name=f"Test {role}", roles=(role,))),
            "lamp gravel thistle",
        )
        for role in ("nurse", "clinician", "administrator")
    )
    tokens.issue(clinic, COMMAND_LINE, tokens.NewToken(name="Records system", role="nurse"))
    settings.change(clinic, COMMAND_LINE, settings.Settings(wait_orange=45, time_zone="Europe/London"))
    well = {id: q.absent for id, q in clinic.assessor().knowledge.questions.items() if q.absent}
    itch = well | {"itching": "yes", "other_eyes": "both", "other_duration": "over_1_month"}
    splash = well | {"chemical_splash": "yes"}

    def intake(patient, answers, **examination):
        return Intake.read({"patient": patient, "answers": answers, "examination": examination})

    def later(minutes):
        time[0] += timedelta(minutes=minutes)

    # Visits 1 and 2: a long wait and a review, then a return at which the record was forgotten.
    known = {"name": "Tést Ødegård", "born": "1950-03-12", "number": "H7003", "phone": "0100"}
    history = {"eye_surgery": ["corneal_graft"], "surgery_elapsed": "over_2_months", "contact_lenses": "yes"}
    found = {"drug_allergies": "Penicillin", "medicines": "Timolol", "only_seeing_eye": "yes"}
    create_visit(clinic, nurse, intake(known, splash | history, **found))
    for version, (minutes, state) in enumerate([(120, "seen"), (10, "booked"), (1440, "waiting")], 1):
        later(minutes)
        visits.move(clinic, nurse, 1, state, version=version)
    later(2)
    outcome = Outcome(
        condition="other", diagnosis="Rare", urgency="red", treatment="none", note="Review. Drops"
    )
    close_visit(clinic, clinician, 1, outcome, version=4)
    later(60)
    create_visit(clinic, nurse, intake(known, itch))
    close_visit(clinic, clinician, 2, Outcome(condition="dry_eye", treatment="none"), version=1)

    # Visit 3: a flag that a nurse withdrew alone. Visits 4 and 5: a red that can wait, and one that cannot.
    create_visit(clinic, nurse, intake({"name": "Test Lowered"}, splash | {"age": 40}))
    later(1)
    lowered = intake({"name": "Test Lowered"}, itch | {"age": 40})
    reassess(clinic, nurse, 3, lowered, version=1, override=Override(level="green", reason="Only water"))
    raised = Override(level="red", reason="Unwell")
    create_visit(clinic, nurse, intake({"name": "Test Raised"}, itch | {"age": 24}), override=raised)
    later(5)
    create_visit(clinic, nurse, intake({"name": "Test Splash"}, splash | {"age": 82}))

    # Visit 6: a self-triage whose sender never came. Visit 7: a red who left, and was phoned.
    hand_ins.hand_in(clinic, PatientDetails(name="Test Sender"), splash, consent=True, address="home")
    create_visit(clinic, nurse, intake({"name": "Test Left"}, splash | {"age": 30}))
    visits.move(clinic, nurse, 7, "left_unseen", version=1)
    visits.follow_up(clinic, nurse, 7, version=2, note="Phoned")
    return clinic


if __name__ == "__main__":
    here = Path(__file__).parent
    with TemporaryDirectory() as folder:
        database = Database.in_folder(folder)
        back_up(fill(database), COMMAND_LINE, here / "backup.gz")
        database.close()
        (here / "clinic.sqlite3.gz").write_bytes(gzip.compress(database.file.read_bytes()))

"""Backup, restore, export and erasure."""

import csv
import gzip

import pytest

from eyedesk.answers.cases import read_cases
from eyedesk.clinic import settings, visits
from eyedesk.clinic.access import sign_ins
from eyedesk.clinic.access.roles import COMMAND_LINE
from eyedesk.clinic.assessments import create_visit
from eyedesk.clinic.errors import NotFound, StorageError
from eyedesk.clinic.storage import erasure
from eyedesk.clinic.storage.backup import back_up, restore
from eyedesk.clinic.storage.export import export_visits
from eyedesk.clinic.storage.tables import AuditEntry, Base
from eyedesk.clinic.visits import search
from eyedesk.clinic.visits.decisions import Override
from eyedesk.clinic.visits.outcomes import Outcome, close_visit
from eyedesk.errors import InputError
from tests.clinic.samples import CLINICIAN, NURSE, ORANGE, PASSWORD, arrive, employ, intake, trail

pytestmark = pytest.mark.usefixtures("quick_passwords")


def private_visit(clinic):
    notes = dict.fromkeys(("note", "medicines", "drug_allergies"), "private words")
    answers = ORANGE | {"systemic": ["diabetes", "thyroid"]}
    found = intake(answers, "Private Name", notes, born="3/2/1925", number="PRIVATE1", phone="private")
    visit = create_visit(clinic, NURSE, found, override=Override(level="red", reason="private reason"))
    outcome = Outcome(condition="dry_eye", treatment="none", note="private note")
    return close_visit(clinic, CLINICIAN, visit.id, outcome, version=1)


def contents(clinic, but=()):
    with clinic.database.reading() as session:
        return {
            name: session.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in Base.metadata.tables.items()
            if name not in but
        }


def test_a_backup_moves_the_records_between_databases_and_back(clinic, sqlite_clinic, open_clinic, tmp_path):
    signed_in = sign_ins.start(sqlite_clinic, employ(sqlite_clinic, "nurse"))
    settings.change(sqlite_clinic, COMMAND_LINE, settings.Settings(wait_red=1))
    private_visit(sqlite_clinic)
    last = open_clinic(f"sqlite:///{tmp_path}/last.sqlite3")
    for source, name, target in ((sqlite_clinic, "one.gz", clinic), (clinic, "two.gz", last)):
        back_up(source, COMMAND_LINE, tmp_path / name)
        restore(target, COMMAND_LINE, tmp_path / name)
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
        before, after = (contents(each, ["sign_ins", "invitations"]) for each in (source, target))
        assert after["audit_trail"].pop().action == "restored a backup"
        assert after == before
    assert sign_ins.resume(clinic, signed_in) is None
    assert sign_ins.authenticate(clinic, "nurse", PASSWORD, "here")
    assert arrive(clinic).id == 2
    with pytest.raises(StorageError), clinic.database.writing() as session:
        session.query(AuditEntry).delete()


def test_a_backup_holds_no_cookie_secret_and_replaces_no_file(sqlite_clinic, tmp_path):
    secret = settings.cookie_secret(sqlite_clinic)
    back_up(sqlite_clinic, COMMAND_LINE, path := tmp_path / "backup.gz")
    assert secret.encode() not in gzip.decompress(path.read_bytes())
    with pytest.raises(InputError, match="already exists"):
        back_up(sqlite_clinic, COMMAND_LINE, path)


def test_a_restore_is_whole_or_nothing_and_overwrites_nothing(clinic, sqlite_clinic, tmp_path):
    private_visit(sqlite_clinic)
    back_up(sqlite_clinic, COMMAND_LINE, path := tmp_path / "backup.gz")
    lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
    cut = [gzip.compress(b"".join(kept)) for kept in (lines[:-1], lines[:1] + lines[2:], [b"[1]"])]
    for damaged in (*cut, path.read_bytes()[:-30], b"", b"text"):
        (tmp_path / "damaged.gz").write_bytes(damaged)
        with pytest.raises(InputError, match="not a whole eyedesk backup"):
            restore(clinic, COMMAND_LINE, tmp_path / "damaged.gz")
        assert not any(contents(clinic).values())
    arrive(clinic)
    with pytest.raises(InputError, match="already holds records"):
        restore(clinic, COMMAND_LINE, path)


def test_erasure_leaves_nothing_of_one_patient_and_all_of_another(clinic):
    kept = arrive(clinic)
    erased = [private_visit(clinic).id, private_visit(clinic).id]
    patient, count = erasure.find_patient(clinic, COMMAND_LINE, number="private-1")
    assert count == 2
    erasure.erase(clinic, COMMAND_LINE, patient.id)
    assert "private" not in str(contents(clinic)).lower()
    assert [visit.id for visit in search.find(clinic, NURSE, "").visits] == [kept.id]
    with pytest.raises(NotFound):
        visits.get(clinic, NURSE, erased[0])
    assert trail(clinic, record=f"visit {erased[0]}")[0].action == "erased a patient"


def test_erasure_leaves_no_trace_in_sqlites_files(sqlite_clinic):
    def on_disk():
        return b"".join(file.read_bytes() for file in sqlite_clinic.database.file.parent.iterdir()).lower()

    patient_id = private_visit(sqlite_clinic).patient_id
    assert b"private" in on_disk()
    erasure.erase(sqlite_clinic, COMMAND_LINE, patient_id)
    assert b"private" not in on_disk()


def test_an_erased_patients_ids_are_not_reused_even_after_a_restore(clinic, sqlite_clinic, tmp_path):
    erasure.erase(sqlite_clinic, COMMAND_LINE, arrive(sqlite_clinic).patient_id)
    back_up(sqlite_clinic, COMMAND_LINE, tmp_path / "backup.gz")
    restore(clinic, COMMAND_LINE, tmp_path / "backup.gz")
    assert [(v.id, v.patient_id) for v in (arrive(clinic), arrive(sqlite_clinic))] == [(2, 2), (2, 2)]


def test_the_export_names_nobody_and_can_be_trained_on(clinic, tmp_path):
    private_visit(clinic)
    private_visit(clinic)
    arrive(clinic)
    paths = [tmp_path / "all.csv", tmp_path / "closed.csv"]
    assert export_visits(clinic, COMMAND_LINE, paths[0]) == 3
    assert export_visits(clinic, COMMAND_LINE, paths[1], closed_only=True) == 2
    rows, again = (list(csv.DictReader(path.read_text().splitlines())) for path in paths)
    assert "private" not in str(rows).lower()
    assert (rows[0]["age"], rows[0]["systemic"], rows[0]["final_level"]) == ("90", "diabetes|thyroid", "red")
    assert rows[0]["patient"] == rows[1]["patient"] != again[0]["patient"]
    for ecode, label in ((1, "green"), (2, "orange")):
        assert (
            read_cases(paths[0], clinic.assessor().knowledge, "triage", ecode).labels.tolist() == [label] * 2
        )

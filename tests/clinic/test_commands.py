import pytest
from click.testing import CliRunner

from eyedesk.cli import main
from eyedesk.clinic.access import staff
from eyedesk.clinic.visits import search
from tests.clinic.samples import NURSE, arrive


@pytest.fixture
def run(clinic, database_url):
    def command(*arguments, url=database_url, **options):
        return CliRunner().invoke(
            main, list(map(str, arguments)), env={"EYEDESK_DATABASE_URL": url}, **options
        )

    arrive(clinic, number="A1")
    return command


def test_backup_restore_and_export(run, tmp_path):
    assert "Visits: 1." in run("backup", tmp_path / "backup.gz").output
    assert "already holds records" in run("restore", tmp_path / "backup.gz").output
    new = f"sqlite:///{tmp_path}/new/clinic.sqlite3"
    assert "there are no records" in run("backup", tmp_path / "nothing.gz", url=new).output
    assert run("restore", tmp_path / "backup.gz", url=new).exit_code == 0
    assert "Visits: 1." in run("export", tmp_path / "visits.xlsx", url=new).output


def test_erase_asks_first(run, clinic):
    assert run("erase").exit_code == 2
    assert "No patient has" in run("erase", "--number", "B2").output
    assert "Erase Test Patient" in run("erase", "--number", "a1", input="n\n").output
    assert search.find(clinic, NURSE, "").visits
    assert run("erase", "--visit", 1, "--yes").exit_code == 0
    assert not search.find(clinic, NURSE, "").visits


def test_recover_admin_prints_a_working_link(run, clinic):
    secret = run("recover-admin", "rescuer").output.strip().rpartition("/")[2]
    assert staff.invited(clinic, secret).roles == ["administrator"]

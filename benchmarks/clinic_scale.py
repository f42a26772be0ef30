"""Times the staff's pages with a million stored visits against a thousand.

    python -m benchmarks.clinic_scale [--database sqlite|postgres]

Both clinics have the same day in progress. Each past visit has its own simulated patient, search keys, an
allergy, an audit entry, two events and an assessment. Its JSON, which no timed page reads, is empty.
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, product
from typing import Any

import click
from sqlalchemy import Connection, text

from eyedesk.clinic import Clinic, Database, visits
from eyedesk.clinic.access import staff
from eyedesk.clinic.assessments import create_visit
from eyedesk.clinic.patients import index
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.web import create_app
from tests.clinic.postgres import Postgres
from tests.clinic.samples import GREEN, NURSE, ORANGE, PASSWORD, employ, intake
from tests.web.staff.desk import Desk

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_STATES = {"closed": 92, "seen": 2, "booked": 2, "transferred": 1, "left_unseen": 2, "expected": 1}
_BATCH = 50_000


def _names(syllables: int, count: int) -> tuple[list[str], list[float]]:
    """Made-up names with a long tail; the commonest surname is about one patient in a hundred."""
    names = random.Random(syllables).sample(list(product(_SYLLABLES, repeat=syllables)), count)
    return ["".join(name).title() for name in names], list(accumulate(1 / (n + 10) for n in range(count)))


GIVEN, SURNAMES = _names(2, 2_000), _names(3, 100_000)


def simulated_patients() -> Iterator[PatientDetails]:
    chance = random.Random(0)
    while True:
        given, surname = (
            chance.choices(names, cum_weights=weights)[0] for names, weights in (GIVEN, SURNAMES)
        )
        born = date(1930, 1, 1) + timedelta(days=chance.randrange(90 * 365))
        number = f"{chance.randrange(10**15):015}"
        yield PatientDetails.model_construct(name=f"{given} {surname}", born=born, number=number, phone="")


def _load(connection: Connection, table: str, rows: list[tuple[Any, ...]]) -> None:
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        return
    with cursor.copy(f"COPY {table} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def fill(clinic: Clinic, size: int) -> None:
    """Ten years of visits, up to yesterday."""
    chance, patients = random.Random(1), simulated_patients()
    start, step = datetime.now(UTC) - timedelta(days=3651), timedelta(days=3650) / size
    with clinic.database.writing() as session:
        connection = session.connection()
        if clinic.database.file:
            connection.exec_driver_sql("PRAGMA cache_size = -1000000")
        for first in range(1, size + 1, _BATCH):
            people, keys, past = [], [], []
            for id in range(first, min(first + _BATCH, size + 1)):
                patient = next(patients)
                own_keys = index.keys_of([patient])
                search_text = index.search_text(own_keys)
                people.append((id, patient.name, str(patient.born), patient.number, "", search_text))
                keys += [(key, id) for key in own_keys]
                at = f"{start + id * step:%Y-%m-%d %H:%M:%S.%f}"
                state = chance.choices(list(_STATES), list(_STATES.values()))[0]
                past.append((id, id, 1, state, "green", "Itchy eyes", at, at, at))
            _load(connection, "patients (id, name, born, number, phone, search_text)", people)
            _load(connection, "search_keys (key, patient_id)", keys)
            _load(
                connection,
                "visits (id, patient_id, version, state, level, summary, created_at, arrived_at, seen_at)",
                past,
            )
        for statement in (
            """INSERT INTO audit_trail (at, actor, action, visit_id, patient_id, detail)
               SELECT created_at, 'earlier', 'created a visit', id, id, '' FROM visits""",
            """INSERT INTO facts (patient_id, visit_id, name, value, at, "by")
               SELECT id, id, 'drug_allergies', 'Penicillin', created_at, '' FROM visits""",
            """INSERT INTO visit_events (visit_id, at, "by", kind, note)
               SELECT id, created_at, '', 'waiting', '' FROM visits""",
            """INSERT INTO visit_events (visit_id, at, "by", kind, note)
               SELECT id, created_at, '', state, '' FROM visits""",
            """INSERT INTO assessments (visit_id, request_key, request_digest, at, "by", answers,
                 examination, result, triage_model, diagnosis_model, knowledge_version, examination_version,
                 recommended, level, basis, reason)
               SELECT id, CAST(id AS TEXT), '', created_at, '', '{}', '{}', '{}', '', '', '', '',
                 level, level, 'accepted', '' FROM visits""",
        ):
            connection.execute(text(statement))
        if not clinic.database.file:
            connection.execute(
                text(f"SELECT setval('visits_id_seq', {size}), setval('patients_id_seq', {size})")
            )
            connection.execute(text("ANALYZE"))  # as autovacuum would have
    clinic.database.close()  # so that the pages are timed with the usual cache


def start_the_day(clinic: Clinic) -> Desk:
    """Twenty waiting, five expected and thirty seen, and a nurse who is also an administrator signed in."""
    for number in range(55):
        today = intake(ORANGE if number % 3 else GREEN, f"Today {number}")
        visit = create_visit(clinic, NURSE, today, state="expected" if number < 5 else "waiting")
        if number >= 25:
            visits.move(clinic, NURSE, visit.id, "seen", version=1)
    desk = Desk(create_app(clinic.assessor(), {"CLINIC": clinic}))
    desk.open("/staff")
    employ(clinic, "nurse")
    desk.sign_in(staff.choose_password(clinic, staff.recover_administrator(clinic, "nurse"), PASSWORD).handle)
    return desk


def pages(desk: Desk) -> dict[str, Callable[[], Any]]:
    token, old = desk.submission("Search")[1]["csrf_token"], next(simulated_patients())

    def search(words: str, state: str = "") -> Callable[[], Any]:
        return lambda: desk.client.post(
            "/staff/search", data={"csrf_token": token, "text": words, "state": state}
        )

    def intake_result(**typed: str) -> Callable[[], Any]:
        return lambda: desk.client.post("/staff/intake/result", data={"csrf_token": token, **typed})

    def audit(**wanted: str) -> Callable[[], Any]:
        return lambda: desk.client.post("/staff/admin/audit", data={"csrf_token": token, **wanted})

    common = f"{GIVEN[0][0]} {SURNAMES[0][0]}"
    today = desk.page.root.xpath("//tbody//a/@href")[0].rpartition("/")[2]
    return {
        "Queue": lambda: desk.client.get("/staff/queue"),
        "Search: today's patient": search("today 7"),
        "Search: hospital number": search(old.number),
        "Search: date of birth": search(str(old.born)),
        "Search: an old patient's name": search(old.name),
        "Search: commonest surname": search(SURNAMES[0][0]),
        "Search: commonest full name": search(common),
        "Search: one letter": search("b"),
        "Search: no match": search("zzyzx"),
        "Search: all booked": search("", "booked"),
        "Search: a slip in an old name": search(old.name[:-1] + "x"),
        "Visit": lambda: desk.client.get(f"/staff/visits/{today}"),
        "Patient": lambda: desk.client.get("/staff/patients/1"),
        "Intake: a known number": intake_result(name=old.name, number=old.number),
        "Intake: commonest name, with a birth date": intake_result(name=common, born=str(old.born)),
        "Audit: who opened a record": audit(record=old.number),
        "Audit: and the lists that showed it": audit(record=old.number, lists="yes"),
    }


@click.command()
@click.option("--database", type=click.Choice(["sqlite", "postgres"]), default="sqlite", show_default=True)
@click.option("--visits", "size", default=1_000_000, show_default=True)
@click.option("--repeats", default=60, show_default=True)
def main(database: str, size: int, repeats: int) -> None:
    with ExitStack() as stack:
        if database == "postgres":
            server = stack.enter_context(Postgres(durable=True))
            urls = [server.new_database() for _ in range(2)]
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            urls = [f"sqlite:///{folder}/{name}.sqlite3" for name in ("small", "large")]
        clinics = [Clinic(Database(url)) for url in urls]
        for clinic, count in zip(clinics, (1000, size), strict=True):
            stack.callback(clinic.database.close)
            fill(clinic, count)
        both = [pages(start_the_day(clinic)) for clinic in clinics]
        seconds: dict[str, tuple[list[float], list[float]]] = {name: ([], []) for name in both[0]}
        rows = {}
        # In turn, so that other work on the machine falls on both alike, and every page writes to the trail.
        for _, name, side in product(range(repeats), seconds, (0, 1)):
            began = time.perf_counter()
            response = both[side][name]()
            seconds[name][side].append(time.perf_counter() - began)
            assert response.status_code == 200
            rows[name, side] = response.text.count('<tr class="level-')
    click.echo(
        f"| Page | Rows shown | 1,000 visits, ms | {size:,} visits, ms | Ratio |\n|---|---|---|---|---|"
    )
    for name, times in seconds.items():
        small, large = (1000 * statistics.median(some) for some in times)
        click.echo(
            f"| {name} | {rows[name, 0]}, {rows[name, 1]} | {small:.1f} | {large:.1f} | {large / small:.2f} |"
        )


if __name__ == "__main__":
    main()

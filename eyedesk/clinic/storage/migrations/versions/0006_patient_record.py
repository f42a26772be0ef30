"""Facts, changes and merges of patients; and what the queue needs of a visit's history.

Existing records get their facts and their search keys from what they already hold. Columns are only added:
SQLite alters a table by dropping it, which would cascade.

Keys, facts and waits are worked out here as they were at this revision, and not by importing eyedesk, so that
no later change can alter what the upgrade does to released records.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import permutations
from typing import Any

import sqlalchemy as sa
from alembic import op
from anyascii import anyascii

revision = "0006"
down_revision = "0005"

_BATCH = 2000
_UNCHANGING = ("assessments", "visit_events")


def upgrade() -> None:
    _add_tables()
    _add_columns()
    connection, tables = op.get_bind(), sa.MetaData()
    tables.reflect(connection, only=("patients", "search_keys", "facts", "visits", "settings", *_UNCHANGING))
    _index_patients(connection, tables.tables)
    _sum_up_visits(connection, tables.tables)
    _revive_alerts(connection, tables.tables)
    _keep_hand_ins(connection, tables.tables)
    _refuse_updates(connection)


def _patient(name: str = "patient_id") -> sa.Column[int]:
    owner = sa.ForeignKey("patients.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), owner, nullable=False, index=True)


def _signed() -> list[sa.Column[Any]]:
    return [sa.Column("at", sa.DateTime(), nullable=False), sa.Column("by", sa.Text(), nullable=False)]


def _add_tables() -> None:
    op.create_table(
        "facts",
        sa.Column("id", sa.Integer(), primary_key=True),
        _patient(),
        sa.Column("visit_id", sa.Integer()),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "value")),
        *_signed(),
        sa.Column("withdrawn_at", sa.DateTime()),
        *(sa.Column(name, sa.Text()) for name in ("withdrawn_by", "withdrawn_because")),
    )
    op.create_table(
        "detail_changes",
        sa.Column("id", sa.Integer(), primary_key=True),
        _patient(),
        sa.Column("visit_id", sa.Integer()),
        *_signed(),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("field", "old", "new")),
    )
    op.create_table(
        "merges",
        sa.Column("id", sa.Integer(), primary_key=True),
        _patient("kept_id"),
        _patient("absorbed_id"),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("visit_ids", "fact_ids", "taken")),
        *_signed(),
        sa.Column("undone_at", sa.DateTime()),
        sa.Column("undone_by", sa.Text()),
    )


def _add_columns() -> None:
    op.add_column("patients", sa.Column("version", sa.Integer(), nullable=False, server_default="1"))
    for table in _UNCHANGING:
        op.add_column(table, sa.Column("version", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("assessments", sa.Column("entered", sa.JSON()))
    op.add_column("visits", sa.Column("immediate", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("visits", sa.Column("age", sa.Double()))
    for name in ("waiting_since", "unclaimed_since"):
        op.add_column("visits", sa.Column(name, sa.DateTime()))
    for name in ("urgency", "plan"):
        op.add_column("visits", sa.Column(name, sa.Text()))
    known = sa.text("unclaimed_since IS NOT NULL")
    op.create_index(
        "ix_visits_unclaimed_since", "visits", ["unclaimed_since"], sqlite_where=known, postgresql_where=known
    )
    op.create_index("ix_audit_trail_patient_id", "audit_trail", ["patient_id"])


def _batches(connection: sa.Connection, table: sa.Table) -> Iterator[list[Any]]:
    last = 0
    while rows := list(
        connection.execute(table.select().where(table.c.id > last).order_by("id").limit(_BATCH))
    ):
        yield rows
        last = rows[-1].id


def _update(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    connection.execute(table.update().where(table.c.id == sa.bindparam("row")), rows)


def _index_patients(connection: sa.Connection, tables: Any) -> None:
    connection.execute(tables["search_keys"].delete())
    for patients in _batches(connection, tables["patients"]):
        keys = {patient.id: _search_keys(patient) for patient in patients}
        texts = [{"row": id, "search_text": "".join(f" {key}" for key in own)} for id, own in keys.items()]
        _update(connection, tables["patients"], texts)
        if rows := [{"key": key, "patient_id": id} for id, own in keys.items() for key in own]:
            connection.execute(tables["search_keys"].insert(), rows)


def _search_keys(patient: Any) -> list[str]:
    """List each name, each ordered pair and each rotation of them, the date of birth and the number."""
    names = _words(patient.name)[:6]
    rotations = (names[start:] + names[:start] for start in range(len(names)))
    keys = {"".join(run) for run in (*zip(names), *permutations(names, 2), *rotations)}
    if patient.born:
        keys.add(f"@{patient.born.isoformat()}")
    if patient.number:
        keys.add("#" + "".join(_words(patient.number)))
    return sorted({key[:40] for key in keys})


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"['`]", "", anyascii(text).lower()))


def _sum_up_visits(connection: sa.Connection, tables: Any) -> None:
    for visits in _batches(connection, tables["visits"]):
        assessments, events = (_by_visit(connection, tables[name], visits) for name in _UNCHANGING)
        summed = [_summed_up(visit, assessments[visit.id], events[visit.id]) for visit in visits]
        _update(connection, tables["visits"], summed)
        if found := [fact for visit in visits for fact in _facts_in(visit, assessments[visit.id])]:
            connection.execute(tables["facts"].insert(), found)


def _by_visit(connection: sa.Connection, table: sa.Table, visits: list[Any]) -> dict[int, list[Any]]:
    theirs, found = table.c.visit_id.between(visits[0].id, visits[-1].id), defaultdict(list)
    for row in connection.execute(table.select().where(theirs).order_by("id")):
        found[row.visit_id].append(row)
    return found


def _summed_up(visit: Any, assessments: list[Any], events: list[Any]) -> dict[str, Any]:
    latest = assessments[-1]
    closings = [event.note for event in events if event.kind == "closed"]
    unclaimed = latest.basis == "self_triage" and all(
        event.kind in ("expected", "left_unseen", "followed_up") for event in events
    )
    return {
        "row": visit.id,
        "immediate": visit.level == "red" and any(_is_immediate(each.result) for each in assessments),
        "age": latest.answers.get("age"),
        **_times(events),
        "unclaimed_since": visit.created_at if unclaimed else None,
        "urgency": visit.ecode_1 if visit.condition == "other" else None,
        "plan": closings[-1].partition("; treatment: ")[2].partition(". ")[2] if closings else None,
    }


def _times(events: list[Any]) -> dict[str, datetime | None]:
    """Work out when the patient came, was first seen, and began their latest wait."""
    # Back among the waiting within these minutes, a patient keeps their place.
    grace = {"seen": 5, "booked": 5, "transferred": 5, "left_unseen": 60}
    moves = [event for event in events if event.kind in ("waiting", "closed", *grace)]
    since: datetime | None = None
    seen: Any = None
    wait_ended: Any = None
    for before, event in zip([None, *moves], moves, strict=False):
        is_waiting = since is not None and wait_ended is None
        if event.kind == "waiting":
            if not (
                before
                and before is wait_ended
                and event.at - before.at <= timedelta(minutes=grace[before.kind])
            ):
                since = event.at
            elif seen is before:
                seen = None
            wait_ended = None
        else:
            if is_waiting:
                wait_ended = event
            if event.kind == "seen" or (event.kind == "closed" and is_waiting):
                seen = seen or event
    arrived_at = next((event.at for event in moves if event.kind in ("waiting", "seen")), None)
    return {"arrived_at": arrived_at, "seen_at": seen.at if seen else None, "waiting_since": since}


def _is_immediate(result: dict[str, Any]) -> bool:
    """The first release's results do not say, so their red flags are taken to be, but for these."""
    can_wait = {
        *("severe_photophobia", "pain_after_surgery", "worse_after_surgery", "infected_glaucoma_operation"),
        *(
            "graft_rejection",
            "orbital_cellulitis",
            "trapped_eye_muscle",
            "baby_with_fever",
            "possible_pre_eclampsia",
        ),
    }
    flagged = any(flag["level"] == "red" and flag["id"] not in can_wait for flag in result["flags"])
    return result.get("immediate", flagged)


def _facts_in(visit: Any, assessments: list[Any]) -> Iterator[dict[str, Any]]:
    """Take the last assessment's facts, and any allergy or only eye, which a stale save could wipe."""
    first_said: dict[tuple[str, str], tuple[datetime, str]] = {}
    for assessment in assessments:
        last_said = list(_statements(assessment.examination | assessment.answers))
        for statement in last_said:
            first_said.setdefault(statement, (assessment.at, assessment.by))
    for (name, value), (at, by) in first_said.items():
        if (name, value) in last_said or name in ("drug_allergies", "only_seeing_eye"):
            owner = {"patient_id": visit.patient_id, "visit_id": visit.id}
            yield owner | {"name": name, "value": value, "at": at, "by": by}


def _statements(findings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Pick out the lasting facts, as names and values."""
    given = {name: found for name, found in findings.items() if found not in (None, "", "not_sure")}
    for name in ("drug_allergies", "medicines"):
        yield from ((name, item.strip()) for item in re.split(r"[;\n]", given.get(name, "")) if item.strip())
    for name in ("only_seeing_eye", "contact_lenses", "allergy"):
        if given.get(name) == "yes":
            yield name, "yes"
    for name in ("eye_surgery", "eye_history", "systemic", "medicines_taken", "other_risks"):
        if isinstance(given.get(name), list):
            yield from ((name, option) for option in given[name])
    for name in ("pregnant", "surgery_elapsed", "surgery_days", "sex", "age"):
        if name in given:
            yield name, str(given[name])


def _revive_alerts(connection: sa.Connection, tables: Any) -> None:
    """A follow-up used to end an alert for good. Bring back those of the records' last week."""
    visits, events = tables["visits"], tables["visit_events"]
    if newest := connection.scalar(sa.select(sa.func.max(visits.c.created_at))):
        last = sa.select(events.c.kind).where(events.c.visit_id == visits.c.id).order_by(events.c.id.desc())
        silenced = visits.update().where(
            visits.c.created_at > newest - timedelta(days=7),
            visits.c.level.in_(("red", "orange")),
            visits.c.alert_at.is_(None),
            last.limit(1).scalar_subquery() == "followed_up",
        )
        connection.execute(silenced.values(alert_at=newest))


def _keep_hand_ins(connection: sa.Connection, tables: Any) -> None:
    """An upgrade must erase nothing, so stored self-triages stay until an administrator sets a period."""
    visits, settings = tables["visits"], tables["settings"]
    if connection.scalar(sa.select(visits.c.id).where(visits.c.unclaimed_since.is_not(None)).limit(1)):
        own = settings.c.name == "clinic"
        stored = connection.scalar(sa.select(settings.c.value).where(own)) or {}
        connection.execute(settings.delete().where(own))
        connection.execute(
            settings.insert().values(name="clinic", value=stored | {"keep_hand_ins_days": None})
        )


def _refuse_updates(connection: sa.Connection) -> None:
    """A visit's history can be erased with its patient, but never rewritten."""
    refusal = "'the history of a visit is never changed'"
    if connection.dialect.name == "postgresql":
        op.execute(
            "CREATE OR REPLACE FUNCTION refuse_history_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION {refusal}; END $$"
        )
        action = "FOR EACH STATEMENT EXECUTE FUNCTION refuse_history_change()"
    else:
        action = f"BEGIN SELECT RAISE(ABORT, {refusal}); END"
    for table in _UNCHANGING:
        op.execute(f"CREATE TRIGGER {table}_update BEFORE UPDATE ON {table} {action}")

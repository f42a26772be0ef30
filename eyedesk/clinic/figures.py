"""The dashboard's figures, from each visit's events: volume, waits, overrides and under-triage."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from eyedesk.clinic import audit, settings
from eyedesk.clinic.access.roles import Actor, Permission
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.settings import Settings
from eyedesk.clinic.storage.tables import StoredAssessment, Visit, VisitEvent
from eyedesk.clinic.visits import waits
from eyedesk.knowledge import LEVELS, RANK
from eyedesk.models.metrics import Estimate, share

MOST_VISITS = 20_000  # the newest, so that the page takes a bounded time
MOST_LISTED = 20
_MOST_DAYS_SHOWN_SINGLY = 31
_MINUTE = timedelta(minutes=1)
_NORMAL_95 = 1.96


@dataclass(frozen=True)
class Waits:
    """First waits, in minutes, of those who were seen, or were overdue when booked or transferred."""

    median: Estimate
    ninetieth: Estimate
    target: int
    within_target: Estimate


@dataclass(frozen=True)
class UnderTriaged:
    """A visit whose outcome was more urgent than a level at which the patient waited."""

    visit_id: int
    recommended: str
    decided: str
    outcome: str


@dataclass
class Figures:
    """The counts that the dashboard shows for a period.

    `spans` are the first days of days or weeks. `outcomes` counts (ECode II, recommended, decided).
    A visit counts once the patient has come. Those who have not are only in `not_come`.
    """

    spans: list[date]
    days_a_span: int
    cut_short: bool
    volume: Counter[tuple[date, str]] = field(default_factory=Counter)
    overrides: Counter[tuple[date, str]] = field(default_factory=Counter)
    outcomes: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    left_unseen: Counter[str] = field(default_factory=Counter)
    not_come: Counter[str] = field(default_factory=Counter)  # referrals and self-triages
    missed_reviews: int = 0
    waits: dict[str, Waits] = field(default_factory=dict)
    under_triaged: list[UnderTriaged] = field(default_factory=list)


class _Attendance:
    """One visit's events and assessments, read for the time before the patient was first seen."""

    def __init__(self, events: Sequence[Any], assessments: Sequence[Any]) -> None:
        self.course, self.assessments = waits.course(events), assessments
        before_seen = [self._in_force(wait) for wait in self.course.first_waits]
        self.first_wait = self.course.first_waits[0] if before_seen else None
        if not before_seen:  # they went straight in, or were dealt with from afar
            before_seen = [
                [assessments[waits.in_force(assessments, self.course.seen) if self.course.seen else -1]]
            ]
        self._in_first_wait = before_seen[0]
        self._waited_under = [assessment for stood in before_seen for assessment in stood]

    def _in_force(self, wait: waits.Wait) -> Sequence[Any]:
        first = waits.in_force(self.assessments, wait.start)
        return self.assessments[first : waits.in_force(self.assessments, wait.end) + 1 if wait.end else None]

    @property
    def level(self) -> str:
        """The level at which the first wait ended."""
        return self._in_first_wait[-1].level

    def lowest(self, column: str) -> str:
        """Return the lowest `level` or `recommended` under which the patient waited."""
        return min((getattr(each, column) for each in self._waited_under), key=RANK.__getitem__)

    def was_overdue(self, start: datetime, end: datetime, targets: Settings) -> bool:
        """Say whether the queue ever marked the first wait overdue, as it does from the target's minute."""
        untils = [*(each.at for each in self._in_first_wait[1:]), end]
        stood = zip(self._in_first_wait, untils, strict=True)
        return any((until - start) // _MINUTE >= targets.wait(each.level) for each, until in stood)

    @property
    def override(self) -> str | None:
        """Which way the last override went. Taking one back, to the recommended level, is neither."""
        last = next((each for each in reversed(self.assessments) if each.basis == "overridden"), None)
        if last is None or last.level == last.recommended:
            return None
        return "raised" if RANK[last.level] > RANK[last.recommended] else "lowered"


def figures(clinic: Clinic, actor: Actor, days: int) -> Figures:
    """Count the visits begun in the last `days`, today included. Whoever may see patients gets a list."""
    actor.require(Permission.SEE_FIGURES)
    with clinic.database.reading(snapshot=True) as session:
        times = settings.stored(session)
        first = clinic.now().astimezone(times.zone).date() - timedelta(days=days - 1)
        begun = Visit.created_at >= datetime.combine(first, time(), times.zone)
        # A flood of self-triages must not use up the visits that are read.
        unclaimed = session.scalars(select(Visit.id).where(begun, Visit.unclaimed_since.is_not(None))).all()
        wanted = select(Visit.id).where(begun, Visit.unclaimed_since.is_(None))
        wanted = wanted.order_by(Visit.created_at.desc()).limit(MOST_VISITS + 1)
        rows = session.execute(
            wanted.add_columns(Visit.state, Visit.ecode_2, Visit.created_at, Visit.code)
        ).all()
        events = _by_visit(session, wanted, VisitEvent, "kind")
        assessments = _by_visit(session, wanted, StoredAssessment, "level", "recommended", "basis")
    step = 1 if days <= _MOST_DAYS_SHOWN_SINGLY else 7
    spans = [first + timedelta(days=offset) for offset in range(0, days, step)]

    def span_of(moment: datetime) -> int:
        return min((moment.astimezone(times.zone).date() - first).days // step, len(spans) - 1)

    cut_short, rows = len(rows) > MOST_VISITS, rows[:MOST_VISITS]
    found = Figures(spans[span_of(rows[-1].created_at) :] if cut_short else spans, step, cut_short)
    found.not_come["self-triages"] = len(unclaimed)
    seen = defaultdict(list)
    for id, state, outcome, created_at, code in rows:
        visit, span = _Attendance(events[id], assessments[id]), spans[span_of(created_at)]
        if not visit.course.arrived_at and not outcome:
            found.not_come["self-triages" if code else "referrals"] += 1
            continue
        found.volume[span, visit.level] += 1
        if visit.override:
            found.overrides[span, visit.override] += 1
        found.missed_reviews += bool(visit.course.seen) and state == "left_unseen"
        if (wait := visit.first_wait) and wait.end:
            overdue = visit.was_overdue(wait.start.at, wait.end.at, times)
            if wait.end.kind == "left_unseen":
                found.left_unseen[visit.level] += 1
            # Someone booked or transferred in time was neither seen within the target nor kept past it.
            elif overdue or wait.end is visit.course.seen:
                seen[visit.level].append(((wait.end.at - wait.start.at) // _MINUTE, not overdue))
        if outcome:
            recommended, decided = visit.lowest("recommended"), visit.lowest("level")
            found.outcomes[outcome, recommended, decided] += 1
            if RANK[outcome] > min(RANK[recommended], RANK[decided]):
                found.under_triaged.append(UnderTriaged(id, recommended, decided, outcome))
    found.waits = {level: _waits(seen[level], times.wait(level)) for level in LEVELS if seen[level]}
    gravest = sorted(found.under_triaged, key=lambda visit: -RANK[visit.outcome])[:MOST_LISTED]
    found.under_triaged = gravest if actor.may(Permission.SEE_PATIENTS) else []
    if found.under_triaged:
        audit.record_ids(clinic, actor, "saw under-triaged visits", (visit.visit_id for visit in gravest))
    return found


def _by_visit(
    session: Session, visit_ids: Select[int], table: type[VisitEvent | StoredAssessment], *columns: str
) -> dict[int, list[Any]]:
    query = select(table.visit_id, table.version, table.at, *(getattr(table, name) for name in columns))
    found = defaultdict(list)
    for row in session.execute(query.where(table.visit_id.in_(visit_ids)).order_by(table.visit_id, table.id)):
        found[row.visit_id].append(row)
    return found


def _waits(seen: list[tuple[int, bool]], target: int) -> Waits:
    minutes = sorted(waited for waited, _ in seen)
    return Waits(_quantile(minutes, 0.5), _quantile(minutes, 0.9), target, share([ok for _, ok in seen]))


def _quantile(ordered: list[int], fraction: float) -> Estimate:
    """Estimate a quantile, with the 95% interval from its ranks. Too few waits give no interval."""
    count = len(ordered)
    reach = _NORMAL_95 * (count * fraction * (1 - fraction)) ** 0.5
    first, last = round(count * fraction - reach), round(count * fraction + reach + 1)
    low, high = (ordered[first - 1], ordered[last - 1]) if first >= 1 and last <= count else (None, None)
    return Estimate(round(np.quantile(ordered, fraction)), low, high, count)

"""The clinic's figures as charts and tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from eyedesk.answers.scoring import MOST_URGENT_FIRST, level_shares, ranks_of
from eyedesk.clinic.figures import Figures
from eyedesk.models import metrics
from eyedesk.models.metrics import Estimate
from eyedesk.web.learning.charts import Chart, Series


@dataclass(frozen=True)
class Missed:
    """Of the closed visits with one outcome, how many eyedesk called too low, and how many staff did."""

    outcome: str
    closed: int
    recommended: int
    decided: int


class Dashboard:
    """Arranges the clinic's figures for the page."""

    def __init__(self, figures: Figures) -> None:
        self.figures, self.levels = figures, MOST_URGENT_FIRST
        self.span = "day" if figures.days_a_span == 1 else "week"
        self.visits = figures.volume.total()
        self.overridden = figures.overrides.total()
        self.closed = figures.outcomes.total()
        self.seen = sum(waits.within_target.rows for waits in figures.waits.values())
        self.within_target = sum(waits.within_target.hits or 0 for waits in figures.waits.values())
        self.missed = [self._missed(level) for level in MOST_URGENT_FIRST[:-1]]
        self.decided_too_low = sum(missed.decided for missed in self.missed)

        self.volume = self._over_time("Visits", figures.volume, MOST_URGENT_FIRST)
        self.overrides = self._over_time("Overrides", figures.overrides, ("lowered", "raised"))
        waits = [figures.waits.get(level) for level in MOST_URGENT_FIRST]
        self.waits = Chart(
            "Minutes waited at each level, beside its target",
            [level.capitalize() for level in MOST_URGENT_FIRST],
            [
                Series("Median", "dark", [each.median.value if each else None for each in waits]),
                Series(
                    "90th percentile", "light", [each.ninetieth.value if each else None for each in waits]
                ),
                Series("Target", "hollow", [each.target if each else None for each in waits]),
            ],
            stacked=False,
        )
        self.under_triage = Chart(
            "The share of closed visits called too low, by outcome",
            [missed.outcome.capitalize() for missed in self.missed],
            [
                Series(
                    name, style, [100 * getattr(m, by) / m.closed if m.closed else None for m in self.missed]
                )
                for name, style, by in (
                    ("By eyedesk", "light", "recommended"),
                    ("By staff", "dark", "decided"),
                )
            ],
            stacked=False,
            unit="%",
        )

    @staticmethod
    def share(part: int, whole: int) -> Estimate:
        return metrics.share(np.arange(whole) < part)

    def _over_time(self, what: str, counts: Counter[tuple[date, str]], kinds: Sequence[str]) -> Chart:
        spans, styles = self.figures.spans, {"lowered": "dark", "raised": "light"}
        return Chart(
            f"{what} each {self.span}",
            [f"{span.day} {span:%b}" for span in spans],
            [
                Series(
                    kind.capitalize(),
                    styles.get(kind, f"level-{kind}"),
                    [counts[span, kind] for span in spans],
                )
                for kind in kinds
            ],
            stacked=True,
        )

    def _missed(self, level: str) -> Missed:
        theirs = [levels for levels in self.figures.outcomes.elements() if levels[0] == level]
        truth, *called = ranks_of(np.array(theirs, dtype=str).ravel()).reshape(-1, 3).T
        too_low = (level_shares(truth, ranks)["under_triage"].hits or 0 for ranks in called)
        return Missed(level, len(theirs), *too_low)

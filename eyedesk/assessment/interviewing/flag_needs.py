"""Chooses the questions on which a red flag hangs. No flag that could raise the level is left unasked."""

from eyedesk.assessment.interviewing.progress import Progress
from eyedesk.assessment.interviewing.prospects import Prospects
from eyedesk.knowledge import RANK, Knowledge


class FlagNeeds:
    """Finds the questions that must be answered to settle the flags."""

    def __init__(self, knowledge: Knowledge, costs: dict[str, int]) -> None:
        flags = knowledge.flags.values()
        self._ranks = [RANK[flag.level] for flag in flags]
        self._prospects = Prospects([flag.when for flag in flags], knowledge.schema)
        self._costs = costs

    def __call__(self, progress: Progress, rank: int) -> dict[str, int]:
        """Give each question to ask of a patient who is at `rank`, with the gravest rank that hangs on it.

        Where a flag needs several answers, one is asked for, since a no to that spares the patient the rest.
        """
        ways = [way for way in self._prospects(progress.row, progress.open) if not way.in_doubt]
        certain = max((self._ranks[way.rule] for way in ways if not (way.needs or way.assumes)), default=0)
        wanted: dict[str, int] = {}
        for way in sorted(ways, key=lambda way: (len(way.needs), -self._ranks[way.rule])):
            at_stake = self._ranks[way.rule]
            if way.needs and at_stake > rank:
                ids = [
                    min(way.needs, key=lambda id: (id not in wanted, id in progress.waits, self._costs[id]))
                ]
            elif not way.needs and at_stake > certain:  # it has fired for want of these answers
                ids = list(way.assumes)
            else:
                continue
            wanted |= {id: max(at_stake, wanted.get(id, 0)) for id in ids}
        return wanted

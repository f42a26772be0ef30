"""Where to go, by when, and what to do and avoid meanwhile."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

from eyedesk.knowledge import LEVELS, RANK, YELLOW, Knowledge
from eyedesk.knowledge.base import UNSURE_ROUTE
from eyedesk.rules import comparisons


@dataclass(frozen=True, slots=True)
class FiredFlag:
    """A flag that holds for a patient. `reason` is for them; `for_clinician`, mostly empty, is not."""

    id: str
    level: str
    reason: str
    rule: str
    for_clinician: str


def flag_title(id: str) -> str:
    """Turn a flag's id into a title for staff."""
    return re.sub(r"\bph\b", "pH", id.replace("_", " ").capitalize(), flags=re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Advice:
    """What one patient is told to do.

    `route` is the id of the entry that gives `when`, `where` and `out_of_hours`.
    """

    route: str
    when: str
    where: str
    out_of_hours: str
    do: tuple[str, ...]
    avoid: tuple[str, ...]
    seek_help_sooner: tuple[str, ...]
    emergency_number: str | None


@dataclass(frozen=True, slots=True)
class _FlagAdvice:
    """What one flag asks for. `route` is a place among the routes, and the others are sets of steps."""

    fired: FiredFlag
    route: int
    do: int
    avoid: int


class Adviser:
    """Puts a patient's advice together.

    A set of steps is an integer with a byte for each step, as in a `Floor`, so that one `|` joins two sets.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._routes = list(knowledge.routes.values())
        route_places = {id: place for place, id in enumerate(knowledge.routes)}
        self._unsure_route = route_places.get(UNSURE_ROUTE, len(route_places))
        self._step_bits = {id: 1 << 8 * place for place, id in enumerate(knowledge.steps)}
        self._flags = [
            _FlagAdvice(
                FiredFlag(id, flag.level, flag.reason, str(flag.when), flag.for_clinician),
                route_places.get(flag.route or "", len(route_places)),
                self._steps(flag.do),
                self._steps(flag.avoid),
            )
            for id, flag in knowledge.flags.items()
        ]
        levels = [knowledge.levels[level] for level in LEVELS]
        self._levels = [
            (route_places[each.route], self._steps(each.do), self._steps(each.avoid)) for each in levels
        ]
        self._self_care = {id: self._steps(each.self_care) for id, each in knowledge.conditions.items()}
        self._if_unsure = [
            ({test.variable for test in comparisons(flag.when)}, flag)
            for flag in knowledge.flags.values()
            if flag.if_unsure
        ]
        asked = (id for screen in knowledge.screens.values() for id in screen.question_ids)
        self._place_in_form = {id: place for place, id in enumerate(asked)}
        # Few patients are alike in everything, but most are like others in each of these parts.
        self._of_flags = lru_cache(maxsize=16_384)(self._from_flags)
        self._of_questions = lru_cache(maxsize=16_384)(self._from_questions)
        self._advice = lru_cache(maxsize=16_384)(self._in_words)

    def _steps(self, ids: Iterable[str]) -> int:
        return sum(self._step_bits[id] for id in set(ids))

    def advise(
        self,
        rank: int,
        cause: str | None,
        in_doubt: bool,
        fired: bytes,
        open_questions: bytes,
        applies: bytes,
    ) -> tuple[tuple[FiredFlag, ...], tuple[str, ...], Advice]:
        """Give the flags, the open questions and the advice, from one patient's columns of a `Floor`.

        `cause` is the condition that is likely enough for its self-care to be given.
        """
        flags, route, to_do, to_avoid = self._of_flags(fired, rank)
        open_ids, if_unsure, where_if_unsure = self._of_questions(open_questions)
        if in_doubt:
            route = min(route, self._unsure_route)
        to_do |= if_unsure
        if rank > YELLOW:
            to_do |= self._levels[rank][1]
        elif not in_doubt:  # self-care would distract from phoning now
            to_do |= self._levels[rank][1] | (self._self_care[cause] if cause else 0)
        steps = len(self._step_bits)
        applying = int.from_bytes(applies[:steps], "little")
        where = where_if_unsure if route == self._unsure_route else ""
        advice = self._advice(rank, route, where, to_do & applying, to_avoid & applying, applies[steps:])
        return flags, open_ids, advice

    def _from_flags(self, fired: bytes, rank: int) -> tuple[tuple[FiredFlag, ...], int, int, int]:
        """Give the flags, gravest first, with the route and the steps to do and avoid that they call for."""
        flags = sorted(compress(self._flags, fired), key=lambda flag: -RANK[flag.fired.level])
        (route, _, to_avoid), to_do = self._levels[rank], 0
        for flag in flags:
            route, to_avoid = min(route, flag.route), to_avoid | flag.avoid
            # A yellow flag's "check again every day" is no advice for an emergency.
            if flag.fired.level != "yellow" or rank == YELLOW:
                to_do |= flag.do
        return tuple([flag.fired for flag in flags]), route, to_do, to_avoid

    def _from_questions(self, open_questions: bytes) -> tuple[tuple[str, ...], int, str]:
        """Give the open questions in the form's order, and the steps and place that a doubt calls for."""
        ids = sorted(compress(self._knowledge.questions, open_questions), key=self._place_in_form.__getitem__)
        unsure = [flag for names, flag in self._if_unsure if not names.isdisjoint(ids)]
        where = next(filter(None, (flag.where_if_unsure for flag in unsure)), "")
        return tuple(ids), self._steps(step for flag in unsure for step in flag.if_unsure), where

    def _in_words(self, rank: int, place: int, where: str, to_do: int, to_avoid: int, warns: bytes) -> Advice:
        knowledge, route = self._knowledge, self._routes[place]
        wanted = (to_do | to_avoid).to_bytes(len(self._step_bits), "little")
        steps = list(compress(knowledge.steps.values(), wanted))
        overruled = {*route.overrules, *(id for step in steps for id in step.overrules)}
        steps = [step for step in steps if step.id not in overruled]
        warnings = compress(knowledge.warnings.values(), warns)
        return Advice(
            route=route.id,
            when=route.when,
            where=where or route.where,
            out_of_hours=route.out_of_hours,
            do=tuple(step.text for step in steps if self._step_bits[step.id] & to_do),
            avoid=tuple(step.text for step in steps if not self._step_bits[step.id] & to_do),
            seek_help_sooner=tuple(warning.text for warning in warnings if LEVELS[rank] in warning.levels),
            emergency_number=knowledge.clinic.emergency_number or None,
        )

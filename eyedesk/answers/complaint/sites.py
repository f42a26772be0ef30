"""Works out which part of the body a state such as "sore" or "red" is said of."""

from typing import NamedTuple

from eyedesk.answers.complaint.matching import Chart, Span
from eyedesk.knowledge.phrases import UNSAID

EYE = "eye"
_REACH = 14  # tokens, within a sentence
_MEMORY = 40  # tokens, across sentences
_PRONOUN_REACH = 5  # tokens
_MOST_UNKNOWN = 2  # words between a state and the site after it


class Site(NamedTuple):
    """A part of the body. `beside` are its tokens, if they are close enough to show with the state."""

    name: str
    beside: tuple[int, ...] = ()


class _Part(NamedTuple):
    name: str
    span: Span


class Sites:
    """The parts of the body that a text names."""

    def __init__(self, chart: Chart, names: tuple[str, ...]) -> None:
        self._chart = chart
        self._states = {p: each.span for each in chart.matches if each.pattern.sites for p in each.span.used}
        self._complaints = {match.span.start for match in chart.matches if len(match.span.used) == 1}
        self._parts: dict[int, _Part] = {}
        self._known: dict[Span, list[Site]] = {}
        for span in chart.spans(*(f"${name}" for name in names)):
            name = next(name for name in names if span in chart.starting[span.start].get(f"${name}", ()))
            for position in range(span.start, span.end):
                self._parts.setdefault(position, _Part(name, span))

    def __contains__(self, position: int) -> bool:
        return position in self._parts

    def of(self, state: Span) -> list[Site]:
        """Return the sites of a state: two for "pain in my eye and head", and otherwise one."""
        if state not in self._known:
            parts = self._attached(state)
            sites = [Site(part.name, part.span.used) for part in parts]
            self._known[state] = sites or [Site(self._implied(state))]
        return self._known[state]

    def _attached(self, state: Span) -> list[_Part]:
        if inside := [self._parts[p] for p in state.used if p in self._parts]:
            return inside[:1]
        before = self._before(state)
        after, is_linked, in_list = self._after(state)
        # "My eyes are red and my head hurts", but "my eye has a lump on the lid".
        if after and (not before or (is_linked and not in_list)):
            return self._with_partner(after, 1)
        if (
            before
            and after
            and not in_list
            and after.span.start == state.end
            and before.span.end < state.start
        ):
            return [after, before]
        return self._with_partner(before, -1) if before else []

    def _before(self, state: Span) -> _Part | None:
        """Return the site in "my eye is red", or in "my eye is sore, itchy and red"."""
        chart, after_break = self._chart, False
        for position in reversed(range(chart.around(state, _REACH).start, state.start)):
            if position in self._parts:
                return None if after_break else self._parts[position]
            if position in self._states:
                after_break = False
            elif chart.has(position, "$stop"):
                break
            elif chart.is_break(position):
                after_break = True
            elif not chart.has(position, "$small", "$denial"):
                break
        return None

    def _after(self, state: Span) -> tuple[_Part | None, bool, bool]:
        """Return the site in "pain in my eye", whether a link leads to it, and whether a list does."""
        chart = self._chart
        is_linked = in_list = after_break = False
        unknown = 0
        for position in range(state.end, chart.around(state, _REACH).stop):
            if position in self._parts:
                if after_break or (unknown and not is_linked):
                    break
                part = self._parts[position]
                return part, is_linked or chart.has(position, "$link"), in_list
            if position in self._states:
                in_list, after_break = in_list or after_break, False
            elif chart.has(position, "$stop", "$subject") and not chart.has(position, "$small"):
                break
            elif chart.is_break(position):
                # "In my left and right eyes" is not the end of an item.
                after_break = not chart.has(position - 1, "$link", "$left", "$right")
            elif chart.has(position, "$link"):
                is_linked = True
            elif not chart.has(position, "$small"):
                unknown += 1
                if after_break or unknown > _MOST_UNKNOWN:
                    break
        return None, False, False

    def _with_partner(self, part: _Part, step: int) -> list[_Part]:
        """Add the second site of "eyes and throat", unless it has a state of its own."""
        chart = self._chart
        position = part.span.end if step > 0 else part.span.start - 1
        position = self._past(position, step, "$small") if step < 0 else position
        position = self._past(position, step, "$left", "$right")
        if not chart.has(position, "$and", "$or", ","):
            return [part]
        partner = self._parts.get(self._past(position + step, step, "$small", "$link"))
        if partner is None:
            return [part]
        beyond = partner.span.end if step > 0 else self._past(partner.span.start - 1, step, "$small")
        if beyond in self._states or chart.has(beyond, "$verb" if step > 0 else "$link"):
            return [part]
        return [part, partner]

    def _past(self, position: int, step: int, *atoms: str) -> int:
        for _ in range(_REACH):
            if position in self._parts or not self._chart.has(position, *atoms):
                break
            position += step
        return position

    def _implied(self, state: Span) -> str:
        """Return the site of a state with none beside it: the one being spoken of, if that is plain."""
        chart = self._chart
        window = chart.around(state, 2 * _REACH)
        before = [p for p in range(window.start, state.start) if p in self._parts]
        after = [p for p in range(state.end, window.stop) if p in self._parts]
        if before:
            part = self._parts[before[-1]]
            is_subject = chart.has(part.span.end, "$verb")
            if is_subject or not any(map(chart.is_break, range(part.span.end, state.start))):
                return part.name
        elif after and not any(map(chart.is_break, range(state.end, after[0]))):
            return self._parts[after[0]].name
        earlier = [p for p in range(state.start - _MEMORY, window.start) if p in self._parts]
        named = [*earlier, *before]
        # "Headache, redness, itching" is a list of new things, but "the pain" and "it" refer back.
        if not chart.any_in(
            range(max(window.start, state.start - _PRONOUN_REACH), state.start), "$refers_back"
        ):
            if ocular := [self._parts[p].name for p in named if chart.has(p, "$ocular")]:
                return UNSAID if ocular[-1] == EYE else ocular[-1]
            if chart.any_in(after, "$ocular"):
                return UNSAID
            named = [p for p in named if p not in self._complaints]
        elif chart.any_in(named, "$ocular"):
            # The finger of "poked in the eye with a finger" is not what "it" means.
            named = [p for p in named if chart.has(p, "$ocular") or self._has_complaint(self._parts[p])]
        return self._parts[named[-1]].name if named else UNSAID

    def _has_complaint(self, part: _Part) -> bool:
        nearby = self._chart.around(part.span, _PRONOUN_REACH)
        return part.span.start in self._complaints or any(
            position in self._states and part in self._attached(self._states[position]) for position in nearby
        )

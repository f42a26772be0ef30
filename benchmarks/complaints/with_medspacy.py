"""medspaCy as a peer: eyedesk's phrases as its target rules, with its own ConText for denial and the rest.

It has no notion of a site, so a state and its site are matched within a few words, in either order. Nor has
it `&` or `!`, which are applied to its matches here.
"""

import re
from functools import cache

import medspacy
from loguru import logger
from medspacy.ner import TargetRule

from benchmarks.complaints.labelled import ABSENT, SCORED, Reading
from eyedesk.knowledge.patterns import LONG_GAP, SHORT_GAP
from eyedesk.knowledge.phrases import UNSAID

_GAPS = {SHORT_GAP: r"(?:\s+\w+){0,5}?\s+", LONG_GAP: r"(?:[^\w.?!]+\w+){0,10}?[^\w.?!]+"}
_BUILT_IN = {
    "$number": r"\d+",
    "$fraction": r"\d+/\d+",
    "$pause": r"[.,;]",
    "$unit": r"\w+",
    "$time": "today",
}
_NEARBY, _BESIDE = 40, 8


def reader(phrases):
    """Return a function that reads a text."""
    logger.disable("PyRuSH")
    small = "|".join(a for each in phrases.groups["$small"] if len(each.steps) == 1 for a in each.atoms)

    @cache
    def atom(name):
        if name in _BUILT_IN:
            return _BUILT_IN[name]
        if name.startswith("$"):
            return "|".join(map(steps, phrases.groups[name]))
        # eyedesk drops apostrophes, and spaCy does not.
        return re.escape(name[:-1]) + r"\w*" if name.endswith("*") else re.sub("nt$", "n'?t", re.escape(name))

    def either(atoms):
        return f"(?:{'|'.join(map(atom, sorted(atoms)))})"

    def steps(pattern):
        parts = [either(pattern.steps[0].atoms)]
        for step in pattern.steps[1:]:
            gap = _GAPS.get(step.gap, rf"(?:\s+(?:{small})){{0,4}}?[\s-]*")
            parts.append(f"(?:{gap}{either(step.atoms)})" + "?" * step.optional)
        return "".join(parts)

    rules = []
    for meaning, pattern in phrases.answers:
        if meaning.ids[0] in SCORED:
            state = written = steps(pattern)
            if pattern.sites and UNSAID not in pattern.sites:
                site, gap = either({f"${name}" for name in pattern.sites}), _GAPS[SHORT_GAP]
                written = f"{state}{gap}{site}|{site}{gap}{state}"
            conditions = [
                each and re.compile(rf"\b{either(each)}\b") for each in (pattern.needs, pattern.unless)
            ]
            metadata = {"meaning": meaning, "conditions": conditions}
            rules.append(
                TargetRule(meaning.ids[0] + "_", meaning.ids[0], rf"\b(?:{written})\b", metadata=metadata)
            )
    nlp = medspacy.load(medspacy_enable=["medspacy_pyrush"])
    # Matches are kept as spans, since entities may not overlap and "red itchy eyes" is two findings.
    nlp.add_pipe("medspacy_target_matcher", config={"result_type": "group", "prune": False}).add(rules)
    nlp.add_pipe("medspacy_context", config={"input_span_type": "group"})

    def read(text):
        doc = nlp(text.lower())
        present, denied = set(), set()
        for span in doc.spans["medspacy_spans"]:
            meaning, (needs, unless) = span._.target_rule.metadata.values()
            if needs and not needs.search(doc[max(0, span.start - _NEARBY) : span.end + _NEARBY].text):
                continue
            if unless and unless.search(doc[max(0, span.start - _BESIDE) : span.end + _BESIDE].text):
                continue
            if meaning.value in ABSENT or span._.is_negated:
                denied.update(meaning.ids if meaning.is_name or meaning.value in ABSENT else ())
            elif not (span._.is_hypothetical or span._.is_historical or span._.is_family):
                present.update(meaning.ids)
                present.update(each.ids[0] for each in phrases.implied.get(meaning.ids[0], ()))
        return Reading(frozenset(present.intersection(SCORED)), frozenset(denied - present))

    return read

"""Scores the answers that describe a patient or a symptom against the published cases' labels."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import isclose

from eyedesk.answers.complaint import Complaint
from eyedesk.knowledge import load_knowledge

DETAILS = {
    "Age": ("age",),
    "Sex": ("sex",),
    "One eye or both": ("vision_eyes", "pain_eyes", "other_eyes"),
    "When it began": ("vision_duration", "pain_duration", "other_duration"),
    "Sudden or gradual": ("vision_onset",),
    "Grade of redness, headache or photophobia": ("red_eye", "headache", "photophobia"),
    "Acuity": ("acuity",),
    "General health and blood thinners": ("systemic",),
    "Eye history and operations": ("eye_history", "eye_surgery"),
}
_OUTCOMES = ("Right", "Different", "Left unknown", "Not in the label")


def table(cases: list[tuple[str, dict[str, str]]], read: Callable[[str], Complaint]) -> Iterator[str]:
    """Yield the lines of a Markdown table, and then how many dates were read as older than their label."""
    pairs = [(read(history).answers, labels) for history, labels in cases]
    yield f"| Detail | {' | '.join(_OUTCOMES)} |\n{'|---' * (len(_OUTCOMES) + 1)}|"
    for name, ids in DETAILS.items():
        counts = Counter(_outcome(given.get(id), labels[id]) for given, labels in pairs for id in ids)
        yield f"| {name} | {' | '.join(str(counts[each]) for each in _OUTCOMES)} |"
    order = list(load_knowledge().questions["vision_duration"].options)
    dates = [(given.get(id), labels[id]) for given, labels in pairs for id in DETAILS["When it began"]]
    older = Counter(
        f"{given} for {label}"
        for given, label in dates
        if given and label and order.index(given) > order.index(label)
    )
    yield f"\nDates read as older than their label: {dict(older)}"


def _outcome(given: object, label: str) -> str | None:
    is_given, is_labelled = given not in (None, "none"), label not in ("", "none")
    if not is_given:
        return "Left unknown" if is_labelled else None
    if not is_labelled:
        return "Not in the label"
    if isinstance(given, list):
        is_same = set(given) == set(label.replace(";", "|").split("|"))
    elif isinstance(given, int | float):
        is_same = isclose(given, float(label), abs_tol=0.03)  # acuities are rounded
    else:
        is_same = given == label
    return "Right" if is_same else "Different"

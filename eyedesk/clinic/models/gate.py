"""Compares a triage or diagnosis candidate with the model in use, and says whether it may take over."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from eyedesk.answers.cases import Cases, read_cases
from eyedesk.answers.scoring import level_shares, ranks_of
from eyedesk.assessment import Assessor
from eyedesk.clinic.models.cases import Label
from eyedesk.diagnosis.scoring import diagnosis_hits, differentials
from eyedesk.knowledge.validation import PUBLISHED_CASES

LEAST_HELD_OUT = 5
# An emergency is a case whose label is red. It is missed when it is called anything else.
MEASURES = {
    "missed": "Emergencies missed",
    "missed_below_orange": "Emergencies called below orange",
    "too_low": "Level too low",
    "exact": "Level exact",
    "too_high": "Level too high",
    "first": "Diagnosis named first",
    "first_three": "Diagnosis among the first three",
}
_GATES = {"missed": "misses more emergencies", "missed_below_orange": "calls more emergencies below orange"}
_FINAL, _DIFFERENTIAL = "final level", "differential"


@dataclass(frozen=True)
class Trial:
    """One set of cases, judged in one way. `current` and `candidate` count some of the `MEASURES`."""

    cases: str
    judged_by: str
    size: int
    current: dict[str, int]
    candidate: dict[str, int]
    emergencies: int | None = None

    @property
    def title(self) -> str:
        red = "" if self.emergencies is None else f"; {self.emergencies:,} red"
        return f"{self.cases.capitalize()} ({self.size:,}{red}): {self.judged_by}"

    @property
    def failures(self) -> list[str]:
        """The measures by which it bars the candidate."""
        return [gate for gate in _GATES if self.candidate.get(gate, 0) > self.current.get(gate, 0)]


@dataclass(frozen=True)
class Review:
    """Any of the `objections` bars the candidate. `cautions` are for a person to weigh.

    `current` is empty for a tool that has no model. An `unfit` candidate failed its held-out test.
    """

    job: str
    subject: str
    origin: str
    current: str
    candidate: str
    unfit: bool = False
    objections: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    trials: tuple[Trial, ...] = ()


def labels_for(job: str) -> tuple[Label, ...]:
    """Name the labels under which `compare` needs the held-out visits."""
    return ("ecode_2", "ecode_1", "condition") if job == "diagnosis" else ("ecode_2", "ecode_1")


def compare(job: str, current: Assessor, candidate: Assessor, held_out: Mapping[Label, Cases]) -> list[Trial]:
    """Try two assessors, which differ in `job`'s model, on held-out visits and on the validation cases.

    Either job's model can raise the level. Each is also tried alone, because the flags and the other model
    would hide one that had got worse. There the labels are ECode I: a network is not meant to know the flags.
    """
    read = partial(read_cases, PUBLISHED_CASES, current.knowledge)
    own = "held-out simulated visits" if held_out["ecode_2"].simulated.any() else "held-out visits"
    ways: dict[Label, tuple[str, Callable[[Assessor, Cases], dict[str, int]], Callable[[], Cases]]] = {
        "ecode_2": (_FINAL, _count_levels, partial(read, "triage", 2)),
        "ecode_1": ("network alone", partial(_count_levels, alone=job), partial(read, "triage", 1)),
        "condition": (_DIFFERENTIAL, _count_diagnoses, partial(read, "diagnosis")),
    }
    trials = []
    for label in labels_for(job):
        judged_by, count, validation = ways[label]
        for name, cases in ((own, held_out[label]), ("validation cases", validation())):
            if len(cases):
                red = None if label == "condition" else cases.labels.tolist().count("red")
                trials.append(
                    Trial(name, judged_by, len(cases), count(current, cases), count(candidate, cases), red)
                )
    return trials


def objections(trials: list[Trial], held_out: Cases) -> Iterator[str]:
    """Yield each reason to bar the candidate."""
    if shortage := too_few(held_out):
        yield shortage
    for trial in trials:
        for gate in trial.failures[:1]:
            yield (
                f"On the {trial.cases}, by the {trial.judged_by}, it {_GATES[gate]}: "
                f"{trial.candidate[gate]} of {trial.emergencies}, against {trial.current[gate]}."
            )


def cautions(trials: list[Trial], held_out: Cases) -> Iterator[str]:
    """Yield what got worse without barring the candidate, and what could not be tested."""
    for trial in trials:
        change = {measure: trial.candidate[measure] - count for measure, count in trial.current.items()}
        for error in ("too_low", "too_high") if trial.judged_by == _FINAL else ():
            if change[error] > 0:
                yield f"It calls {change[error]} more of the {trial.cases} {error.replace('_', ' ')}."
        if trial.judged_by == _DIFFERENTIAL and change["first"] < 0:
            yield f"It names the right diagnosis first in {-change['first']} fewer of the {trial.cases}."
    if "red" not in held_out.labels:
        yield "No held-out visit was an emergency, so only the validation cases test for missed ones."


def too_few(held_out: Cases) -> str:
    """Say that the held-out patients are too few for a comparison, or nothing."""
    if (patients := len(set(held_out.patients))) >= LEAST_HELD_OUT:
        return ""
    return (
        f"A comparison needs closed visits of {LEAST_HELD_OUT} held-out patients, and there are {patients}. "
        "One patient in five is held out. For a model that learnt from a table, which might hold earlier "
        "patients, only those who first came after it was added count."
    )


def _count_levels(assessor: Assessor, cases: Cases, alone: str = "") -> dict[str, int]:
    call = {"": assessor.ranks, "triage": assessor.triage.levels, "diagnosis": assessor.diagnosis.levels}[
        alone
    ]
    shares = level_shares(ranks_of(cases.labels), call(cases.matrix))
    hits = {name: share.hits or 0 for name, share in shares.items()}
    return {
        "missed": shares["red_called_red"].rows - hits["red_called_red"],
        "missed_below_orange": hits["red_called_below_orange"],
        "too_low": hits["under_triage"],
        "exact": hits["accuracy"],
        "too_high": hits["over_triage"],
    }


def _count_diagnoses(assessor: Assessor, cases: Cases) -> dict[str, int]:
    named, _ = differentials(assessor, cases.matrix)
    return {name: int(hits.sum()) for name, hits in diagnosis_hits(cases.labels, named).items()}

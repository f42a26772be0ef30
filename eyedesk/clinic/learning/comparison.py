"""Sets a candidate beside the current model, and says whether it may take over."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.cases import Cases, read_cases
from eyedesk.assessment import Assessor
from eyedesk.assessment.assessor import Ranks
from eyedesk.knowledge import ORANGE, RANK, RED
from eyedesk.knowledge.validation import PUBLISHED_CASES
from eyedesk.rules.schema import Matrix

LEAST_HELD_OUT = 5


@dataclass(frozen=True)
class Counts:
    """An emergency is a case whose label is red. It is missed when it is called anything else."""

    missed: int
    missed_below_orange: int
    too_low: int
    exact: int
    too_high: int


@dataclass(frozen=True)
class Trial:
    """One set of cases, judged by the final level or by the triage network alone."""

    cases: str
    judged_by: str
    size: int
    emergencies: int
    current: Counts
    candidate: Counts

    @property
    def failures(self) -> list[str]:
        gates = ("missed", "missed_below_orange")
        return [gate for gate in gates if getattr(self.candidate, gate) > getattr(self.current, gate)]


@dataclass(frozen=True)
class Comparison:
    """Any of the `objections` bars the candidate. `cautions` are for a person to weigh."""

    current: str
    candidate: str
    trials: tuple[Trial, ...]
    objections: tuple[str, ...]
    cautions: tuple[str, ...]


MEASURES = {
    "missed": "Emergencies missed",
    "missed_below_orange": "Emergencies called below orange",
    "too_low": "Level too low",
    "exact": "Level exact",
    "too_high": "Level too high",
}


def compare(current: Assessor, candidate: Assessor, held_out: Mapping[int, Cases]) -> Comparison:
    """`held_out` has the same visits under each ECode.

    The networks are also compared alone, because the flags would hide one that had got worse. There the
    labels are ECode I, since a network is not meant to know the flags.
    """
    validation = {
        ecode: read_cases(PUBLISHED_CASES, current.knowledge, "triage", ecode) for ecode in held_out
    }
    own = "held-out simulated visits" if held_out[2].simulated.any() else "held-out visits"
    trials = []
    for name, labelled in ((own, held_out), ("validation cases", validation)):
        for judged_by, ecode, levels in (
            ("final level", 2, Assessor.ranks),
            ("network alone", 1, _network_alone),
        ):
            if len(cases := labelled[ecode]):
                truth = np.array([RANK[label] for label in cases.labels])
                counts = (_counts(truth, levels(assessor, cases.matrix)) for assessor in (current, candidate))
                trials.append(Trial(name, judged_by, len(cases), int(np.sum(truth == RED)), *counts))
    objections = [
        *filter(None, [too_few(held_out[2])]),
        *(_objection(trial) for trial in trials if trial.failures),
    ]
    cautions = [
        f"It calls {more} more of the {trial.cases} {error.replace('_', ' ')}."
        for trial in trials
        if trial.judged_by == "final level"
        for error in ("too_low", "too_high")
        if (more := getattr(trial.candidate, error) - getattr(trial.current, error)) > 0
    ]
    if "red" not in held_out[2].labels:
        cautions.append(
            "No held-out visit was an emergency, so only the validation cases test for missed ones."
        )
    return Comparison(
        current.triage.name, candidate.triage.name, tuple(trials), tuple(objections), tuple(cautions)
    )


def too_few(held_out: Cases) -> str | None:
    patients = len(set(held_out.patients))
    if patients >= LEAST_HELD_OUT:
        return None
    return (
        f"A comparison needs closed visits of {LEAST_HELD_OUT} held-out patients, and there are {patients}. "
        "One patient in five is held out."
    )


def _network_alone(assessor: Assessor, matrix: Matrix) -> Ranks:
    return assessor.triage.levels(matrix)


def _counts(truth: NDArray[np.int_], called: Ranks) -> Counts:
    emergencies = called[truth == RED]
    tallied = (emergencies < RED, emergencies < ORANGE, called < truth, called == truth, called > truth)
    return Counts(*(int(np.count_nonzero(each)) for each in tallied))


def _objection(trial: Trial) -> str:
    where = f"On the {trial.cases}, by the {trial.judged_by},"
    old, new = trial.current, trial.candidate
    if new.missed > old.missed:
        return (
            f"{where} it misses more emergencies: {new.missed} of {trial.emergencies}, against {old.missed}."
        )
    return (
        f"{where} it calls more emergencies below orange: {new.missed_below_orange} of {trial.emergencies}, "
        f"against {old.missed_below_orange}."
    )

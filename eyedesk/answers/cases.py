"""Patients whose outcome is known, for training and evaluation."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.cohort import OTHER, simulate
from eyedesk.answers.ecode import ecode_1, ecode_2
from eyedesk.answers.table import is_about_the_problem, open_answers, patients_of
from eyedesk.errors import InputError
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.levels import LEVELS, RANK
from eyedesk.rules.parser import suggestion
from eyedesk.rules.schema import Matrix
from eyedesk.tabular.cells import is_missing, meanings, simplify

JobName = Literal["triage", "diagnosis"]
COHORT = "simulated patients"  # the source of cases that come from no file
_OUTCOME_COLUMNS = ("urgency", "urgency_by_diagnosis", "condition", "treatment")
_MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Cases:
    """`labels` are levels or condition ids. Rows of one patient share their entry in `patients`."""

    matrix: Matrix
    labels: NDArray[np.str_]
    patients: NDArray[np.str_]
    simulated: NDArray[np.bool_]
    source: str

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return type(self)(
            self.matrix[rows], self.labels[rows], self.patients[rows], self.simulated[rows], self.source
        )

    def __add__(self, other: Self) -> Self:
        arrays = ("matrix", "labels", "patients", "simulated")
        joined = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in arrays}
        return type(self)(**joined, source=self.source)


def simulated_cases(
    knowledge: Knowledge, job: JobName, size: int, seed: int, ecode: int = 2, *, unlisted: bool = False
) -> Cases:
    """With `unlisted`, some diagnoses are `other`, from which a network learns when nothing fits."""
    cohort = simulate(knowledge, size, seed, unlisted=unlisted and job == "diagnosis")
    labels = cohort.conditions
    if job == "triage":
        ranks = ecode_1(knowledge, cohort.matrix, cohort.conditions)
        labels = np.array(LEVELS)[ecode_2(knowledge, cohort.matrix, ranks) if ecode == 2 else ranks]
    patients = np.char.add("simulated ", np.arange(size).astype(str))
    return Cases(cohort.matrix, labels, patients, np.ones(size, dtype=bool), COHORT)


def read_cases(
    path: Path | str,
    knowledge: Knowledge,
    job: JobName,
    ecode: int = 2,
    note: Callable[[str], None] = lambda message: None,
) -> Cases:
    """Read a labelled table. A row with no label or no answers is left out, and `note` is told.

    For triage, `urgency` is taken as it stands. Without it, the label is worked out from `condition` and
    `treatment`, and for ECode II from Table 1's flags too. ECode I prefers `urgency_by_diagnosis`.
    """
    with open_answers(path, knowledge, ("id", "patient", "simulated", *_OUTCOME_COLUMNS), note) as table:
        accepted = _OUTCOME_COLUMNS[:3] if job == "triage" else ("condition",)
        if not any(name in table.extra for name in accepted):
            raise InputError(
                f"{path}: needs a column {'urgency or condition' if job == 'triage' else 'condition'}"
            )
        blocks = list(table.blocks())
    matrix = np.concatenate([block.matrix for block in blocks])
    numbers = [number for block in blocks for number in block.numbers]
    problems = [p for block in blocks for row, p in block.problems.items() if row not in block.unanswered]

    def texts(name: str) -> Sequence[str]:
        return [text for block in blocks for text in block.extra.get(name, [""] * len(block.numbers))]

    def column(name: str, allowed: Collection[str], needed: NDArray[np.bool_]) -> NDArray[np.str_]:
        written = texts(name)
        words = {text: "" if is_missing(text) else simplify(text) for text in set(written)}
        for number, text, matters in zip(numbers, written, needed, strict=True):
            if matters and words[text] and words[text] not in allowed and len(problems) <= _MOST_PROBLEMS:
                hint = suggestion(words[text], allowed) or (
                    f"; use {', '.join(allowed)}" if len(allowed) < 9 else ""
                )
                problems.append(f"row {number}, column '{name}': '{text[:40]}' is not known{hint}")
        return np.array([words[text] for text in written])

    everywhere = np.ones(len(matrix), dtype=bool)
    conditions = [*knowledge.conditions, OTHER]
    if job == "diagnosis":
        labels = column("condition", conditions, everywhere)
        labels[labels == OTHER] = ""
    else:

        def ranks_of(words: NDArray[np.str_]) -> NDArray[np.int_]:
            return np.array([RANK.get(word, -1) for word in words])

        has_ecode_1 = "urgency_by_diagnosis" in table.extra
        stated = ranks_of(column("urgency", LEVELS, everywhere & (ecode == 2 or not has_ecode_1)))
        if ecode == 1 and has_ecode_1:
            stated[:] = -1
        ranks = ranks_of(column("urgency_by_diagnosis", LEVELS, stated < 0))
        by_condition = ecode_1(knowledge, matrix, column("condition", conditions, (stated < 0) & (ranks < 0)))
        ranks = np.where(ranks < 0, by_condition, ranks)
        treatments = column("treatment", knowledge.treatments, stated < 0)
        raised = np.maximum(ranks, [RANK[knowledge.treatments.get(t, "green")] for t in treatments])
        if ecode == 2:
            raised = ecode_2(knowledge, matrix, raised)
        labels = np.array([*LEVELS, ""])[np.where(stated >= 0, stated, np.where(ranks < 0, -1, raised))]
    if problems:
        raise InputError("\n".join(f"{path}, {problem}" for problem in problems[:_MOST_PROBLEMS]))

    telling = [
        knowledge.schema.column(id) for id, q in knowledge.questions.items() if is_about_the_problem(q)
    ]
    if np.isnan(matrix[:, telling]).all():
        raise InputError(f"{path}: no row has an answer about a symptom or a finding")
    patients = np.array(patients_of(blocks))
    usable = (labels != "") & ~np.isnan(matrix).all(axis=1)
    if not usable.any():
        raise InputError(f"{path}: no row has both answers and a label")
    if not usable.all():
        note(f"Leaving out {np.sum(~usable):,} of {len(usable):,} rows: no answers, no label, or 'other'")
    simulated = np.array(["yes" in meanings(text) for text in texts("simulated")])
    return Cases(matrix, labels, patients, simulated, Path(path).name)[usable]

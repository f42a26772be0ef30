"""Reads the diagnosis paper's 22 signs and 13 diseases, and gives patients in those terms."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import yaml

from eyedesk.answers.cases import OTHER, Cases
from eyedesk.answers.scoring import unseen_patients
from eyedesk.answers.table import open_answers, patients_of
from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Entry, Question
from eyedesk.rules import TRUE, UNKNOWN, Evaluator, Names, Schema, Variable, parse
from eyedesk.rules.parser import suggestion
from eyedesk.rules.schema import Matrix
from eyedesk.tabular.cells import is_missing, simplify
from eyedesk.tabular.table import open_table

TARGET = "disease"
VALUES = ("no", "yes")  # so that a sign's code in a matrix is 0 or 1

PATIENTS = 400
AGES = (18, 70)
HAS_A_LISTED_SIGN = 0.85  # an assumption; the paper gives no frequencies

_LABEL_COLUMNS = ("disease", "condition", "diagnosis")
_DRAWN_FOR_EACH_KEPT = 12
_MOST_PROBLEMS = 10


class Sign(Entry):
    """Describes one sign. `when` derives it from answers, and `by_chance` is its rate in other diseases."""

    when: str
    present: str
    absent: str
    by_chance: float = 0.03


class Disease(Entry):
    """Describes one disease by its signs in the paper's Table 1, and the conditions that count as it."""

    name: str
    also: tuple[str, ...] = ()
    signs: tuple[str, ...]
    conditions: tuple[str, ...]


class SampleRule(Entry):
    """Holds one of the rules that the paper prints."""

    disease: str
    present: tuple[str, ...]
    absent: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " and ".join([*(f"not {sign}" for sign in self.absent), *self.present])


class PaperSystem(Entry):
    """Holds the paper's signs, diseases and sample rules."""

    signs: dict[str, Sign]
    diseases: dict[str, Disease]
    sample_rules: tuple[SampleRule, ...]

    @cached_property
    def sign_schema(self) -> Schema:
        """Declare the signs as yes-or-no variables, for rules."""
        return Schema(Variable(id, "choice", VALUES) for id in self.signs)

    @cached_property
    def names(self) -> Names:
        """Give the wording with which rules are written as sentences."""
        return Names(
            variables={TARGET: "the disease"} | {id: f"'{sign.present}'" for id, sign in self.signs.items()},
            outcomes={id: disease.name.lower() for id, disease in self.diseases.items()},
            clauses={id: {"yes": sign.present, "no": sign.absent} for id, sign in self.signs.items()},
        )

    @cached_property
    def disease_called(self) -> dict[str, str]:
        """Give the disease for each word that a table may use: its id, its number or a condition."""
        return {
            word: id
            for number, (id, disease) in enumerate(self.diseases.items(), 1)
            for word in (id, f"d{number}", str(number), *disease.also, *disease.conditions)
        }

    @cached_property
    def sample_patients(self) -> Matrix:
        """Make for each sample rule a patient who has the signs that it asks for and no others."""
        return np.array(
            [[id in rule.present for id in self.signs] for rule in self.sample_rules], dtype=float
        )

    def from_answers(self, knowledge: Knowledge, answers: Matrix) -> Matrix:
        """Derive each patient's signs: 1, 0, or NaN where the answers leave it open."""
        try:
            expressions = [parse(sign.when, knowledge.schema) for sign in self.signs.values()]
        except InputError as error:
            raise InputError(
                f"{knowledge.folder / 'questions.yaml'} lacks one of the paper's signs: {error}"
            ) from None
        truth = Evaluator(expressions, knowledge.schema)(answers).T
        return np.where(truth == UNKNOWN, np.nan, truth == TRUE)


@cache
def paper_system() -> PaperSystem:
    """Load the paper's system from its data file, once."""
    return PaperSystem.model_validate(yaml.safe_load(Path(__file__).with_name("diagnosis.yaml").read_bytes()))


def textbook_patients(size: int, seed: int) -> Cases:
    """Simulate patients from the paper's Table 1, with independent signs and equally common diseases."""
    system = paper_system()
    rates = np.array(
        [
            [
                HAS_A_LISTED_SIGN if id in disease.signs else sign.by_chance
                for id, sign in system.signs.items()
            ]
            for disease in system.diseases.values()
        ]
    )
    diseases = np.arange(size) % len(rates)
    signs = np.random.default_rng(seed).random((size, len(system.signs))) < rates[diseases]
    labels, patients = np.array(list(system.diseases))[diseases], np.arange(size).astype(str)
    source = "simulated patients, from the paper's Table 1"
    return Cases(signs.astype(float), labels, patients, np.ones(size, dtype=bool), source)


def profile_patients(knowledge: Knowledge, size: int, seed: int) -> Cases:
    """Simulate patients from the condition profiles, and keep the adults whose every sign is known."""
    system = paper_system()
    # Conditions are made equally common within a disease too, so that the draw wastes few patients.
    profiles = {
        id: knowledge.conditions[id].model_copy(update={"prevalence": 1.0})
        for disease in system.diseases.values()
        for id in disease.conditions
        if id in knowledge.conditions
    }
    if not profiles:
        raise InputError(f"{knowledge.folder / 'conditions.yaml'} has none of the paper's diseases")
    drawn = unseen_patients(
        replace(knowledge, conditions=profiles), "diagnosis", _DRAWN_FOR_EACH_KEPT * max(size, PATIENTS), seed
    )
    age = drawn.matrix[:, knowledge.schema.column("age")]
    diseases = np.array([system.disease_called[id] for id in drawn.labels])
    cases = replace(drawn, matrix=system.from_answers(knowledge, drawn.matrix), labels=diseases)
    cases = cases[(age >= AGES[0]) & (age <= AGES[1]) & ~np.isnan(cases.matrix).any(axis=1)]
    turn = np.zeros(len(cases))
    for disease in system.diseases:
        turn[cases.labels == disease] = np.arange(np.sum(cases.labels == disease))
    # Taking the diseases in turn makes them equally common.
    kept = cases[np.sort(turn.argsort(kind="stable")[:size])]
    return replace(kept, source="simulated patients, from eyedesk's condition profiles")


def read_signs(path: Path, knowledge: Knowledge, note: Callable[[str], None]) -> Cases:
    """Read a table whose columns are the signs X1 to X22, or else answer ids from which they are derived."""
    system, extra = paper_system(), (*_LABEL_COLUMNS, "patient", "id")
    with open_table(path, [*system.signs, *knowledge.questions, *extra]) as peeked:
        has_signs = any(peeked.find(sign) is not None for sign in system.signs)
    with open_answers(path, _signs_as_questions(knowledge) if has_signs else knowledge, extra, note) as table:
        label_column = next((name for name in _LABEL_COLUMNS if name in table.extra), None)
        if label_column is None:
            raise InputError(f"{path}: needs a column disease or condition")
        blocks = list(table.blocks())

    # A condition that is not one of the paper's diseases is left out; a word that is neither is a slip.
    meanings = dict.fromkeys([*knowledge.conditions, OTHER], "") | system.disease_called
    problems, labels = [], []
    for block in blocks:
        problems += [problem for row, problem in block.problems.items() if row not in block.unanswered]
        for row, number in enumerate(block.numbers):
            written = block.extra[label_column][row]
            word = OTHER if is_missing(written) else simplify(written).removesuffix(".0").rstrip(".")
            if word not in meanings and len(problems) < _MOST_PROBLEMS:
                hint = suggestion(word, meanings) or f"; use {', '.join(system.diseases)} or {OTHER}"
                problems.append(f"row {number}, column '{label_column}': '{written[:40]}' is not known{hint}")
            labels.append(meanings.get(word, ""))
    if problems:
        raise InputError("\n".join(f"{path}, {problem}" for problem in problems[:_MOST_PROBLEMS]))

    matrix = np.concatenate([block.matrix for block in blocks])
    signs = matrix if has_signs else system.from_answers(knowledge, matrix)
    cases = Cases(
        signs, np.array(labels), np.array(patients_of(blocks)), np.zeros(len(signs), dtype=bool), path.name
    )
    usable = (cases.labels != "") & ~np.isnan(signs).all(axis=1)
    if not usable.all():
        note(f"Leaving out {np.sum(~usable):,} of {len(usable):,} rows: no signs, or none of the 13 diseases")
    return cases[usable]


def _signs_as_questions(knowledge: Knowledge) -> Knowledge:
    """Lets the reader of answer tables read signs, with all the spellings of yes and no that it knows."""
    options = {value: value for value in VALUES}
    questions = {
        simplify(id): Question(id=simplify(id), group="other", label=id, text=sign.present, options=options)
        for id, sign in paper_system().signs.items()
    }
    return replace(knowledge, questions=questions, schema=Schema(q.variable for q in questions.values()))

"""The diagnosis paper's 22 signs, 13 diseases and sample rules, read from their data file."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np
import yaml

from eyedesk.errors import InputError
from eyedesk.knowledge import Knowledge
from eyedesk.knowledge.entries import Entry
from eyedesk.rules import TRUE, UNKNOWN, Evaluator, Names, Schema, Variable, parse
from eyedesk.rules.schema import Matrix

TARGET = "disease"
VALUES = ("no", "yes")  # so that a sign's code in a matrix is 0 or 1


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

import pytest

from eyedesk.answers.condition_names import ConditionNames
from tests.answers import KNOWLEDGE

NAMES = ConditionNames(KNOWLEDGE)


def test_every_condition_is_known_by_its_id_and_its_name():
    for id, condition in KNOWLEDGE.conditions.items():
        assert NAMES.find(id) == NAMES.find(condition.name) == id


def test_no_other_name_leads_to_another_condition():
    for id, condition in KNOWLEDGE.conditions.items():
        for name in (*condition.also_called, condition.icd10):
            assert NAMES.find(name) in (id, None), name
            assert id in NAMES.candidates(name), name


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("RE PVD", "posterior_vitreous_detachment"),
        ("Vitreous hemorrhage, left eye", "vitreous_haemorrhage"),
        ("Bell\N{RIGHT SINGLE QUOTATION MARK}s palsy (L)", "facial_palsy"),
        ("h33.001", "retinal_detachment"),
        ("H330", "retinal_detachment"),
        ("H35.3211", "wet_amd"),
        ("H16.0 microbial keratitis", "corneal_ulcer"),
        ("Other", "other"),
    ],
)
def test_a_diagnosis_as_clinics_write_it(text, id):
    assert NAMES.find(text) == id


@pytest.mark.parametrize(
    "text",
    [
        "conjunctivitis",
        "AMD",
        "H35.3",
        "H40.2",
        "H40.22",
        "?GCA",
        "no RD",
        "PVD, retinal tear",
        "H33.0 stye",
        "RE",
    ],
)
def test_a_doubtful_diagnosis_is_not_guessed(text):
    assert NAMES.find(text) is None

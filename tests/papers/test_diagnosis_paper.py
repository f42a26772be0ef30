import json
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from eyedesk import rules
from eyedesk.cli import main
from eyedesk.errors import InputError
from eyedesk.papers.diagnosis import run_trials, split
from eyedesk.papers.signs import paper_system, profile_patients, read_signs, textbook_patients
from eyedesk.tabular.cells import simplify

SYSTEM = paper_system()


@pytest.fixture
def read(tmp_path, knowledge):
    def read(table):
        (path := tmp_path / "patients.csv").write_text(table)
        return read_signs(path, knowledge, print)

    return read


def test_the_data_file_names_only_signs_and_conditions_that_exist(knowledge):
    assert list(SYSTEM.signs) == [f"X{number}" for number in range(1, 23)]
    assert (len(SYSTEM.diseases), len(SYSTEM.sample_rules)) == (13, 5)
    for disease in SYSTEM.diseases.values():
        assert set(disease.conditions) <= set(knowledge.conditions)
        assert set(disease.signs) <= set(SYSTEM.signs)
        assert simplify(disease.name) in SYSTEM.disease_called
    for rule in SYSTEM.sample_rules:
        assert {*rule.present, *rule.absent} <= set(SYSTEM.signs)


def test_signs_are_derived_from_answers_and_unknown_is_not_no(read):
    cases = read(
        "age,eye_pain,watering,discharge,condition\n"
        "46,dull,yes,,wet_amd\n45,none,no,,myopia\n50,dull,no,no,stye\n,none,no,no,myopia"
    )
    assert cases.labels.tolist() == ["macular_degeneration", "myopia", "myopia"]
    assert [SYSTEM.sign_schema.record(row) for row in cases.matrix] == [
        {"X1": "yes", "X7": "yes", "X17": "yes"},
        {"X1": "no", "X7": "no"},
        {"X1": "no", "X17": "no"},
    ]


def test_sign_columns_are_read_by_name_however_yes_is_written(read):
    cases = read("Disease;X22;x2\nPink eye;0;Yes\nd11;1;\nColor blindness;FALSE;n")
    assert cases.labels.tolist() == ["pink_eye", "hyperopia", "colour_blindness"]
    assert [SYSTEM.sign_schema.record(row) for row in cases.matrix] == [
        {"X2": "yes", "X22": "no"},
        {"X22": "yes"},
        {"X2": "no", "X22": "no"},
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("X1,X2\n1,0", "needs a column disease"),
        ("X1,disease", "no rows"),
        ("X1,disease\n2,myopia", "row 2, column 'X1'"),
        ("X1,disease\n1,glaucomma", "row 2, column 'disease'.*glaucoma"),
        ("X1,disease\n1,myopia\n0,uveitis", "at least 10 patients"),
        ("X1,disease\n1,stye", "at least 10 patients"),
        ("X1,disease" + "\n1,myopia" * 12, "two of the paper's diseases"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(read, table, message):
    with pytest.raises(InputError, match=message):
        run_trials(read(table))


def test_patients_from_the_profiles_have_every_sign_known_and_every_disease(knowledge):
    cases = profile_patients(knowledge, 130, seed=0)
    assert Counter(cases.labels) == dict.fromkeys(SYSTEM.diseases, 10)
    assert not np.isnan(cases.matrix).any()


def test_a_split_is_eighty_twenty_by_patient():
    cases = textbook_patients(400, seed=0)
    training, test = split(cases + cases, np.random.default_rng(0))
    assert (len(training), len(test)) == (640, 160)
    assert set(training.patients).isdisjoint(test.patients)


def test_the_protocol_learns_the_papers_sample_rules_and_exports_its_own(tmp_path):
    page, rule_file = tmp_path / "report.html", tmp_path / "rules.json"
    arguments = ["paper", "diagnosis", "--trials", "2", "--json", "-o", str(page), "--rules", str(rule_file)]
    figures = json.loads(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout)
    assert figures["shares"]["network"]["rows"] == 160
    assert min(share["value"] for share in figures["shares"].values()) > 0.75
    assert min(disease["auc"]["value"] for disease in figures["per_disease"].values()) > 0.8
    assert [sample["network"] for sample in figures["sample_rules"]] == [
        {rule.disease: 2} for rule in SYSTEM.sample_rules
    ]
    exported = rules.load(rule_file)
    assert "simulated" in exported.description
    assert exported.decide(SYSTEM.sign_schema.record(SYSTEM.sample_patients[1])).then == "uveitis"
    assert exported.decide({}).then == "undecided"
    assert "then the disease is corneal ulcer." in page.read_text(encoding="utf-8")


def test_a_small_table_with_gaps_and_few_diseases_is_scored_with_warnings(tmp_path):
    (table := tmp_path / "patients.csv").write_text("X2,X21,disease" + "\n0,1,myopia\n1,,pink_eye" * 8)
    arguments = ["paper", "diagnosis", str(table), "--trials", "1", "--json"]
    figures = json.loads(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout)
    assert figures["shares"]["rules"]["value"] == 1
    assert figures["per_disease"]["cataract"]["auc"]["value"] is None
    assert any(warning.startswith("No row gives X1, X3") for warning in figures["warnings"])

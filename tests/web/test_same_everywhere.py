"""The same facts give the same level through every interface."""

import pytest
from click.testing import CliRunner

from eyedesk.assessment.rule_sets import rule_set
from eyedesk.cli import main
from eyedesk.clinic.examination import Examination
from tests.answers import read_rows, write_patients
from tests.clinic.samples import evaluated
from tests.web.patients import go_through, healthy
from tests.web.systems.resources import ASSESS, response_of

BLUR = {"reduced_vision": "yes", "vision_onset": "gradual", "vision_duration": "1_to_4_weeks"}
LASTING_BLUR = BLUR | {"vision_duration": "over_1_month"}
# symptoms, further facts as answers, the same as the nurse records them, and the level
FACTS = [
    (BLUR, {"acuity": 0.05}, {"acuity_left": "3/60"}, "orange"),
    (BLUR | {"headache": "mild"}, {"pregnant": "yes"}, {"pregnant": "yes"}, "red"),
    (LASTING_BLUR, {"only_seeing_eye": "yes"}, {"only_seeing_eye": "yes"}, "orange"),
    ({"watering": "yes"}, {"pressure_right": 48.0}, {"pressure_right": 48}, "red"),
    (
        LASTING_BLUR,
        {"acuity": 0.2, "acuity_other_eye": 1.0},
        {"acuity_left": "6/30", "acuity_right": "6/6"},
        "yellow",
    ),
]


@pytest.mark.parametrize(("symptoms", "facts", "examined", "level"), FACTS)
def test_every_interface_agrees(
    assessor, knowledge, public_app, visitor, sqlite_clinic, tmp_path, symptoms, facts, examined, level
):
    usual = knowledge.denials | {"age": 30} | symptoms
    answers, client = usual | facts, public_app.test_client()
    table, output = write_patients(tmp_path / "in.csv", [answers]), tmp_path / "out.csv"
    CliRunner().invoke(main, ["triage", str(table), "--output", str(output)], catch_exceptions=False)
    rules = rule_set(assessor, "triage")
    found = {
        "python": assessor.assess(answers).level,
        "file": read_rows(output)[0]["level"],
        "api": client.post("/api/v1/assess", json={"answers": answers}).json["level"],
        "fhir": client.post(ASSESS, json=response_of(answers)).json["prediction"][0]["outcome"]["coding"][0][
            "code"
        ],
        "form": go_through(visitor, healthy(knowledge, examined="yes", **symptoms, **facts)).level,
        "nurse": evaluated(sqlite_clinic, usual, Examination.read(examined)).result.level,
        "export": rules.rules[rules.fired(assessor.reader.row(answers))[0]].then,
    }
    assert found == dict.fromkeys(found, level)
    assert assessor.assess(usual).level != level

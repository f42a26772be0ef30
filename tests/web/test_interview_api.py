import pytest

import eyedesk
from eyedesk.web.lanes import Lane, Lanes

PATH = "/api/v1/interview"
SAFE = {"chemical_splash": "no", "penetrating_injury": "no", "stroke_signs": "no"}


@pytest.fixture
def client(public_app):
    return public_app.test_client()


def test_a_program_that_knows_no_question_in_advance_reaches_a_result(client):
    answers = {}
    while not (turn := client.post(PATH, json={"answers": answers}).json)["result"]:
        assert turn == eyedesk.interview(answers).to_dict()
        for question in turn["questions"]:
            if question["kind"] == "checklist":
                answers |= {option["id"]: "no" for option in question["options"]}
            elif question["kind"] == "number":
                answers[question["id"]] = 30 if question["required"] else "not_sure"
            elif question["kind"] != "text":
                values = [option["value"] for option in question["options"]]
                answers[question["id"]] = (
                    "no" if "no" in values else values[0] if question["required"] else "not_sure"
                )
    assert turn["result"] == client.post("/api/v1/assess", json={"answers": turn["answers"]}).json
    assert turn["result"]["level"] == "green"


def test_a_parent_is_asked_and_advised_in_spanish(client):
    answers = SAFE | {"who": "child", "age": "un mes"}
    assert (
        client.post(PATH, json={"answers": answers, "language": "es"}).json["title"]
        == "¿Qué le pasa a su bebé?"
    )
    turn = client.post(PATH, json={"answers": answers | {"fever": "yes"}, "language": "es"}).json
    assert (turn["ended_early"], turn["advice"]["where"][:15]) == (True, "Lleve a su bebé")


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ({"answers": {"who": "cat"}}, "who"),
        ({"answers": SAFE | {"age": "not_sure"}}, "age"),
        ({"answers": {"complaint": "a" * 10_001}}, "complaint"),
        ({"answers": {}, "language": "tlh"}, "language"),
        ({"answers": []}, "answers"),
        ({}, "answers"),
    ],
)
def test_what_cannot_be_used_is_named(client, body, problem):
    response = client.post(PATH, json=body)
    assert (response.status_code, list(response.json["problems"])) == (400, [problem])


def test_it_never_waits_behind_the_database(public_app):
    lanes = Lanes(public_app)
    try:
        assert lanes.lane_of("POST", PATH) is Lane.TRIAGE
    finally:
        lanes.shutdown()

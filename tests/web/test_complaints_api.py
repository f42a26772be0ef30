import logging

import pytest

from eyedesk.web.lanes import Lane, Lanes

COMPLAINTS = "/api/v1/complaints"


def test_it_returns_what_the_reader_does_with_no_database_and_no_log(public_app, assessor, caplog):
    text = "  Me duele el ojo 👁 izquierdo, irritado"
    with caplog.at_level(logging.DEBUG):
        response = public_app.test_client().post(COMPLAINTS, json={"text": text, "language": "es"})
    assert response.json == assessor.complaints.read(text).to_dict()
    assert response.json["answers"]["eye_pain"] == "unspecified"
    assert response.headers["Cache-Control"] == "no-store"
    assert "Set-Cookie" not in response.headers
    assert "duele" not in caplog.text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "text: this is needed"),
        ({"text": 5}, "text: "),
        ({"text": "red eye " * 2000}, "10"),
        ({"text": "red eye \ud800"}, "text: "),
        ({"text": "red eye", "lang": "es"}, "lang"),
        (["red eye"], "expected an object"),
    ],
)
def test_a_bad_body_is_refused_without_being_repeated(public_app, body, message):
    response = public_app.test_client().post(COMPLAINTS, json=body)
    assert response.status_code == 400
    assert message in response.json["error"]
    assert "red eye" not in response.text


def test_it_does_not_wait_for_the_database(public_app):
    lanes = Lanes(public_app)
    try:
        assert lanes.lane_of("POST", COMPLAINTS) is Lane.TRIAGE
    finally:
        lanes.shutdown()

import re
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from openapi_spec_validator import validate
from schemathesis import checks

from eyedesk import Assessor
from eyedesk.web import create_app
from eyedesk.web.api.openapi import operations
from tests.clinic.samples import RED, arrive

DOCUMENT = "/api/v1/openapi.json"
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_document_is_valid_and_covers_every_route(app):
    document = app.test_client().get(DOCUMENT).json
    validate(document)
    routes = {rule.endpoint for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/")}
    assert routes - set(operations(app)) == {"openapi.read"}
    assert sum(map(len, document["paths"].values())) == len(operations(app))


def test_the_answer_schema_follows_the_clinics_own_knowledge(edited_knowledge):
    folder = edited_knowledge("questions.yaml", "range: [0, 120]", "range: [0, 125]")
    assessor = Assessor(knowledge=folder)
    document = create_app(assessor).test_client().get(DOCUMENT).json
    answers = document["components"]["schemas"]["Answers"]["properties"]
    assert list(answers) == list(assessor.knowledge.questions)
    assert answers["age"]["maximum"] == 125


@pytest.mark.parametrize("mode", schemathesis.GenerationMode, ids=lambda mode: mode.value)
def test_schemathesis_finds_no_fault(app, bearer, sqlite_clinic, mode):
    arrive(sqlite_clinic, RED)
    headers, statuses = bearer("clinician"), Counter()
    for found in schemathesis.openapi.from_wsgi(DOCUMENT, app).get_all_operations():
        operation = found.ok()
        if mode.value == "negative" and operation.method == "get":
            continue

        @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def exercise(case):
            statuses[case.path, case.call_and_validate(headers=headers, checks=CHECKS).status_code] += 1

        exercise()
    assert statuses["/api/v1/assess", 200 if mode.value == "positive" else 400]


def test_real_replies_match_the_document(app, bearer):
    """Generated requests seldom get as far as a closed visit or an alert."""
    schema, headers = schemathesis.openapi.from_wsgi(DOCUMENT, app), bearer("clinician")
    intake = {"patient": {"name": "Test Patient", "born": "1960-01-31"}, "answers": RED}
    for name, body in {
        "createVisit": intake,
        "reassess": intake | {"version": 1},
        "moveVisit": {"version": 2, "state": "seen"},
        "readQueue": None,
        "closeVisit": {"version": 3, "condition": "dry_eye", "treatment": "none"},
        "searchVisits": {"text": "test"},
        "readVisit": None,
    }.items():
        sent = {"body": body} if body else {}
        case = schema.find_operation_by_id(name).Case(path_parameters={"visit_id": 1}, **sent)
        assert case.call_and_validate(headers=headers, checks=CHECKS).status_code < 300


def test_every_reference_leads_to_a_schema(app):
    """Two shapes of one name would each be given a longer one."""
    response = app.test_client().get(DOCUMENT)
    named = set(re.findall(r'"#/components/schemas/([^"]+)"', response.text))
    assert named and named <= set(response.json["components"]["schemas"])

import pytest

from eyedesk.clinic.access import tokens
from eyedesk.web import create_app
from tests.clinic.samples import ADMINISTRATOR, GREEN, RED, arrive, set_up, trail

VISITS = "/api/v1/visits"


def body(answers=GREEN, **members):
    return {"patient": {"name": "Test Patient", "born": "1960-01-31"}, "answers": answers, **members}


@pytest.fixture
def client(app, bearer):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = bearer("nurse")["Authorization"]
    return client


def test_a_visit_goes_from_arrival_to_its_outcome_and_is_audited(client, bearer, sqlite_clinic):
    created = client.post(VISITS, json=body(state="expected"))
    visit = created.location
    assert (created.status_code, created.json["level"]) == (201, "green")

    again = client.post(f"{visit}/assessments", json=body(RED, version=1, arrived=True)).json
    assert [a["level"] for a in again["assessments"]] == ["green", "red"]
    (waiting,) = client.get("/api/v1/queue").json["waiting"]
    assert (waiting["visit"]["patient"]["name"], waiting["target"]) == ("Test Patient", 5)

    client.post(f"{visit}/state", json={"version": 2, "state": "left_unseen"})
    assert len(client.get("/api/v1/queue").json["alerts"]) == 1
    client.post(f"{visit}/follow-up", json={"version": 3, "note": "Phoned"})
    assert not client.get("/api/v1/queue").json["alerts"]
    client.post(f"{visit}/state", json={"version": 4, "state": "waiting"})

    outcome = {"version": 5, "condition": "dry_eye", "treatment": "none"}
    assert client.post(f"{visit}/outcome", json=outcome).status_code == 403
    closed = client.post(f"{visit}/outcome", json=outcome, headers=bearer("clinician")).json
    assert (closed["state"], closed["ecode_1"], closed["ecode_2"]) == ("closed", "green", "red")
    assert client.get(visit).json == closed
    assert [v["id"] for v in client.post(f"{VISITS}/search", json={"text": "pati"}).json["visits"]] == [1]

    done = {(entry.actor, entry.action) for entry in trail(sqlite_clinic, record="visit 1")}
    actions = ("created a visit", "reassessed a visit", "saw the queue", "saw a visit", "searched")
    assert {("(token 2)", "closed a visit"), *(("(token 1)", action) for action in actions)} <= done


def test_a_revoked_or_unknown_token_opens_nothing(client, sqlite_clinic):
    arrive(sqlite_clinic)
    assert client.get(f"{VISITS}/1").status_code == 200
    for header in ("", "Bearer", "Bearer eyedesk_wrong", "Basic é"):
        assert client.get(f"{VISITS}/1", headers={"Authorization": header}).status_code == 401
    tokens.TOKENS.revoke(sqlite_clinic, ADMINISTRATOR, 1)
    refused = client.get(f"{VISITS}/1")
    assert (refused.status_code, refused.headers["WWW-Authenticate"].strip()) == (401, "Bearer")


def test_a_request_sent_twice_makes_one_visit(client, bearer):
    key = {"Idempotency-Key": "1"}
    assert [client.post(VISITS, json=body(), headers=key).json["id"] for _ in range(2)] == [1, 1]
    different = client.post(VISITS, json=body(RED), headers=key)
    assert (different.status_code, different.json["visit_id"]) == (409, 1)
    assert client.post(VISITS, json=body(RED), headers=key | bearer("nurse")).json["id"] == 2


def test_a_stale_version_overwrites_nothing(client):
    client.post(VISITS, json=body())
    client.post(f"{VISITS}/1/assessments", json=body(RED, version=1))
    assert client.post(f"{VISITS}/1/assessments", json=body(version=1)).status_code == 409
    assert len(client.get(f"{VISITS}/1").json["assessments"]) == 2


def test_no_token_can_go_below_a_red_flag(client, bearer):
    lowered = body(RED, override={"level": "green", "reason": "Looks well"})
    refused = client.post(VISITS, json=lowered, headers=bearer("clinician"))
    assert (refused.status_code, list(refused.json["problems"])) == (400, ["signer"])


def test_no_token_can_go_below_a_flag_by_withdrawing_its_answer(client, bearer):
    client.post(VISITS, json=body(RED))
    lowered = body(version=1, override={"level": "green", "reason": "Looks well"})
    refused = client.post(f"{VISITS}/1/assessments", json=lowered, headers=bearer("clinician"))
    assert (refused.status_code, list(refused.json["problems"])) == (400, ["signer"])


def test_a_system_is_told_of_duplicates_and_can_put_them_right(client, bearer):
    first = client.post(
        VISITS, json=body(examination={"drug_allergies": "Penicillin", "medicines": "Timolol"})
    )
    second = client.post(VISITS, json=body()).json
    assert [each["patient"]["id"] for each in second["likely_duplicates"]] == [1]

    record = client.post("/api/v1/patients/1/merges", json={"patient_id": 2}).json
    assert [visit["id"] for visit in record["visits"]] == [2, 1]
    assert client.get(f"{VISITS}/2").json["assessments"][-1]["examination"]["drug_allergies"] == "Penicillin"
    allergy, medicine = (
        f"/api/v1/patients/1/facts/{fact['id']}/withdrawal" for fact in first.json["facts"][:2]
    )
    assert client.post(allergy, json={"reason": "Wrong"}, headers=bearer("clinician")).status_code == 403
    assert "Timolol" not in str(client.post(medicine, json={"reason": "Stopped"}).json["facts"])

    assert len(client.post(f"/api/v1/merges/{record['merges'][0]['id']}/undo").json["visits"]) == 1
    renamed = client.post("/api/v1/patients/2", json={"name": "Test Renamed"}).json
    assert (renamed["patient"]["name"], renamed["patient"]["born"]) == ("Test Renamed", "1960-01-31")
    moved = client.post(
        f"{VISITS}/2/patient", json={"version": renamed["visits"][0]["version"], "patient_id": 1}
    )
    assert moved.json["patient"]["id"] == 1


def test_where_staff_write_the_month_first_a_system_must_be_unambiguous(client, sqlite_clinic):
    set_up(sqlite_clinic, date_order="month_first")
    refused = client.post(VISITS, json=body() | {"patient": {"name": "Test Patient", "born": "3/2/1960"}})
    assert "either way round" in refused.json["problems"]["born"]


def test_bad_fields_are_named(client):
    assert set(client.post(VISITS, json={"patient": {"born": "soon"}}).json["problems"]) == {
        "name",
        "born",
        "answers",
    }
    assert set(client.post(VISITS, json=body({"pain_score": 200, "\ud800": 1})).json["problems"]) == {
        "pain_score",
        "\ud800",
    }
    assert client.post(VISITS, json=[]).status_code == 400
    assert client.get(f"{VISITS}/{10**30}").status_code == 404


def test_without_the_database_triage_works_and_the_rest_says_why(assessor, open_clinic, tmp_path):
    (tmp_path / "not a folder").touch()
    away = open_clinic(f"sqlite:///{tmp_path}/not a folder/clinic.sqlite3")
    client = create_app(assessor, {"CLINIC": away}).test_client()
    assessed = client.post("/api/v1/assess", json={"answers": RED})
    assert (assessed.json["level"], "Set-Cookie" in assessed.headers) == ("red", False)
    refused = client.get("/api/v1/queue", headers={"Authorization": "Bearer any"})
    assert (refused.status_code, refused.json["error"]) == (503, "The clinic's database cannot be reached.")
    assert (client.get("/health").status_code, client.get("/health").json["status"]) == (200, "degraded")
    assert client.get("/health/clinic").status_code == 503


def test_the_health_check_names_the_models(app, assessor):
    reply = app.test_client().get("/health/clinic")
    assert (reply.status_code, reply.json["status"], reply.json["models"]) == (200, "ok", assessor.models)


def test_a_visit_whose_details_were_corrected_can_be_read(client):
    visit = client.post(VISITS, json=body()).location
    renamed = body(version=1) | {"patient": {"name": "New Spelling"}}
    assert client.post(f"{visit}/assessments", json=renamed).status_code == 200
    assert client.get(visit).json["events"][-1]["kind"] == "details_corrected"

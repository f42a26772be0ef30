import json
import operator
import random
import subprocess
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

from eyedesk.answers.questionnaire import Questionnaire
from eyedesk.fhir import names, questionnaire
from eyedesk.rules import parse
from tests.clinic.samples import GREEN, ORANGE, RED
from tests.web.systems.resources import ASSESS, QUESTIONNAIRE, coded, item, response_of

VALIDATORS = Path(__file__).parents[2] / "node" / "validate.cjs"
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@pytest.fixture(scope="module")
def client(public_app):
    return public_app.test_client()


def holds(condition, answers):
    given = answers.get(condition["question"])
    if condition["operator"] == "exists":
        return (given is not None) == condition["answerBoolean"]
    if condition["operator"] == "=":
        return condition["answerCoding"]["code"] in (given if isinstance(given, list) else [given])
    return given is not None and _COMPARE[condition["operator"]](given, condition["answerDecimal"])


def enabled(items, answers):
    """The questions that a FHIR form filler would show."""
    for each in items:
        if "enableWhen" not in each or any(holds(condition, answers) for condition in each["enableWhen"]):
            if each["type"] not in ("group", "display"):
                yield each["linkId"]
            yield from enabled(each.get("item", []), answers)


def with_rule(knowledge, rule):
    question = knowledge.questions["sex"].model_copy(update={"ask_if": parse(rule, knowledge.schema)})
    return replace(knowledge, questions=knowledge.questions | {"sex": question})


def some_answers(knowledge, chance):
    """Mostly no, so that branches close as well as open."""
    answers = {}
    for id, question in knowledge.questions.items():
        draw, rate = chance.random(), 0.4 if id in ("age", "systemic", "flashes", "eye_pain") else 0.02
        if question.range:
            answers[id] = chance.uniform(*question.range) if draw > rate else None
        elif draw > rate:
            option = question.absent if draw > 2 * rate else chance.choice(list(question.options))
            answers[id] = [option] if question.several else option
    return answers


@pytest.mark.parametrize(
    "rule",
    [
        "always",
        "age >= 50 and (flashes or eye_pain != none)",
        "(systemic has diabetes and age < 70) or flashes is unknown",
        "age is known and (eye_pain = none and known)",
    ],
)
def test_the_questionnaire_branches_as_our_own_form_does(knowledge, rule):
    knowledge = with_rule(knowledge, rule)
    items, ours, chance = questionnaire(knowledge)["item"], Questionnaire(knowledge), random.Random(0)
    seen = set()
    for _ in range(150):
        answers = some_answers(knowledge, chance)
        closed = ours.closed(answers)
        assert set(enabled(items, answers)) == set(knowledge.questions) - closed
        seen.add(frozenset(closed))
    assert len(seen) > 4


def test_a_branch_that_fhir_cannot_state_is_always_asked(knowledge):
    items = questionnaire(with_rule(knowledge, "systemic lacks diabetes"))["item"]
    assert "sex" in enabled(items, {"systemic": ["diabetes"]})


@pytest.mark.parametrize("answers", [RED, ORANGE, GREEN, {"age": 66, "systemic": ["diabetes", "thyroid"]}])
def test_a_response_gets_the_same_level_and_percentages(client, assessor, answers):
    expected = assessor.assess(answers)
    reply = client.post(ASSESS, json=response_of(answers, id="7"))
    level, *rest = reply.json["prediction"]
    assert reply.mimetype == "application/fhir+json"
    assert level["outcome"]["coding"] == [{"system": names.LEVELS, "code": expected.level}]
    assert sum(p["probabilityDecimal"] for p in rest[:4]) == pytest.approx(100, abs=0.1)
    first = expected.differential.candidates[0]
    assert rest[4]["outcome"]["text"] == first.name
    assert rest[4]["probabilityDecimal"] == pytest.approx(100 * first.probability, abs=0.01)
    assert reply.json["subject"] == {"reference": "Patient/1"}
    assert reply.json["basis"] == [{"reference": "QuestionnaireResponse/7"}]
    assert expected.advice.where in reply.json["mitigation"]


def test_answers_are_read_in_any_type_and_at_any_depth(client):
    injury = {"linkId": "chemical_splash", "answer": [{"valueBoolean": True}]}
    age = {"linkId": "age", "answer": [{"valueQuantity": {"value": 600, "code": "mo"}, "item": [injury]}]}
    items = [age, item("acuity", {"valueString": "6/12"}), item("pain_score", {"valueInteger": 2})]
    parameter = {"name": "response", "resource": response_of({}, item=items)}
    reply = client.post(ASSESS, json={"resourceType": "Parameters", "parameter": [parameter]})
    plain = response_of({"age": 50, "chemical_splash": "yes", "acuity": 0.5, "pain_score": 2})
    assert reply.json["prediction"] == client.post(ASSESS, json=plain).json["prediction"]


def test_questions_that_the_branching_closed_count_as_no(client, knowledge):
    asked = set(enabled(client.get(QUESTIONNAIRE).json["item"], GREEN))
    assert asked < set(knowledge.questions)
    shown, whole = (response_of(a) for a in ({id: GREEN[id] for id in GREEN if id in asked}, GREEN))
    assert (
        client.post(ASSESS, json=shown).json["prediction"]
        == client.post(ASSESS, json=whole).json["prediction"]
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ([], "valid dictionary"),
        ({"resourceType": "Patient"}, "resourceType"),
        (response_of(RED, status="entered-in-error"), "status"),
        (response_of(RED, questionnaire="urn:other"), "another questionnaire"),
        (response_of(RED, modifierExtension=[{"url": "urn:negated"}]), "cannot be understood"),
        (response_of({}), "no answers"),
        (response_of({"chemical": "yes"}), "chemical: not a question"),
        (response_of({"\ud800": "yes"}), ""),
        (response_of({"flashes": ["yes", "no"]}), "more than once"),
        (response_of({}, item=[item("flashes", "yes"), item("flashes", "no")]), "more than once"),
        (response_of({"flashes": "maybe"}), "not one of"),
        (response_of({"flashes": {"valueCoding": {"system": "urn:other", "code": "no"}}}), "must be from"),
        (response_of({"flashes": {"valueDate": "2020-01-01"}}), "needs one value"),
        (response_of({"flashes": coded("no") | {"valueBoolean": True}}), "needs one value"),
        (response_of({"age": {"valueQuantity": {"value": 3, "code": "kg"}}}), "Quantity"),
        (response_of({"age": 200}), "from 0 to 120"),
    ],
)
def test_what_cannot_be_understood_is_refused(client, body, message):
    reply = client.post(ASSESS, json=body)
    assert (reply.status_code, reply.json["resourceType"]) == (400, "OperationOutcome")
    assert message in reply.json["issue"][0]["diagnostics"]


@pytest.fixture(scope="module")
def resources(client, knowledge):
    anonymous = response_of(GREEN, subject={"reference": "#contained"}, status="in-progress")
    return {
        "questionnaire": client.get(QUESTIONNAIRE).json,
        "nested branches": questionnaire(with_rule(knowledge, "age > 50 and flashes")),
        "response": response_of(RED),
        "red": client.post(
            ASSESS, json=response_of(RED, id="7", encounter={"reference": "Encounter/2"})
        ).json,
        "anonymous": client.post(ASSESS, json=anonymous).json,
        "refusal": client.post(ASSESS, json={}).json,
        "not found": client.get("/fhir/Patient/1").json,
        "metadata": client.get("/fhir/metadata").json,
        "operation": client.get("/fhir/OperationDefinition/assess").json,
    }


@pytest.fixture(scope="module")
def faults(resources):
    broken = {name: deepcopy(resources["red"]) for name in ("no subject", "bad code")}
    del broken["no subject"]["subject"]
    broken["bad code"]["status"] = "finished"
    broken["empty group"] = resources["questionnaire"] | {"item": [{"linkId": "a", "type": "group"}]}
    everything = resources | broken
    text = json.dumps(list(everything.values()))
    done = subprocess.run(["node", VALIDATORS], input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return dict(zip(everything, json.loads(done.stdout), strict=True))


@pytest.mark.node
def test_two_independent_validators_accept_every_resource(resources, faults):
    assert {name: faults[name] for name in resources} == {
        name: {"fhir": [], "medplum": []} for name in resources
    }


@pytest.mark.node
def test_the_validators_reject_broken_resources(faults):
    assert faults["no subject"]["fhir"]
    assert faults["no subject"]["medplum"]
    assert faults["bad code"]["fhir"]
    assert "que-1" in faults["empty group"]["medplum"][0]

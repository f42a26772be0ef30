from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings

from eyedesk.rules import TRUE, All, Comparison, Evaluator, Rule, check, checks
from eyedesk.rules.checks import examples
from eyedesk.rules.records import encode
from tests.rules.samples import SMALL, random_list, random_tree, written
from tests.rules.strategies import NUMBERS, reference, rule_sets, seeded

HISTORIES = [
    [member for member, held in zip(SMALL.variables["history"].values, holds, strict=True) if held]
    for holds in product([False, True], repeat=3)
]
ANSWERS = [NUMBERS, SMALL.variables["pain"].values, SMALL.variables["itch"].values, HISTORIES]
EVERY_CASE = encode(
    SMALL,
    (dict(zip(SMALL.variables, case, strict=True)) for case in product(*([None, *a] for a in ANSWERS))),
)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["itch -> red", "not itch -> green"], []),
        (["age > 5 and age <= 5 -> red"], [("impossible", 0, ())]),
        (["history is unknown and history has uveitis -> red"], [("impossible", 0, ())]),
        (["age > 5 -> red", "age > 9 and itch -> red"], [("shadowed", 1, (0,))]),
        (["age > 5 -> red", "age > 9 and itch -> green"], [("conflict", 1, (0,))]),
        (["age > 5 -> red", "age <= 5 -> green", "age is known -> amber"], [("shadowed", 2, (0, 1))]),
        (["age > 5 -> red", "age <= 5 -> red", "itch -> red"], []),
        (["age > 5 -> red", "itch -> green"], [("overlap", 1, (0,))]),
        (["history is known -> red", "history has dry_eye -> red"], [("shadowed", 1, (0,))]),
        (["always -> red", "itch -> green"], [("shadowed", 1, (0,)), ("shadowed", 2, (0,))]),
    ],
)
def test_finds(lines, expected):
    findings = check(written(*lines, "always -> amber"))
    assert [(finding.kind, finding.rule, finding.others) for finding in findings] == expected


def test_finds_a_missing_default():
    assert [finding.kind for finding in check(written("itch -> red", "not itch -> green"))] == ["no default"]


@settings(seeded, max_examples=300)
@given(rule_sets(SMALL))
def test_agrees_with_trying_every_case(rule_set):
    rules = rule_set.rules
    true = Evaluator([rule.when for rule in rules], SMALL)(EVERY_CASE) == TRUE
    firing = set(true.argmax(axis=0))
    for position, example in enumerate(examples(rule_set)):
        assert (example is not None) == (position in firing)
        assert example is None or rule_set.fired_by(example) == position
    for finding in check(rule_set):
        own, others = true[finding.rule], true[list(finding.others)]
        if finding.kind == "overlap":
            rivals = [p for p in range(finding.rule) if rules[p].then != rules[finding.rule].then]
            assert list(finding.others) == [p for p in rivals if (true[p] & own).any()]
            assert reference(rules[finding.rule].when, finding.example) == TRUE
            assert reference(rules[finding.others[0]].when, finding.example) == TRUE
        else:
            assert not (own & ~others.any(axis=0)).any()


@pytest.mark.parametrize("rule_set", [random_list(300), random_tree(300)])
def test_finishes_on_hundreds_of_rules(rule_set):
    assert {finding.kind for finding in check(rule_set)} <= {"overlap", "impossible"}


def test_proves_that_a_whole_tree_shadows_a_later_rule():
    tree = random_tree(300, seed=1)
    answered = All(tuple(Comparison(variable.name, "is known") for variable in tree.schema))
    findings = check(replace(tree, rules=(*tree.rules[:-1], Rule(answered, "red"), tree.rules[-1])))
    assert [(finding.kind, len(finding.others)) for finding in findings] == [("shadowed", 300)]


def test_says_so_when_it_gives_up(monkeypatch):
    monkeypatch.setattr(checks, "MAX_STEPS_PER_RULE", 1)
    findings = check(written("age > 5 -> red", "age <= 5 -> red", "age is known -> red", "always -> red"))
    assert ("unchecked", 2, True) in [(finding.kind, finding.rule, finding.is_fault) for finding in findings]

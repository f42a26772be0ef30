import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eyedesk.rules import FALSE, TRUE, UNKNOWN, AnyOf, Evaluator, parse
from eyedesk.rules.records import encode
from tests.rules.engines import generate_cases
from tests.rules.samples import SMALL, random_list
from tests.rules.strategies import any_threshold, beside, expressions, records, reference, schemas, seeded


@settings(seeded, max_examples=300)
@given(st.data(), schemas(), st.lists(any_threshold.filter(lambda t: abs(t) < 1e300), min_size=1, max_size=2))
def test_agrees_with_the_definition_even_one_float_from_a_threshold(data, schema, thresholds):
    rules = data.draw(st.lists(expressions(schema, st.sampled_from(thresholds)), min_size=1, max_size=4))
    cases = data.draw(st.lists(records(schema, beside(thresholds)), max_size=8))
    expected = [[reference(rule, case) for case in cases] for rule in rules]
    evaluator, matrix = Evaluator(rules, schema), encode(schema, cases)
    assert evaluator(matrix).tolist() == expected
    first = [next((p for p, rule in enumerate(rules) if reference(rule, c) == TRUE), -1) for c in cases]
    assert evaluator.first_true(matrix).tolist() == first


@pytest.mark.parametrize("rows", [0, 1, 2, 4, 7, 8, 1000, 1001])
def test_the_number_of_rows_changes_no_value(rows):
    """Cases are worked in blocks, and several to a machine word, according to how many there are."""
    rule_set = random_list(200)
    whens = [rule.when for rule in rule_set.rules]
    rules = [AnyOf(tuple(whens[start : start + 3])) for start in range(len(whens))]
    cases = generate_cases(rule_set, 1001)[:rows]
    expected = [[reference(rule, case) for case in cases] for rule in rules]
    assert Evaluator(rules, rule_set.schema)(encode(rule_set.schema, cases)).tolist() == expected


def test_with_no_expressions_none_is_true():
    evaluator, matrix = Evaluator([], SMALL), SMALL.unknown(2)
    assert evaluator(matrix).shape == (0, 2)
    assert evaluator.first_true(matrix).tolist() == [-1, -1]


def test_unknown_is_never_read_as_no():
    texts = ["itch", "not itch", "itch or not itch", "itch or age > 1", "itch and age < 1", "itch or unknown"]
    truth = Evaluator([parse(text, SMALL) for text in texts], SMALL)(encode(SMALL, [{"age": 5}]))
    assert truth[:, 0].tolist() == [UNKNOWN, UNKNOWN, UNKNOWN, TRUE, FALSE, TRUE]


def test_leaves_the_matrix_as_it_was():
    matrix = encode(SMALL, [{"age": -5, "pain": "sharp"}])
    before = matrix.tobytes()
    Evaluator([parse("age > 1 and pain = dull", SMALL)], SMALL)(matrix)
    assert matrix.tobytes() == before

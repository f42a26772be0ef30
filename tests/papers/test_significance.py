from math import erfc, exp, sqrt

import numpy as np
import pytest

from eyedesk.papers.significance import cochran_q, mcnemar, paired_p_value, unpaired_p_value, wilcoxon


def test_wilcoxon_counts_the_ways_of_signing_the_ranks():
    assert wilcoxon([2, 4, 6, 8, 10, 12], [1, 2, 3, 4, 5, 6]) == pytest.approx(2 / 2**6)


def test_mcnemar_uses_yates_correction():
    first, second = np.repeat([[1, 0, 1, 0], [0, 1, 1, 0]], [15, 5, 40, 7], axis=1)
    assert mcnemar(first, second) == pytest.approx(erfc(sqrt((10 - 1) ** 2 / 20 / 2)))
    assert cochran_q([first, second]) == pytest.approx(erfc(sqrt(10**2 / 20 / 2)))


def test_cochrans_q_agrees_with_its_definition():
    hits = np.random.default_rng(0).random((3, 60)) < [[0.5], [0.6], [0.75]]
    methods, rows, total = hits.sum(axis=1), hits.sum(axis=0), hits.sum()
    q = 2 * (3 * methods @ methods - total**2) / (3 * total - rows @ rows)
    assert cochran_q(hits) == pytest.approx(exp(-q / 2))


def test_methods_that_agree_do_not_differ():
    same = [1, 0, 1]
    assert [wilcoxon(same, same), mcnemar(same, same), cochran_q([same] * 3)] == [1, 1, 1]


def test_too_few_rows_give_no_p_value():
    assert {wilcoxon([], []), mcnemar([], []), cochran_q([[], []])} == {None}


def test_the_paired_test_counts_only_rows_that_differ():
    assert paired_p_value([1] * 106, [1] * 100 + [0] * 6) == pytest.approx(2 / 2**6)
    assert paired_p_value([1, 0], [1, 0]) == 1


def test_the_unpaired_test_is_fishers():
    assert unpaired_p_value([1, 1, 1, 1], [0, 0, 0, 0]) == pytest.approx(2 / 70)

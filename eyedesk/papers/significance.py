"""Classical tests, each giving a p-value, or None where the rows cannot give one.

They take rows to be independent. For two eyes of one patient, use the grouped intervals of `metrics`.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


def wilcoxon(first: ArrayLike, second: ArrayLike) -> float | None:
    """Test by signed ranks whether one of each pair tends to be the larger."""
    differences = np.subtract(first, second, dtype=float)
    if not len(differences):
        return None
    return float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0


def mcnemar(first_hits: ArrayLike, second_hits: ArrayLike) -> float | None:
    """Test whether two methods are right equally often, with Yates' continuity correction."""
    first, second = np.asarray(first_hits, dtype=bool), np.asarray(second_hits, dtype=bool)
    if not len(first):
        return None
    only_first, only_second = int(np.sum(first & ~second)), int(np.sum(second & ~first))
    if only_first == only_second:
        return 1.0
    return float(stats.chi2.sf((abs(only_first - only_second) - 1) ** 2 / (only_first + only_second), 1))


def cochran_q(hits: ArrayLike) -> float | None:
    """Test whether several methods, a row of `hits` each, are right equally often."""
    hits = np.asarray(hits, dtype=bool)
    if len(hits) < 2 or not hits.size:
        return None
    if (hits == hits[0]).all():
        return 1.0
    if len(hits) == 2:  # Q is then McNemar's statistic without the correction
        return float(stats.chisquare([np.sum(hits[0] > hits[1]), np.sum(hits[0] < hits[1])]).pvalue)
    # On yes-or-no data, Friedman's statistic with its correction for ties is Cochran's Q.
    return float(stats.friedmanchisquare(*hits.astype(float)).pvalue)


def paired_p_value(first_hits: ArrayLike, second_hits: ArrayLike) -> float:
    """Test whether two methods are right equally often on the same rows, by McNemar's exact test."""
    first, second = np.asarray(first_hits, dtype=bool), np.asarray(second_hits, dtype=bool)
    differing = int(np.sum(first != second))
    return float(stats.binomtest(int(np.sum(first & ~second)), differing).pvalue) if differing else 1.0


def unpaired_p_value(first_hits: ArrayLike, second_hits: ArrayLike) -> float:
    """Test whether two methods are right equally often on different rows, by Fisher's exact test."""
    table = [np.bincount(np.asarray(hits, dtype=int), minlength=2) for hits in (first_hits, second_hits)]
    return float(stats.fisher_exact(table).pvalue)

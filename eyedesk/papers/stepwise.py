"""Linear regression whose terms are chosen by F-tests."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import fdtrc
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]
Term = tuple[int, ...]  # the columns that it multiplies; none for the intercept


class StepwiseRegressor(RegressorMixin, BaseEstimator):
    """Starts from an intercept, every input and every product of two, and adds or removes a term at a time.

    A term is added if its F-test gives a p-value under `threshold`, and otherwise the least useful one over
    it is removed. An input stays while one of its products does. `terms_` holds each term's columns.
    """

    def __init__(self, *, threshold: float = 0.05) -> None:
        self.threshold = threshold

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the terms, and fit their coefficients by least squares."""
        check_scalar(self.threshold, "threshold", Real, min_val=0, max_val=1)
        rows, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.mean_, inputs = rows.mean(axis=0), range(self.n_features_in_)
        rows, targets = rows - self.mean_, targets.astype(float)
        every = [term for order in range(3) for term in combinations(inputs, order)]
        # The triangle of a QR factorisation gives every subset's fit at a cost that ignores the rows.
        triangle = np.asarray(np.linalg.qr(np.column_stack([_design(rows, every), targets]), mode="r"))

        @cache
        def solve(terms: frozenset[Term]) -> tuple[Floats, float, int]:
            design = triangle[:, [place for place, term in enumerate(every) if term in terms]]
            weights, _, rank, _ = np.linalg.lstsq(design, triangle[:, -1], rcond=1e-10)
            return weights, float(np.sum((triangle[:, -1] - design @ weights) ** 2)), int(rank)

        def p_value(terms: frozenset[Term], term: Term) -> float:
            _, without, lesser = solve(terms - {term})
            _, including, rank = solve(terms | {term})
            spare = len(rows) - rank
            if rank == lesser or not spare:  # the term depends on the others, or cannot be tested
                return 1.0
            rounding = 1e-20 * float(targets @ targets) + 1e-300
            return float(fdtrc(1, spare, max(without - including, 0) / max(including / spare, rounding)))

        terms, seen = frozenset(every), set()
        while terms not in seen:
            seen.add(terms)
            best = min(((p_value(terms, term), term) for term in _addable(terms, every)), default=None)
            worst = max(((p_value(terms, term), term) for term in _removable(terms)), default=None)
            if best and best[0] < self.threshold:
                terms |= {best[1]}
            elif worst and worst[0] > self.threshold:
                terms -= {worst[1]}
        self.terms_, self.coef_ = [term for term in every if term in terms], solve(terms)[0]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Predict from the chosen terms."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return _design(rows - self.mean_, self.terms_) @ self.coef_


def _design(rows: Floats, terms: list[Term]) -> Floats:
    return np.column_stack([rows[:, list(term)].prod(axis=1) for term in terms])


def _addable(terms: frozenset[Term], every: list[Term]) -> Iterator[Term]:
    missing = (term for term in every if term not in terms)
    return (term for term in missing if len(term) == 1 or all((column,) in terms for column in term))


def _removable(terms: frozenset[Term]) -> Iterator[Term]:
    return (term for term in terms if term and not any(set(term) < set(other) for other in terms))

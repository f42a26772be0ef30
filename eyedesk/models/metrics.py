"""The product's one set of metrics, each with a 95% confidence interval.

`groups` names each row's patient. Two visits or two eyes of one patient are less evidence than two
patients, and the intervals widen to say so. Scikit-learn takes two seconds to import, so it waits for a
function that needs it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.95
COVERAGE = 0.9  # of a prediction interval
RESAMPLES = 1000
_FEWEST_RESAMPLES = 200
_MOST_RESAMPLED_ROWS = 20_000_000  # in all; a large table has narrow intervals, which fewer resamples find

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], Floats]  # figures from how many times each row was drawn


@dataclass(frozen=True)
class Estimate:
    """Holds a figure and its interval, each None where the rows cannot give it.

    A share has its `hits` too.
    """

    value: float | None
    low: float | None
    high: float | None
    rows: int
    hits: int | None = None


@dataclass(frozen=True)
class ClassScores:
    """Holds one class's scores against all the others."""

    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True)
class CalibrationBin:
    """Holds the mean predicted probability of a band of rows, and the share in which the event happened."""

    predicted: float
    observed: Estimate


@dataclass(frozen=True)
class Calibration:
    """Compares predicted probabilities with what happened.

    `error` is the mean gap between predicted and observed over the bins, weighted by their rows.
    """

    bins: tuple[CalibrationBin, ...]
    error: float
    brier: Estimate


@dataclass(frozen=True)
class RiskScores:
    """Scores the risks of an event, and the flags that are raised from them."""

    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate
    positive_predictive_value: Estimate
    negative_predictive_value: Estimate
    kappa: Estimate
    observed_to_expected: Estimate
    brier: Estimate


@dataclass(frozen=True)
class ErrorScores:
    """Summarises the errors of a regression, each taken as predicted minus true."""

    mean: Estimate
    mean_absolute: Estimate
    median_absolute: Estimate
    sd: Estimate
    mean_squared: Estimate
    root_mean_squared: Estimate
    r2: Estimate
    lowest: float | None
    highest: float | None


def share(hits: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """Estimate the share of true values, with Wilson's interval on Kish's effective number of rows."""
    hits = np.asarray(hits, dtype=bool)
    if not len(hits):
        return Estimate(None, None, None, 0, 0)
    value, size = float(hits.mean()), _effective_rows(hits, groups)
    observed, pull = round(value * size) / size, NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / size
    centre = (observed + pull / 2) / (1 + pull)
    reach = (pull * observed * (1 - observed) + pull**2 / 4) ** 0.5 / (1 + pull)
    low, high = max(min(centre - reach, value), 0), min(max(centre + reach, value), 1)
    return Estimate(value, low, high, len(hits), int(hits.sum()))


def share_among(hits: ArrayLike, among: NDArray[np.bool_], groups: ArrayLike | None = None) -> Estimate:
    """Estimate the `share` of true values in the rows that `among` picks."""
    return share(np.asarray(hits)[among], None if groups is None else np.asarray(groups)[among])


def _effective_rows(hits: NDArray[np.bool_], groups: ArrayLike | None) -> int:
    """Count the independent rows that would be equally precise: between the groups and the rows in number."""
    owners = _group_numbers(groups, len(hits))
    count, value = int(owners.max()) + 1, hits.mean()
    if count in (1, len(hits)) or value in (0, 1):
        return count
    variance = np.sum(np.bincount(owners, hits - value) ** 2) / len(hits) ** 2
    return round(float(np.clip(value * (1 - value) / max(variance, 1e-12), count, len(hits))))


def _group_numbers(groups: ArrayLike | None, rows: int) -> NDArray[np.intp]:
    """Number the groups as they first appear, so that renaming patients changes no interval."""
    if groups is None:
        return np.arange(rows)
    _, first, owners = np.unique(np.asarray(groups), return_index=True, return_inverse=True)
    return first.argsort().argsort()[owners]


def bootstrap(
    statistic: Callable[[Floats], ArrayLike], rows: int, groups: ArrayLike | None = None
) -> list[Estimate]:
    """Find percentile intervals from resampling whole groups, the same on every run.

    `statistic` is given how many times each row was drawn, and returns one figure or several, NaN where
    undefined. Resamples that all agree show only that the rows are few, so they give no interval.
    """
    owners = _group_numbers(groups, rows)
    count, random = int(owners.max(initial=-1)) + 1, np.random.default_rng(0)

    def figures(drawn: NDArray[np.intp]) -> Floats:
        weights = np.bincount(drawn, minlength=count)[owners].astype(float)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.atleast_1d(np.asarray(statistic(weights), dtype=float))

    def estimate(value: float, resampled: Floats) -> Estimate:
        defined = resampled[~np.isnan(resampled)]
        if np.isnan(value) or not len(defined):
            return Estimate(None if np.isnan(value) else value, None, None, rows)
        low, high = np.quantile(defined, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
        return (
            Estimate(value, None, None, rows) if np.isclose(low, high) else Estimate(value, low, high, rows)
        )

    times = int(np.clip(_MOST_RESAMPLED_ROWS // max(rows, 1), _FEWEST_RESAMPLES, RESAMPLES))
    resamples = np.array([figures(random.integers(count, size=count)) for _ in range(times)])
    return list(map(estimate, figures(np.arange(count)).tolist(), resamples.T))


def mean(values: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """Estimate a mean, with a bootstrap interval."""
    numbers = np.asarray(values, dtype=float)
    return bootstrap(lambda weights: weights @ numbers / weights.sum(), len(numbers), groups)[0]


def confusion(truth: ArrayLike, called: ArrayLike, classes: Sequence[Any]) -> list[list[int]]:
    """Count a confusion matrix, with a row for each true class and a column for each called one."""
    from sklearn import metrics

    return metrics.confusion_matrix(truth, called, labels=classes).tolist()


def per_class(
    truth: ArrayLike, called: ArrayLike, classes: Sequence[Any], groups: ArrayLike | None = None
) -> dict[Any, ClassScores]:
    """Estimate each class's precision, recall and F1."""
    truth, called = np.asarray(truth), np.asarray(called)
    right = truth == called
    # Places in `classes`, with one more for any label that is not among them.
    place = {name: position for position, name in enumerate(classes)}
    true_places, called_places = (
        np.array([place.get(label, len(classes)) for label in labels.tolist()], dtype=np.intp)
        for labels in (truth, called)
    )

    def f1(weights: Floats) -> Floats:
        def count(places: NDArray[np.intp], counted: Floats) -> NDArray[Any]:
            return np.bincount(places, counted, len(classes) + 1)[:-1]

        either = count(true_places, weights) + count(called_places, weights)
        return 2 * count(true_places, weights * right) / either

    return {
        name: ClassScores(
            share_among(right, called == name, groups), share_among(right, truth == name, groups), score
        )
        for name, score in zip(classes, bootstrap(f1, len(truth), groups), strict=True)
    }


def kappa(
    truth: ArrayLike, called: ArrayLike, groups: ArrayLike | None = None, *, quadratic: bool = False
) -> Estimate:
    """Estimate Cohen's kappa. For the `quadratic` weights, give each level as its index in their order."""
    labels, places = np.unique(np.concatenate([truth, called]), return_inverse=True)
    (true_places, called_places), size = places.reshape(2, -1), len(labels)
    apart = np.subtract.outer(*[labels.astype(float)] * 2) ** 2 if quadratic else 1 - np.eye(size)

    def agreement(weights: Floats) -> Floats:
        counts = np.bincount(true_places * size + called_places, weights, size**2)
        return _kappa(counts.reshape(size, size), apart)

    return bootstrap(agreement, len(true_places), groups)[0]


def _kappa(counts: NDArray[Any], costs: NDArray[Any]) -> Floats:
    """Give the kappa of each confusion matrix on the last two axes, with `costs` for each cell."""
    cells = (-2, -1)
    by_chance = (
        counts.sum(-1, keepdims=True) * counts.sum(-2, keepdims=True) / counts.sum(cells, keepdims=True)
    )
    return 1 - np.sum(costs * counts, cells) / np.sum(costs * by_chance, cells)


def within(errors: ArrayLike, tolerance: float | NDArray[Any]) -> NDArray[np.bool_]:
    """Mark the errors that are no larger than `tolerance`, allowing for floating-point rounding."""
    return np.abs(errors) <= tolerance + 1e-9


def error_scores(truth: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None) -> ErrorScores:
    """Estimate the bias, size and spread of a regression's errors, with bootstrap intervals."""
    truth = np.asarray(truth, dtype=float)
    errors = np.asarray(predicted, dtype=float) - truth
    if not len(errors):
        return ErrorScores(*[Estimate(None, None, None, 0)] * 7, None, None)  # type: ignore[call-arg, arg-type]
    centred, order = truth - truth.mean(), np.abs(errors).argsort()
    terms, sizes = np.array([errors, np.abs(errors), errors**2, centred, centred**2]), np.abs(errors)[order]

    def figures(weights: Floats) -> list[float]:
        rows, below = weights.sum(), weights[order].cumsum()
        bias, absolute, squared, centre, spread = terms @ weights / rows
        median = (sizes[below.searchsorted(rows / 2)] + sizes[below.searchsorted(rows / 2, "right")]) / 2
        sd = np.sqrt(max(squared - bias**2, 0) * rows / (rows - 1))
        variance = spread - centre**2
        r2 = 1 - squared / variance if variance > 1e-12 else np.nan
        return [bias, absolute, median, sd, squared, np.sqrt(squared), r2]

    estimates = bootstrap(figures, len(errors), groups)
    return ErrorScores(*estimates, float(errors.min()), float(errors.max()))  # type: ignore[call-arg, arg-type]


def auc(positive: ArrayLike, scores: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """Estimate the area under the ROC curve, which is undefined unless both outcomes occur."""
    positive = np.asarray(positive, dtype=bool)
    return bootstrap(auc_statistic(positive, np.asarray(scores)[None]), len(positive), groups)[0]


def auc_statistic(positive: NDArray[np.bool_], scores: NDArray[Any]) -> Statistic:
    """Make the `bootstrap` statistic that gives the AUC of each predictor, a row of `scores` each.

    Each negative is placed once among the sorted positives. scikit-learn's `roc_auc_score` would check and
    sort the rows again for every predictor in every resample.
    """
    from scipy.sparse import csc_array

    order = scores[:, positive].argsort(axis=1)
    positives = np.take_along_axis(scores[:, positive], order, axis=1)
    gaps = positives.shape[1] + 1
    # A negative is entered on both sides of any positive that it ties with, at half its weight.
    places = np.array(
        [
            at * gaps + np.searchsorted(own, negatives, side)
            for at, (own, negatives) in enumerate(zip(positives, scores[:, ~positive], strict=True))
            for side in ("left", "right")
        ]
    )
    halves, starts = np.full(places.size, 0.5, np.float32), len(places) * np.append(0, np.cumsum(~positive))
    in_each_gap = csc_array((halves, places.T.ravel(), starts), (len(scores) * gaps, len(positive)))

    def areas(weights: Floats) -> Floats:
        below = (in_each_gap @ weights.astype(np.float32)).reshape(-1, gaps).cumsum(axis=1, dtype=float)
        own = weights[positive]
        return (own[order] * below[:, :-1]).sum(axis=1) / (own.sum() * below[:, -1])

    return areas


def chance_auc_error(positives: int, negatives: int) -> float:
    """Give the standard error of the AUC of a guess, from the variance of Mann and Whitney's statistic."""
    return math.sqrt((1 / positives + 1 / negatives) / 12)


def risk_statistic(happened: NDArray[np.bool_], risks: NDArray[Any], flagged: NDArray[np.bool_]) -> Statistic:
    """Make the `bootstrap` statistic that gives the fields of `RiskScores`, in a row for each predictor.

    `risks` and `flagged` have a row for each predictor too, so that one resampling serves a hundred of them.
    """
    terms = np.concatenate([flagged & happened, flagged, risks, (risks - happened) ** 2], dtype=np.float32)
    areas = auc_statistic(happened, risks)

    def figures(weights: Floats) -> Floats:
        rows, events = weights.sum(), weights @ happened
        found, called, expected, squares = (terms @ weights.astype(np.float32)).astype(float).reshape(4, -1)
        cleared = rows - events - (called - found)
        counts = np.column_stack([cleared, called - found, events - found, found]).reshape(-1, 2, 2)
        shares = (found / events, cleared / (rows - events), found / called, cleared / (rows - called))
        agreement = _kappa(counts, 1 - np.eye(2))
        return np.column_stack([areas(weights), *shares, agreement, events / expected, squares / rows])

    return figures


def roc_curve(positive: ArrayLike, scores: ArrayLike) -> list[tuple[float, float]]:
    """List the false and true positive rates at each corner; none unless both outcomes occur."""
    from sklearn import metrics

    if len(np.unique(np.asarray(positive))) < 2:
        return []
    false, true, _ = metrics.roc_curve(positive, scores)
    return list(zip(false.tolist(), true.tolist(), strict=True))


def calibration(
    happened: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None, *, by_quantile: bool = False
) -> Calibration:
    """Find how often an event happened, in bands of its predicted probability: 3 for few rows, up to 10.

    Bands are equally wide or, for a rare event whose risks would all fall in the first, equally full.
    """
    happened, predicted = np.asarray(happened, dtype=bool), np.asarray(predicted, dtype=float).clip(0, 1)
    count = int(np.clip(len(happened) // 20, 3, 10))
    bands = np.minimum((predicted * count).astype(int), count - 1)
    if by_quantile:
        bands = np.searchsorted(np.quantile(predicted, np.linspace(0, 1, count + 1)[1:-1]), predicted)
    bins = tuple(
        CalibrationBin(float(predicted[bands == band].mean()), share_among(happened, bands == band, groups))
        for band in np.unique(bands)
    )
    error = np.abs(np.bincount(bands, predicted - happened)).sum() / len(happened)
    return Calibration(bins, float(error), mean((predicted - happened) ** 2, groups))


def conformal_radius(errors: ArrayLike, coverage: float = COVERAGE) -> float:
    """Give the half-width of a split conformal interval (Lei and others, 2018), from held-out errors.

    It is infinite when the rows are too few to promise that coverage.
    """
    sizes = np.sort(np.abs(np.asarray(errors, dtype=float)))
    rank = math.ceil(round((len(sizes) + 1) * coverage, 9))
    return float(sizes[rank - 1]) if rank <= len(sizes) else math.inf


def t_test(values: ArrayLike) -> float | None:
    """Give the p-value for a mean of zero, or None if the values do not vary. Rows count as independent."""
    from scipy import stats

    values = np.asarray(values, dtype=float)
    return float(stats.ttest_1samp(values, 0).pvalue) if len(np.unique(values)) > 1 else None

"""A vote of LVQ networks, each trained on its own balanced subset, and the paper's configuration of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_consistent_length

from eyedesk.models.lvq import bagging
from eyedesk.models.lvq.bagging import Indices
from eyedesk.models.lvq.classifier import LVQClassifier, PrototypeClassifier
from eyedesk.models.lvq.encoder import BitEncoder
from eyedesk.models.lvq.scaling import Floats, Scaling
from eyedesk.models.lvq.training import Count, Design, Samples, train
from eyedesk.models.lvq.vote import Vote
from eyedesk.models.threads import one_thread

_linear = partial(LVQClassifier, prototypes_per_class=1, whiten=True, steepness=3)
# From a straight border to a map of neighbourhoods. No one design suits every table.
DESIGNS = (
    _linear(ridge=0.1, relevance_rate=0.2, max_epochs=6),
    _linear(ridge=2, relevance=None, learning_rate=0.05, max_epochs=1),
    LVQClassifier(prototypes_per_class=3, steepness=3, relevance_rate=0.8, max_epochs=15),
    LVQClassifier(
        prototypes_per_class=5,
        relevance="local",
        steepness=4,
        learning_rate=0.08,
        relevance_rate=0.45,
        max_epochs=22,
    ),
    LVQClassifier(prototypes_per_class=16, steepness=8, learning_rate=0.05, relevance_rate=0.4, max_epochs=8),
)


class _Parameters(BaseModel, title="LVQVotingClassifier", arbitrary_types_allowed=True):
    estimator: LVQClassifier | Sequence[LVQClassifier] | None
    n_estimators: Count
    max_samples: Count | None
    max_features: Count | None
    bootstrap: bool
    voting: Literal["soft", "hard"]
    scale: bool


class LVQVotingClassifier(PrototypeClassifier):
    """Classifies rare outcomes by a vote of LVQ networks, with probabilities calibrated to the real rates.

    After Balidis et al., 2019. Each member learns from its own random subset, with equally many rows of
    each class. The rows that a member did not see (out of bag) then weigh the designs against each other, and
    fit the curve from the vote to a probability. Columns may come raw, in any units.

    Parameters
    ----------
    estimator : LVQClassifier, list of them, or None
        The designs of the members. Their `scale`, `balanced` and `random_state` are not used. By default:
        one prototype a class on columns whitened much or little, 3 or 16 with shared relevances, and five
        with their own.
    n_estimators : int
        Members in all, shared evenly among the designs.
    max_samples : int or None
        The most rows of a class in a subset. By default as many as the rarer class has, up to 16 times the
        square root of that.
    max_features : int or None
        In a wider table, each member reads only this many columns: those that best part its own subset.
    bootstrap : bool
        Draw with replacement. Without it a subset takes at most four fifths of the rarer class.
    voting : {"soft", "hard"}
        "soft" takes the weighted mean of the members' margins. "hard" gives each member one vote, and a tie
        goes to the rarer class.
    scale : bool
        Bring the columns to one scale and draw in their long tails. Turn it off only if they share a unit.
    random_state : int, RandomState or None

    Attributes
    ----------
    prototypes_ : array of shape (n_prototypes, n_features), in the units of `X`; NaN in a column not read.
    prototype_labels_, prototype_members_ : arrays of shape (n_prototypes,)
    estimator_weights_ : array of shape (n_estimators,), which sums to one; a design far behind gets none.
    estimators_samples_ : array of shape (n_estimators, n_subset), the rows that each member learnt from.
    feature_importances_ : array of shape (n_features,), the weighted mean of the members' relevances.
    vote_ : the fitted vote as plain arrays, which predicts without scikit-learn.

    Notes
    -----
    `predict` gives the verdict of the balanced vote: the class whose probability is highest in proportion to
    its rate. So a rare class is predicted once its probability passes its rate, well short of a half.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(2000, weights=[0.97], random_state=0)
    >>> vote = LVQVotingClassifier(random_state=0).fit(X, y)
    >>> bool(abs(vote.predict_proba(X)[:, 1].mean() - y.mean()) < 0.02)
    True
    """

    def __init__(
        self,
        estimator: LVQClassifier | Sequence[LVQClassifier] | None = None,
        *,
        n_estimators: int = 96,
        max_samples: int | None = None,
        max_features: int | None = 32,
        bootstrap: bool = True,
        voting: Literal["soft", "hard"] = "soft",
        scale: bool = True,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.voting = voting
        self.scale = scale
        self.random_state = random_state

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        """Train the members. A row is out of bag only for those that saw no row of its group, if given."""
        _Parameters(**vars(self))
        given = [self.estimator] if isinstance(self.estimator, LVQClassifier) else self.estimator or DESIGNS
        designs = [Design(**vars(estimator)) for estimator in given][: self.n_estimators]
        rows, labels, random = self._begin(X, y)
        check_consistent_length(rows, groups)
        numbers = None if groups is None else np.unique(groups, return_inverse=True)[1]
        counts = np.bincount(labels)
        classes = [np.flatnonzero(labels == label) for label in range(len(counts))]
        size = bagging.subset_size(counts, self.max_samples, self.bootstrap)
        sizes = map(len, np.array_split(range(self.n_estimators), len(designs)))
        subsets = np.concatenate(
            [bagging.balanced_subsets(classes, n, size, self.bootstrap, random, numbers) for n in sizes]
        )
        typical = bagging.balanced_subsets(classes, 1, 1000 // len(counts) + 1, True, random)[0]
        scaling = Scaling.fitted(rows, rows[typical]) if self.scale else None
        even = np.full(self.n_estimators, 1 / self.n_estimators)
        vote = Vote(scaling, (), even, self.voting == "hard", 1.0, np.zeros(len(counts)), counts / len(rows))

        used, places = np.unique(subsets, return_inverse=True)
        scaled, (low, high) = (
            vote.scaled(rows[used]),
            vote.scaled(np.stack([rows.min(axis=0), rows.max(axis=0)])),
        )
        subset_labels = np.repeat(np.arange(len(counts)), size)
        committees = []
        for design, own in zip(designs, np.array_split(places, len(designs)), strict=True):
            seen = scaled[own]
            columns = bagging.select_columns(seen, len(counts), self.max_features)
            if columns.shape[1] < rows.shape[1]:
                seen = np.stack([member[:, read] for member, read in zip(seen, columns, strict=True)])
            samples = Samples(seen, subset_labels, np.ones(1, scaled.dtype), columns, low, high)
            committees.append(train(design, samples, random)[0])
        vote = replace(vote, committees=tuple(committees))

        calibration_rows = np.concatenate(
            [random.permutation(own)[: bagging.MOST_CALIBRATION_ROWS] for own in classes]
        )
        unseen = bagging.out_of_bag(
            subsets, np.arange(len(rows)) if numbers is None else numbers, calibration_rows
        )
        self.vote_ = _calibrated(vote, rows[calibration_rows], labels[calibration_rows], unseen, counts)
        self.estimators_samples_, self.estimator_weights_ = subsets, self.vote_.weights
        return self

    @one_thread()
    def predict_members(self, X: ArrayLike) -> NDArray[np.generic]:
        """Give each member's predicted class, in an array of shape (n_samples, n_estimators)."""
        rows = self._rows(X)
        return self.classes_[self.vote_.margins(rows).argmax(axis=1).T]

    @property
    def prototype_members_(self) -> Indices:
        """Give the member that each of `prototypes_` belongs to."""
        return self.vote_.prototypes()[2]


def _calibrated(
    vote: Vote, rows: Floats, labels: Indices, unseen: NDArray[np.bool_], counts: Indices
) -> Vote:
    """Weighs the committees and fits the probabilities, on the ballots cast out of bag."""
    sizes = np.array([len(committee.prototypes) for committee in vote.committees])
    starts = np.cumsum(sizes) - sizes
    fair = np.all([part.any(axis=0) for part in np.split(unseen, starts[1:])], axis=0)
    # A class of one row is in every subset, so it can only be judged by members that saw it.
    needed = ~np.isin(labels, labels[fair])
    unseen, rows, labels = (unseen | needed)[:, fair | needed], rows[fair | needed], labels[fair | needed]
    ballots = vote.ballots(vote.margins(rows))
    scores = np.stack(
        [
            np.einsum("mcr,mr->cr", own, asked.astype(own.dtype)) / asked.sum(axis=0)
            for own, asked in zip(np.split(ballots, starts[1:]), np.split(unseen, starts[1:]), strict=True)
        ]
    )
    nonlinear = np.array([committee.prototypes.shape[2] > 1 for committee in vote.committees])
    shares = sizes if vote.hard else bagging.committee_weights(scores, labels, nonlinear)
    shares = shares / shares.sum()
    slope, shifts = bagging.calibrate(np.einsum("k,kcr->cr", shares, scores), labels, counts)
    return replace(vote, weights=np.repeat(shares / sizes, sizes), slope=slope, shifts=shifts)


def paper_preset(random_state: int | None = None) -> Pipeline:
    """Build the vote of Balidis et al., 2019, as a pipeline of the steps "bits" and "vote".

    Twelve bits a column; eight networks of 78 neurons; 30 rows a class; up to 100 epochs of the paired rule;
    a tie goes to the rarer class. K-means cannot find 39 centres among 30 rows, so in each class
    30 neurons start on the rows and nine at the means of random halves of them.
    """
    network = LVQClassifier(rule="paired", prototypes_per_class=39, relevance=None, max_epochs=100)
    vote = LVQVotingClassifier(
        network,
        n_estimators=8,
        max_samples=30,
        max_features=None,
        bootstrap=False,
        voting="hard",
        scale=False,
        random_state=random_state,
    )
    return Pipeline([("bits", BitEncoder(n_bits=12)), ("vote", vote)])

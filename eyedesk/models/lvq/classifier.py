"""One LVQ network, as a scikit-learn classifier."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eyedesk.models.lvq.scaling import Floats, Scaling
from eyedesk.models.lvq.training import Design, Samples, train
from eyedesk.models.lvq.vote import Vote
from eyedesk.models.threads import one_thread


class PrototypeClassifier(ClassifierMixin, BaseEstimator):
    """Predicts from a fitted `vote_`, for one network and for a vote of many alike."""

    random_state: Any
    vote_: Vote

    def _begin(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[np.intp], np.random.Generator]:
        rows, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("training needs more than one class")
        return rows, labels, np.random.default_rng(check_random_state(self.random_state).randint(2**31))

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=[np.float64, np.float32], reset=False)

    @one_thread()
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give each row's probability of each class, in the order of `classes_`."""
        rows = self._rows(X)
        return self.vote_.active.probabilities(rows)

    @one_thread()
    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give the class that wins each row."""
        rows = self._rows(X)
        return self.classes_[self.vote_.active.tally(rows).winners]

    @property
    def prototypes_(self) -> Floats:
        """Give the prototypes, a row each, in the units of `X`."""
        return self.vote_.prototypes()[0]

    @property
    def prototype_labels_(self) -> NDArray[Any]:
        """Give the class of each of `prototypes_`."""
        return self.classes_[self.vote_.prototypes()[1]]

    @property
    def feature_importances_(self) -> Floats:
        """Give each column's mean relevance. They sum to one."""
        return self.vote_.relevances()


class LVQClassifier(PrototypeClassifier):
    """Classifies by learning vector quantisation: a row takes the class of its nearest prototype.

    Prototypes start at the k-means centres of each class and end within the range of the training rows.

    Parameters
    ----------
    rule : {"generalized", "lvq1", "paired"}
        "generalized" descends the loss of the margin between the nearest right and wrong prototypes (Sato and
        Yamada, 1995). "lvq1" is Kohonen's rule. "paired" moves the two prototypes of each mistake, and
        stops after an epoch without one (Balidis et al., 2019, equation 1).
    prototypes_per_class : int
        May exceed a class's rows: each spare prototype starts at the mean of a random half of them.
    relevance : {"global", "local"} or None
        For the generalised rule: learn a weight for each column (Hammer and Villmann, 2002), a set of such
        weights for each prototype, or none.
    whiten : bool
        Undo the correlations within classes first, for a signal that lies in the difference of two alike
        columns. The margin is then the plain difference of the distances, not the relative one.
    ridge : float
        With `whiten`, this times the columns over the rows is added to each variance. More of it trusts the
        correlations less.
    steepness : float
        Multiplies the margin, in the loss and in `predict_proba`. A steeper loss fits a clean table better;
        on a noisy one it gives relevance to noise.
    learning_rate, relevance_rate : float
        The size of a step, for prototypes and for the logarithms of relevances.
    max_epochs : int
        Passes over the rows.
    scale : bool
        Bring the columns to one scale and draw in their long tails. Turn it off only if they share a unit.
    balanced : bool
        Give each class the same weight in the generalised rule's loss, however rare it is.
    random_state : int, RandomState or None

    Attributes
    ----------
    prototypes_ : array of shape (n_prototypes, n_features), in the units of `X`.
    prototype_labels_ : array of shape (n_prototypes,)
    relevances_ : array of shape (n_prototypes, n_features); each row sums to one.
    feature_importances_ : array of shape (n_features,), the mean of `relevances_`.
    n_iter_ : the epochs run.

    Notes
    -----
    `predict_proba` is a softened margin. For calibrated probabilities use `LVQVotingClassifier`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> LVQClassifier(prototypes_per_class=1, random_state=0).fit(X, y).prototypes_.shape
    (3, 4)
    """

    def __init__(
        self,
        *,
        rule: Literal["generalized", "lvq1", "paired"] = "generalized",
        prototypes_per_class: int = 3,
        relevance: Literal["global", "local"] | None = "global",
        whiten: bool = False,
        ridge: float = 0.5,
        steepness: float = 2.0,
        learning_rate: float = 0.1,
        relevance_rate: float = 0.3,
        max_epochs: int = 40,
        scale: bool = True,
        balanced: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.rule = rule
        self.prototypes_per_class = prototypes_per_class
        self.relevance = relevance
        self.whiten = whiten
        self.ridge = ridge
        self.steepness = steepness
        self.learning_rate = learning_rate
        self.relevance_rate = relevance_rate
        self.max_epochs = max_epochs
        self.scale = scale
        self.balanced = balanced
        self.random_state = random_state

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn prototypes from rows `X` with labels `y`."""
        design = Design(**vars(self))
        if self.balanced and self.rule != "generalized":
            raise ValueError("balanced=True needs rule='generalized'")
        rows, labels, random = self._begin(X, y)
        scaling = Scaling.fitted(rows, rows[random.permutation(len(rows))[:2000]]) if self.scale else None
        scaled = (scaling(rows) if scaling else rows).astype(float)
        weights = 1 / np.bincount(labels)[labels] if self.balanced else np.ones(len(rows))
        columns = np.arange(rows.shape[1])[None]
        samples = Samples(
            scaled[None],
            labels,
            weights.astype(scaled.dtype),
            columns,
            scaled.min(axis=0),
            scaled.max(axis=0),
        )
        committee, self.n_iter_ = train(design, samples, random)
        even = np.full(len(self.classes_), 1 / len(self.classes_))
        self.vote_ = Vote(
            scaling, (committee,), np.ones(1), hard=False, slope=0.5, shifts=0 * even, rates=even
        )
        relevances = np.broadcast_to(committee.relevances, committee.prototypes.shape)
        self.relevances_ = relevances.reshape(-1, rows.shape[1]).astype(float)
        return self

"""An ensemble of the networks trained on the folds of a cross-validation."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eyedesk.models.network import StackedNetworks
from eyedesk.models.splits import deal_folds
from eyedesk.models.threads import one_thread

Rows = NDArray[np.float32]
Labels = NDArray[np.intp]
_MOST_NEIGHBOURS = 4000


class FoldEnsembleClassifier(ClassifierMixin, BaseEstimator):
    """Branched perceptrons, one for each fold, with calibrated probabilities.

    After Ahn, BMJ Open 2020;10:e037161. Each member trains on the other folds, which alone are balanced by
    SMOTE (Chawla et al., 2002). The members' losses on their own folds, taken together, stop the training
    and fit a temperature and a shift for each class (Guo et al., 2017), which undo the balancing.

    Parameters
    ----------
    branches : groups of column numbers, each of which passes through its own perceptron first.
    rising : column numbers, or None. If given, the classes are taken as ordered, and a higher value in one
        of these columns never makes it less likely that a row is above any class.
    n_members : how many of the folds get a network; all of them by default.
    smote : how far to balance, on a log scale: 0 not at all, 1 until the classes are equal.
    patience : epochs without improvement before training stops. Shorter waits halve the rate.
    linear_decay : lower the rate steadily to nothing over `max_epochs`. On a large table, which is slow to
        overfit, this reaches the same loss in a few epochs.
    """

    def __init__(
        self,
        *,
        branches: Sequence[Sequence[int]] = (),
        rising: Sequence[int] | None = None,
        branch_units: int = 16,
        hidden_units: int = 32,
        n_folds: int = 10,
        n_members: int | None = None,
        smote: float = 1.0,
        dropout: float = 0.5,
        l2: float = 1e-3,
        learning_rate: float = 5e-3,
        batch_size: int = 64,
        max_epochs: int = 60,
        patience: int = 8,
        linear_decay: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.branches = branches
        self.rising = rising
        self.branch_units = branch_units
        self.hidden_units = hidden_units
        self.n_folds = n_folds
        self.n_members = n_members
        self.smote = smote
        self.dropout = dropout
        self.l2 = l2
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.patience = patience
        self.linear_decay = linear_decay
        self.random_state = random_state

    @one_thread()  # idle BLAS threads would spin on the cores that TensorFlow needs
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        on_epoch: Callable[[int, float], None] | None = None,
    ) -> Self:
        """Rows that share a group share a fold. `on_epoch` is told each epoch's number and held-out loss."""
        rows, y = validate_data(self, X, y, dtype=np.float32, ensure_min_samples=2)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("training needs more than one class")
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        folds = deal_folds(labels, groups, self.n_folds, random)
        self.n_members_ = min(self.n_members or self.n_folds, folds.max() + 1)
        held_out = [np.flatnonzero(folds == member) for member in range(self.n_members_)]
        pool, pool_labels, training = self._training_rows(rows, labels, folds, random)

        network = self._network(int(random.integers(2**31)))
        run_epoch = network.epoch_runner(pool, pool_labels, l2=self.l2)
        # Folds differ a little in size; they are padded to one, and the padding is dropped from the logits.
        longest = max(map(len, held_out))
        held_rows = network.split(rows[np.array([np.resize(fold, longest) for fold in held_out])])
        real = np.array([np.arange(longest) < len(fold) for fold in held_out])
        held_labels = labels[np.concatenate(held_out)]
        prior = np.log(np.bincount(labels) / len(labels)) * self.smote
        calibrate = _calibrate if self.rising is None else _calibrate_thresholds
        steps = -(-max(map(len, training)) // self.batch_size)

        self.loss_curve_: list[float] = []
        shares = np.linspace(1, 0 if self.linear_decay else 1, self.max_epochs * steps, endpoint=False)
        rates = self.learning_rate * shares.astype(np.float32).reshape(self.max_epochs, steps)
        for epoch in range(self.max_epochs):
            order = [np.resize(random.permutation(own), (steps, self.batch_size)) for own in training]
            run_epoch(np.stack(order, axis=1).astype(np.int32), rates[epoch])
            logits = network.call(held_rows).numpy()[real].astype(float)
            scale, shift, loss = calibrate(logits, held_labels, prior)
            self.loss_curve_.append(loss)
            if on_epoch:
                on_epoch(epoch + 1, loss)
            stale = epoch - int(np.argmin(self.loss_curve_))
            if stale == 0:
                self.weights_ = [weight.numpy() for weight in network.trainable_weights]
                self.scale_, self.shift_ = scale, shift
            elif stale >= self.patience:
                break
            elif stale % max(self.patience // 4, 1) == 0:
                rates /= 2
        self.n_iter_ = len(self.loss_curve_)
        return self

    def _training_rows(
        self, rows: Rows, labels: Labels, folds: Labels, random: np.random.Generator
    ) -> tuple[Rows, Labels, list[Labels]]:
        """The real and the synthetic rows in one pool, and the numbers of those that each member may see."""
        pool, pool_labels, training = [rows], [labels], []
        for member in range(self.n_members_):
            own = np.flatnonzero(folds != member)
            if self.smote:
                made, made_labels = _synthetic(
                    rows[own], labels[own], self.smote, int(random.integers(2**31))
                )
                own = np.concatenate([own, sum(map(len, pool)) + np.arange(len(made))])
                pool.append(made)
                pool_labels.append(made_labels)
            training.append(own)
        return np.concatenate(pool), np.concatenate(pool_labels), training

    def _network(self, seed: int) -> StackedNetworks:
        return StackedNetworks(
            members=int(self.n_members_),
            features=self.n_features_in_,
            classes=len(self.classes_),
            branches=self.branches,
            branch_units=self.branch_units,
            hidden_units=self.hidden_units,
            dropout=self.dropout,
            seed=seed,
            rising=None if self.rising is None else np.isin(np.arange(self.n_features_in_), self.rising),
        )

    def _fitted_network(self) -> StackedNetworks:
        check_is_fitted(self)
        network = self._network(seed=0)
        for weight, values in zip(network.trainable_weights, self.weights_, strict=True):
            weight.assign(values)
        return network

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return the calibrated probability of each class."""
        return self._probabilities(X, calibrated=True)

    def _probabilities(self, X: ArrayLike, *, calibrated: bool) -> NDArray[np.float64]:
        network = self._fitted_network()
        rows = validate_data(self, X, dtype=np.float32, reset=False)
        scale, shift = (self.scale_, self.shift_) if calibrated else (np.ones(1), 0 * self.shift_)
        probabilities = network.probabilities(rows, scale, shift).numpy().astype(float)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likeliest class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_uncalibrated(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class as the members learnt it: after SMOTE, as if classes were equally common."""
        best = self._probabilities(X, calibrated=False).argmax(axis=1)
        return self.classes_[best]

    def to_onnx(self) -> bytes:
        """The ensemble as an ONNX model from float32 features to calibrated probabilities."""
        return self._fitted_network().to_onnx(self.scale_, self.shift_)


def _synthetic(rows: Rows, labels: Labels, balance: float, seed: int) -> tuple[Rows, Labels]:
    """The rows that SMOTE adds to balance the classes."""
    classes, counts = np.unique(labels, return_counts=True)
    wanted = np.ceil(counts * (counts.max() / counts) ** balance - 1e-6).astype(int)
    if np.array_equal(wanted, counts):
        return rows[:0], labels[:0]
    # Finding neighbours takes time in the square of a class's size, and a sample of a large one does as well.
    if counts.max() > _MOST_NEIGHBOURS:
        sampled = np.minimum(counts, _MOST_NEIGHBOURS)
        sampler = RandomUnderSampler(
            sampling_strategy=dict(zip(classes, sampled, strict=True)), random_state=seed
        )
        rows, labels = sampler.fit_resample(rows, labels)
        wanted -= counts - sampled
    real = len(rows)
    # SMOTE draws between a row and its neighbours, so a class of one row is first given a copy.
    if lone := dict.fromkeys(classes[counts == 1], 2):
        rows, labels = RandomOverSampler(sampling_strategy=lone, random_state=seed).fit_resample(rows, labels)
    neighbours = int(np.clip(counts.min() - 1, 1, 5))
    sizes = dict(zip(classes, wanted, strict=True))
    smote = SMOTE(sampling_strategy=sizes, k_neighbors=neighbours, random_state=seed)
    rows, labels = smote.fit_resample(rows, labels)
    return rows[real:], labels[real:]


def _calibrate(
    logits: NDArray[np.float64], labels: Labels, prior: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """The scale and shifts that best fit held-out labels, and the loss that they give.

    A weak pull toward no change but the classes' real frequencies keeps both sane on a handful of rows.
    """
    start = np.concatenate([[0.0], prior])
    picked = np.arange(len(labels)), labels

    def loss_and_gradient(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scaled = logits * np.exp(parameters[0])
        logs = log_softmax(scaled + parameters[1:], axis=1)
        error = np.exp(logs)
        error[picked] -= 1
        moved = parameters - start
        gradient = np.concatenate([[(error * scaled).sum()], error.sum(axis=0)]) + moved
        return (moved @ moved / 2 - logs[picked].sum()) / len(labels), gradient / len(labels)

    bounds = [(-3, 3)] + [(None, None)] * len(prior)
    best = minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}
    )
    return np.exp(best.x[:1]), best.x[1:], float(best.fun)


def _calibrate_thresholds(
    logits: NDArray[np.float64], labels: Labels, prior: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """As `_calibrate`, for ordered classes: each threshold is fitted as a problem of two classes."""
    fits = [
        _calibrate(np.outer(column, [0, 1]), (labels > below).astype(np.intp), prior[below : below + 2])
        for below, column in enumerate(logits.T)
    ]
    scales, shifts, losses = zip(*fits, strict=True)
    return np.concatenate(scales), np.diff(shifts).ravel(), sum(losses)

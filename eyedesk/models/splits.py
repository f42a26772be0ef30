"""Splits that keep a group's rows together and spread each class evenly."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def deal_folds(
    labels: ArrayLike, groups: ArrayLike | None, folds: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """Give each row its fold, stratified by label and with each group's rows together.

    Groups are dealt out like cards, class by class. Unlike scikit-learn's `StratifiedGroupKFold`, this takes
    classes of any size.
    """
    labels = np.asarray(labels)
    _, first, group_of_row = np.unique(
        np.arange(len(labels)) if groups is None else np.asarray(groups),
        return_index=True,
        return_inverse=True,
    )
    if len(first) < 2:
        raise ValueError("splitting needs more than one group")
    shuffled = random.permutation(len(first))
    order = shuffled[np.argsort(labels[first][shuffled], kind="stable")]
    fold_of_group = np.empty(len(first), dtype=np.intp)
    fold_of_group[order] = np.arange(len(first)) % folds
    return fold_of_group[group_of_row]

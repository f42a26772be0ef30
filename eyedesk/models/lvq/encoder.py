"""The bit encoder, as a scikit-learn transformer."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from eyedesk.models.lvq.scaling import Floats, from_bits, to_bits


class BitEncoder(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Writes each column as a binary number between its least and greatest training values.

    After Balidis et al., 2019, equation 9. Close values can differ in every bit (2047 and 2048), so a
    classifier that measures distance does better on plain scaled columns.

    Parameters
    ----------
    n_bits : int
        Bits a column, from 1 to 32. The precision is the column's range over `2 ** n_bits - 1`.

    Attributes
    ----------
    data_min_, data_max_ : arrays of shape (n_features,). A value beyond them is read as the nearer one.

    Examples
    --------
    >>> BitEncoder(n_bits=3).fit_transform([[0], [5], [7]]).astype(int).tolist()
    [[0, 0, 0], [1, 0, 1], [1, 1, 1]]
    """

    def __init__(self, *, n_bits: int = 12) -> None:
        self.n_bits = n_bits

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn each column's bounds."""
        check_scalar(self.n_bits, "n_bits", Integral, min_val=1, max_val=32)
        rows = validate_data(self, X, dtype=np.float64)
        self.data_min_, self.data_max_ = rows.min(axis=0), rows.max(axis=0)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Give zeros and ones, `n_bits` for each column, the highest bit first."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=[np.float64, np.float32], reset=False)
        return to_bits(rows, self.data_min_, self.data_max_, self.n_bits)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Give the values that the bits stand for, such as a classifier's prototypes in real units."""
        check_is_fitted(self)
        return from_bits(check_array(X, dtype=np.float64), self.data_min_, self.data_max_, self.n_bits)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """Name the bits, such as `age_bit11` down to `age_bit0`."""
        names = super().get_feature_names_out(input_features)
        return np.array(
            [f"{name}_bit{bit}" for name in names for bit in range(self.n_bits)[::-1]], dtype=object
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

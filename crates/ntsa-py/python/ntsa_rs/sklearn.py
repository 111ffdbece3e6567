"""`features` as a scikit-learn transformer. Needs scikit-learn and pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin  # type: ignore[import-untyped]
from sklearn.utils.validation import check_is_fitted  # type: ignore[import-untyped]

from ._input import Floats, floats
from ._jobs import features


class Features(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns recordings of shape (instances, samples), or (instances, channels, samples), into measures.

    The result has a row for each instance, and each channel's measures in turn. An undefined one is NaN.
    """

    def __init__(
        self,
        measures: Sequence[str] | None = None,
        *,
        dim: int | None = None,
        lag: int | None = None,
        radius: float | None = None,
    ) -> None:
        self.measures = measures
        self.dim = dim
        self.lag = lag
        self.radius = radius

    def fit(self, X: ArrayLike, y: Any = None) -> Features:
        """Learns only the number of channels, and the names of the measures."""
        recordings = _recordings(X)
        self.channels_ = recordings.shape[1]
        self.measures_ = list(self._measure(recordings[:1, :1]).measures)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        recordings = _recordings(X)
        if recordings.shape[1] != self.channels_:
            raise ValueError(f"{self.channels_} channels were fitted, but there are {recordings.shape[1]}")
        table: Floats = self._measure(recordings).to_frame()[self.measures_].to_numpy(float, na_value=np.nan)
        return table.reshape(len(recordings), -1)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        suffixes = [f"_{nth}" for nth in range(self.channels_)] if self.channels_ > 1 else [""]
        return np.array([name + suffix for suffix in suffixes for name in self.measures_], dtype=object)

    def _measure(self, recordings: Floats) -> Any:
        measures = self.measures
        return features(
            recordings, axis=-1, measures=measures, dim=self.dim, lag=self.lag, radius=self.radius
        )


def _recordings(X: ArrayLike) -> Floats:
    values = floats(X)
    if values.ndim not in (2, 3):
        raise ValueError(f"the shape must be (instances, [channels,] samples), not {values.shape}")
    return values[:, None] if values.ndim == 2 else values

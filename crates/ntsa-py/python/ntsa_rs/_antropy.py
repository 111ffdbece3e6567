"""Measures with antropy's names and arguments. A value that is undefined is NaN."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._input import Floats, contiguous, floats


def sample_entropy(
    x: ArrayLike, order: int = 2, tolerance: float | None = None, metric: str = "chebyshev"
) -> float:
    """Minus the log of the chance that `order` samples which match still do so at the next.

    `tolerance` is in the units of `x`, and by default a fifth of its standard deviation.
    """
    _check_metric(metric)
    return _number(_core.matching_entropy(_one(x), order, tolerance, False))


def app_entropy(
    x: ArrayLike, order: int = 2, tolerance: float | None = None, metric: str = "chebyshev"
) -> float:
    """Approximate entropy, with the arguments of `sample_entropy`."""
    _check_metric(metric)
    return _number(_core.matching_entropy(_one(x), order, tolerance, True))


def perm_entropy(
    x: ArrayLike, order: int = 3, delay: int | Iterable[int] = 1, normalize: bool = False
) -> Any:
    """Permutation entropy in bits, or from 0 to 1 with `normalize`.

    Several delays give the mean over them. A 2-D array gives an array, with a value for each row.
    """
    values = floats(x)
    if values.ndim == 2:
        return np.array([perm_entropy(row, order, delay, normalize) for row in values])
    if isinstance(delay, int | np.integer):
        share = _number(_core.permutation_entropy(_one(values), order, int(delay)))
        return share if normalize else share * math.log2(math.factorial(order))
    each = [perm_entropy(values, order, own, normalize) for own in delay]
    if not each:
        raise ValueError("delay cannot be empty")
    return sum(each) / len(each)


def detrended_fluctuation(x: ArrayLike) -> float:
    """The DFA exponent over antropy's scales, from 4 samples to a tenth of the series."""
    return _number(_core.usual_fluctuation(_one(x)))


def higuchi_fd(x: ArrayLike, kmax: int = 10) -> float:
    """Higuchi's fractal dimension, from intervals of up to `kmax` samples."""
    return _number(_core.higuchi_dimension(_one(x), kmax))


def _one(x: ArrayLike) -> Floats:
    values = floats(x)
    if values.ndim != 1:
        raise ValueError(f"one series is needed, not an array of shape {values.shape}; see `features`")
    return contiguous(values)


def _number(value: float | None) -> float:
    return math.nan if value is None else value


def _check_metric(metric: str) -> None:
    if metric != "chebyshev":
        raise ValueError(f'metric must be "chebyshev", not {metric!r}')

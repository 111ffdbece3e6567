"""Forecasts, scores and neighbours of states that are given as matrices, one to a row."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._input import Floats, Indices, contiguous, flags, floats, matrix


def simplex_projection(X: ArrayLike, Y: ArrayLike, Q: ArrayLike, *, mask: ArrayLike | None = None) -> Floats:
    """Forecasts each query in `Q` from the targets `Y` of its nearest library states in `X`.

    The shapes are (N, E), (N,) or (N, T), and (M, E); the result is (M, T) without its axes of length 1. With
    a leading batch axis on all three it is (B, M, T). `mask` says which library rows may serve: those
    at which it is neither 0 nor missing.
    """
    return _project(X, Y, Q, mask, None)


def smap(X: ArrayLike, Y: ArrayLike, Q: ArrayLike, *, theta: float, mask: ArrayLike | None = None) -> Floats:
    """As `simplex_projection`, by a linear fit that prefers near states the more, the higher `theta` is.

    `forecast(..., method="smap")` also gives the coefficients.
    """
    return _project(X, Y, Q, mask, theta)


def _project(X: ArrayLike, Y: ArrayLike, Q: ArrayLike, mask: ArrayLike | None, theta: float | None) -> Floats:
    arrays = [floats(X), floats(Y), floats(Q)]
    is_batch = all(array.ndim == 3 for array in arrays)
    states, targets, queries = arrays if is_batch else [matrix(array)[None] for array in arrays]
    if states.shape[:2] != targets.shape[:2] or len(states) != len(queries):
        raise ValueError(f"the shapes of X, Y and Q do not match: {[array.shape for array in arrays]}")
    allowed = None if mask is None else np.atleast_2d(flags(mask))
    if allowed is not None and allowed.shape != states.shape[:2]:
        raise ValueError(f"mask needs an entry for each row of X, not the shape {allowed.shape}")
    made = _core.project(contiguous(states), contiguous(targets), contiguous(queries), allowed, theta)
    return made if is_batch else made.squeeze()


def mean_rho(predictions: ArrayLike, observations: ArrayLike) -> Any:
    """Pearson's correlation, averaged over targets; NaN for constant observations.

    Arrays of shape (N,) or (N, T) give a number, and (B, N, T) gives B. Missing pairs are left out.
    """
    return _score(_core.mean_rho, predictions, observations)


def rmse(predictions: ArrayLike, observations: ArrayLike) -> Any:
    """The root mean squared error, with shapes as for `mean_rho`."""
    return _score(_core.rmse, predictions, observations)


def mae(predictions: ArrayLike, observations: ArrayLike) -> Any:
    """The mean absolute error, with shapes as for `mean_rho`."""
    return _score(_core.mae, predictions, observations)


def _score(
    metric: Callable[[Floats, Floats], Floats], predictions: ArrayLike, observations: ArrayLike
) -> Any:
    made, seen = contiguous(floats(predictions)), contiguous(floats(observations))
    if made.shape != seen.shape:
        raise ValueError(f"the shapes differ: predictions {made.shape} and observations {seen.shape}")
    if made.ndim == 3:
        return metric(made, seen)
    return metric(matrix(made)[None], matrix(seen)[None])[0]


def nearest_neighbours(
    points: ArrayLike,
    queries: ArrayLike | None = None,
    *,
    k: int = 1,
    norm: Literal["euclidean", "maximum"] = "euclidean",
    theiler: int | None = None,
    mask: ArrayLike | None = None,
    min_distance: float | None = None,
) -> tuple[Floats, Indices]:
    """The distances and rows of each query's `k` nearest points, exactly; ties go to the lower row.

    Without `queries`, each point is one, and is not its own neighbour. Row j serves row i only if
    |i - j| > `theiler`, `mask[j]` holds and it is beyond `min_distance`. A place that no row can fill has
    the distance inf and the row -1.
    """
    return _core.nearest_neighbours(_search(points, queries, norm, theiler, mask, min_distance), k)


def count_pairs(
    points: ArrayLike,
    radii: ArrayLike,
    queries: ArrayLike | None = None,
    *,
    norm: Literal["euclidean", "maximum"] = "euclidean",
    theiler: int | None = None,
    mask: ArrayLike | None = None,
) -> tuple[NDArray[np.uint64], int]:
    """The (query, point) pairs that are closer than each of the ascending `radii`, and all the pairs.

    The rest is as for `nearest_neighbours`. Without `queries`, each pair counts from both ends.
    """
    search = _search(points, queries, norm, theiler, mask, None)
    return _core.count_pairs(search, floats(radii).ravel().tolist())


class Search(NamedTuple):
    """What both searches take."""

    points: Floats
    queries: Floats
    norm: str
    theiler: int | None
    mask: NDArray[np.bool_] | None
    min_distance: float | None


def _search(
    points: ArrayLike,
    queries: ArrayLike | None,
    norm: str,
    theiler: int | None,
    mask: ArrayLike | None,
    min_distance: float | None,
) -> Search:
    library = contiguous(matrix(points))
    admitted = None if mask is None else flags(mask).ravel()
    if queries is None:
        return Search(library, library, norm, theiler or 0, admitted, min_distance)
    return Search(library, contiguous(matrix(queries)), norm, theiler, admitted, min_distance)

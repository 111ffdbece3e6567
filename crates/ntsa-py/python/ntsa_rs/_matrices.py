"""Forecasts, scores and neighbours of states that are given as matrices, one to a row."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._input import Floats, Indices, contiguous, flags, floats, matrix


def simplex_projection(X: ArrayLike, Y: ArrayLike, Q: ArrayLike, *, mask: ArrayLike | None = None) -> Floats:
    """Forecasts each query in `Q` from the targets `Y` of its nearest library states in `X`.

    The shapes are (N, E), (N,) or (N, T), and (M, E); the result is (M, T) without its axes of length 1. With
    a leading batch axis on all three it is (B, M, T). `mask` says which library rows may serve.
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
    allowed = None if mask is None else np.ascontiguousarray(np.atleast_2d(mask), dtype=bool)
    if allowed is not None and allowed.shape != states.shape[:2]:
        raise ValueError(f"mask needs an entry for each row of X, not the shape {np.asarray(mask).shape}")
    made = _core.project(
        contiguous(states), contiguous(targets), contiguous(queries), allowed, {"theta": theta}
    )
    return made if is_batch else made.squeeze()


def mean_rho(predictions: ArrayLike, observations: ArrayLike) -> Any:
    """Pearson's correlation, averaged over targets; NaN for constant observations.

    Arrays of shape (N,) or (N, T) give a number, and (B, N, T) gives B. Missing pairs are left out.
    """
    return _score("rho", predictions, observations)


def rmse(predictions: ArrayLike, observations: ArrayLike) -> Any:
    """The root mean squared error, with shapes as for `mean_rho`."""
    return _score("rmse", predictions, observations)


def mae(predictions: ArrayLike, observations: ArrayLike) -> Any:
    """The mean absolute error, with shapes as for `mean_rho`."""
    return _score("mae", predictions, observations)


def _score(metric: str, predictions: ArrayLike, observations: ArrayLike) -> Any:
    made, seen = contiguous(floats(predictions)), contiguous(floats(observations))
    if made.shape != seen.shape:
        raise ValueError(f"the shapes differ: predictions {made.shape} and observations {seen.shape}")
    if made.ndim == 3:
        return _core.score(made, seen, {"metric": metric})
    return _core.score(matrix(made)[None], matrix(seen)[None], {"metric": metric})[0]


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
    return _core.nearest_neighbours(*_search(points, queries, locals()))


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
    radii = floats(radii).ravel().tolist()
    return _core.count_pairs(*_search(points, queries, locals()))


def _search(
    points: ArrayLike, queries: ArrayLike | None, options: dict[str, Any]
) -> tuple[Floats, Floats, dict[str, Any]]:
    library = contiguous(matrix(points))
    theiler = (options["theiler"] or 0) if queries is None else options["theiler"]
    asked = library if queries is None else contiguous(matrix(queries))
    return library, asked, {**options, "theiler": theiler, "mask": flags(options["mask"])}

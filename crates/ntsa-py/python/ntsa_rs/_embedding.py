"""The lag, the embedding dimension, the attractor's dimension and the Lyapunov exponent."""

from typing import Literal

from numpy.typing import ArrayLike

from . import _core
from ._input import Floats, Pool, columns, contiguous, matrix
from .results import Correlation, Lyapunov


def delay_embed(x: ArrayLike, dim: int, lag: int, *, groups: ArrayLike | None = None) -> Floats:
    """Delay vectors, one to a row, oldest value first. Those that touch a gap are left out."""
    return _core.embed(columns(x, groups), False, locals())


def lagged_embed(x: ArrayLike, tau: int, e: int, *, groups: ArrayLike | None = None) -> Floats:
    """Vectors of `e` values `tau` apart, one to a row, newest first. Those that touch a gap are left out."""
    return _core.embed(columns(x, groups), True, locals())


def autocorrelation(
    x: ArrayLike, max_lag: int, *, groups: ArrayLike | None = None, pool: Pool = "centred"
) -> Floats:
    """The autocorrelation at lags 0 to `max_lag`."""
    return _core.autocorrelation(columns(x, groups, pool), locals())


def average_mutual_information(
    x: ArrayLike,
    max_lag: int | None,
    n_bins: int = 64,
    *,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> Floats:
    """How much a sample says about a later one, in nats, at lags 1 to `max_lag`."""
    return _core.average_mutual_information(columns(x, groups, pool), locals())


def optimal_lag(
    x: ArrayLike,
    max_lag: int | None = None,
    n_bins: int = 64,
    *,
    rule: Literal["robust", "first-minimum"] = "robust",
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> int | None:
    """The lag to reconstruct with: the first real minimum of the mutual information, and 1 for maps.

    It is None if there is none up to `max_lag`. `rule="first-minimum"` is that of the package ntsa.
    """
    return _core.optimal_lag(columns(x, groups, pool), locals())


def theiler_window(x: ArrayLike, *, groups: ArrayLike | None = None, pool: Pool = "centred") -> int:
    """How close in time two states may be and still be neighbours merely because the series is smooth."""
    return _core.theiler_window(columns(x, groups, pool))


def false_nearest_neighbours(
    x: ArrayLike,
    lag: int | None,
    d_max: int = 10,
    Rtol: float = 10.0,
    Atol: float = 2.0,
    threshold: float = 0.01,
    n_query: int | None = 5000,
    seed: int = 0,
    *,
    theiler: int | None = None,
    fallback: bool = False,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> tuple[int | None, Floats]:
    """The first dimension with a share of false neighbours below `threshold`, and the share at each.

    The shares have length `d_max`, with NaN beyond that dimension. Without one, the dimension is None, or
    with `fallback` that of the lowest share. A `lag` or `theiler` of None is chosen from the data, and an
    `n_query` of None is every row.
    """
    return _core.false_neighbours(columns(x, groups, pool), locals())


def cao_embedding_dimension(
    x: ArrayLike,
    lag: int | None,
    d_max: int = 10,
    theiler: int | None = None,
    tol: float = 0.05,
    n_query: int | None = 5000,
    seed: int = 0,
    *,
    min_level: float | None = None,
    fallback: bool = False,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> tuple[int | None, Floats, Floats]:
    """The dimension at which Cao's E1 levels off, then E1 and E2 at dimensions 1 to `d_max`.

    E1 must also have reached `min_level`, which is 0.8 by default. If it never does, the dimension is None,
    or with `fallback` it is `d_max`. E2 near 1 throughout points to noise.
    """
    return _core.cao(columns(x, groups, pool), locals())


def correlation_dimension(
    x: ArrayLike,
    lag: int | None = None,
    *,
    d_embed: int | None = None,
    d_max: int = 10,
    theiler: int | None = None,
    n_pairs: int | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> Correlation:
    """The correlation sums at dimensions 1 to `d_max`, and D2 if they have a scaling region.

    The region is looked for in any three successive dimensions, or in those from `d_embed`. Beyond 11,000
    samples a random share of the pairs is counted, or about `n_pairs`.
    """
    return Correlation(_core.correlation_dimension(columns(x, groups, pool), locals()))


def point_cloud_dimension(
    points: ArrayLike, *, theiler: int = 0, n_query: int | None = 5000, seed: int = 0
) -> Correlation:
    """The correlation sum of any points, one to a row, and D2 if it has a scaling region."""
    return Correlation(_core.point_cloud_dimension(contiguous(matrix(points)), locals()))


def takens_bound(
    D: float | None = None,
    x: ArrayLike | None = None,
    lag: int | None = None,
    d_embed: int | None = None,
    *,
    theiler: int | None = None,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> tuple[int | None, float | None]:
    """An embedding dimension that is enough, floor(2 D + 1), and D.

    Without `D` it is the correlation dimension of `x`, and both are None if that has no scaling region.
    """
    if D is None:
        if x is None:
            raise ValueError("give the attractor's dimension D, or a series x")
        D = correlation_dimension(x, lag, d_embed=d_embed, theiler=theiler, groups=groups, pool=pool).value
    return (None, None) if D is None else (_core.takens_bound(D), float(D))


def lyapunov_exponent(
    x: ArrayLike,
    dim: int | None = None,
    lag: int | None = None,
    *,
    dt: float | None = None,
    theiler: int | None = None,
    max_steps: int | None = None,
    n_query: int | None = 5000,
    seed: int = 0,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> Lyapunov:
    """Rosenstein's and Kantz's curves, and the largest exponent if neighbours part exponentially.

    With `dt`, the time between samples, it is also given for each unit of time.
    """
    return Lyapunov(_core.lyapunov_exponent(columns(x, groups, pool), locals()))

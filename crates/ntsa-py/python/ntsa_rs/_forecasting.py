"""Forecasts along a series, past its end, and of a stream."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from numpy.typing import ArrayLike

from . import _core
from ._input import Floats, Pool, checked, contiguous, floats, with_targets
from .results import Forecast, SkillAt

if TYPE_CHECKING:
    from typing_extensions import Unpack

Rows = range | tuple[int, int] | Sequence[range | tuple[int, int]]


class SeriesOptions(TypedDict, total=False):
    """The keywords that every method of forecasting and cross mapping takes."""

    lag: int | None
    theiler: int | None
    mask: ArrayLike | None
    difference: bool
    detrend: bool
    deseason: float | None
    standardise: bool
    groups: ArrayLike | None
    pool: Pool


class ForecastOptions(SeriesOptions, total=False):
    dim: int | None
    terms: Sequence[tuple[int, int]] | None
    horizon: int
    library: Rows | None
    predict: Rows | None
    method: Literal["simplex", "smap"]
    theta: float | None
    interval: float | None


def _ranges(rows: Any) -> list[Any] | None:
    if rows is None:
        return None
    each = [rows] if isinstance(rows, range) or (len(rows) and not hasattr(rows[0], "__len__")) else rows
    if any(isinstance(one, range) and one.step != 1 for one in each):
        raise ValueError("a range of rows must have a step of 1")
    return [(one.start, one.stop) if isinstance(one, range) else one for one in each]


def _arguments(
    x: ArrayLike, target: ArrayLike | None, options: ForecastOptions, **own: Any
) -> tuple[Any, Any, dict[str, Any]]:
    given = checked(options, ForecastOptions)
    given.update(own)
    for name in given.keys() & {"library", "predict"}:
        given[name] = _ranges(given[name])
    return (*with_targets(x, target, given), given)


def forecast(
    x: ArrayLike,
    target: ArrayLike | None = None,
    *,
    steps: int = 0,
    iterate: bool = False,
    **options: Unpack[ForecastOptions],
) -> Forecast:
    """Forecasts `target`, by default the first column of `x`, from states made of the columns of `x`.

    steps, iterate
        Also forecast this many samples past the end, as `future`: each directly, or by feeding each back in.
    dim, lag, terms
        The state: `dim` values of each column, `lag` apart, or any list of (column, lag). By default those
        with the best skill within the library.
    horizon
        How far ahead the target lies; 1 by default.
    library, predict
        The samples to learn from and the origins to forecast from, as a range or (start, stop), or a list of
        them. By default all, with each origin's Theiler window left out.
    method, theta
        "simplex", or "smap" with its `theta`, which by default is chosen by skill.
    interval
        The share of observations, such as 0.9, that `low` and `high` should hold.
    theiler, mask
        The Theiler window, and which origins may be library rows.
    difference, detrend, deseason, standardise
        What to take out first; `deseason` is a period in samples. It is fitted on the library, and undone.
    """
    return Forecast(_core.forecast(*_arguments(x, target, options, steps=steps, iterate=iterate)))


def multiview(
    x: ArrayLike,
    target: ArrayLike | None = None,
    *,
    lags: int | None = None,
    views: int | None = None,
    tried: int = 1000,
    seed: int = 0,
    **options: Unpack[ForecastOptions],
) -> Forecast:
    """As `forecast`, averaged over the best `views` of up to `tried` embeddings, ranked within the library.

    Each has `dim` coordinates, from `lags` lags of each column. Without `library` or `predict`, the first
    three quarters forecast the rest.
    """
    return Forecast(
        _core.multiview(*_arguments(x, target, options, lags=lags, views=views, tried=tried, seed=seed))
    )


def skill_by_theta(
    x: ArrayLike,
    target: ArrayLike | None = None,
    *,
    thetas: Iterable[float] | None = None,
    **options: Unpack[ForecastOptions],
) -> list[SkillAt]:
    """S-map's skill at each of `thetas`. If it rises from 0, the dynamics depend on the state."""
    return [
        *map(
            SkillAt,
            _core.skill_curve(
                *_arguments(x, target, options, thetas=None if thetas is None else list(thetas))
            ),
        )
    ]


def skill_by_horizon(
    x: ArrayLike,
    target: ArrayLike | None = None,
    *,
    horizons: Iterable[int],
    **options: Unpack[ForecastOptions],
) -> list[SkillAt]:
    """The skill of `forecast` at each of `horizons`."""
    return [*map(SkillAt, _core.skill_curve(*_arguments(x, target, options, horizons=list(horizons))))]


class OnlineForecast(NamedTuple):
    """One forecast of a stream. Its interval is NaN until enough forecasts have met their observations."""

    origin: int
    target: int
    predicted: float
    low: float
    high: float


class OnlineForecaster:
    """Takes one sample at a time, and gives what `forecast` would give by simplex from the same past.

    With a `window` it learns from only that many of the latest samples, and its memory stays flat.
    """

    def __init__(
        self,
        dim: int,
        lag: int = 1,
        *,
        horizon: int = 1,
        window: int | None = None,
        theiler: int = 0,
        interval: float = 0.9,
    ) -> None:
        self._native = _core.Online(locals())

    def push(self, sample: float) -> OnlineForecast | None:
        """Adds a sample. There is no forecast while the state has a gap or the library is too small."""
        made = self._native.push(sample)
        return None if made is None else OnlineForecast(*made)

    def extend(self, samples: ArrayLike) -> Floats:
        """Pushes each sample, and gives a row of (predicted, low, high) for each; NaN where there is none."""
        return self._native.extend(contiguous(floats(samples).ravel()))

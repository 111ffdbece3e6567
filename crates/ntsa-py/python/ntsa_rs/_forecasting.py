"""Forecasts by several views, curves of skill, and forecasts of a stream."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from numpy.typing import ArrayLike

from . import _core
from ._collections import SkillCurve
from ._containers import is_labelled
from ._input import Floats, contiguous, floats, is_missing
from ._jobs import forecast
from ._keywords import Data, ModelOptions, Path, SeriesOptions
from ._request import is_path
from ._run import merged, one_series, run
from ._values import plain
from .results import Forecast

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The form of a pickled `OnlineForecaster`.
_VERSION = 1


def multiview(
    x: Data,
    target: Data | None = None,
    *,
    lags: int | None = None,
    views: int | None = None,
    tried: int = 1000,
    **options: Unpack[ModelOptions],
) -> Forecast:
    """As `forecast`, averaged over the best `views` of up to `tried` embeddings, ranked within the library.

    Each has `dim` coordinates, from `lags` lags of each column. Without `library` or `predict`, the first
    three quarters forecast the rest.
    """
    if options.get("method") in ("smap", "linear", "kernel"):
        raise ValueError("multiview forecasts by simplex")
    given = merged(options, view_lags=lags, views=views, tried=tried) | {"method": "multiview"}
    return cast(Forecast, forecast(x, target, **given))


def skill_by_theta(
    x: Data,
    target: Data | None = None,
    *,
    thetas: Iterable[float] | None = None,
    **options: Unpack[ModelOptions],
) -> SkillCurve:
    """S-map's skill at each of `thetas`. If it rises from 0, the dynamics depend on the state.

    It is `theta`, and also accepts the keywords of `forecast` that have no bearing on it.
    """
    given = _without(options, "method", "theta", "interval")
    return cast(SkillCurve, run("theta", x, target=target, thetas=thetas, **given))


def skill_by_horizon(
    x: Data,
    target: Data | None = None,
    *,
    horizons: Iterable[int] | None = None,
    **options: Unpack[ModelOptions],
) -> SkillCurve:
    """The skill of `forecast` at each of `horizons`, by default up to ten of the series' lags.

    It is `horizon`, and also accepts the keywords of `forecast` that have no bearing on it.
    """
    given = _without(options, "interval")
    return cast(SkillCurve, run("horizon", x, target=target, horizons=horizons, **given))


def _without(options: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}


class OnlineForecast(NamedTuple):
    """One forecast of a stream. Its interval is NaN until enough forecasts have met their observations."""

    origin: int
    target: int
    predicted: float
    low: float
    high: float


class OnlineForecaster:
    """Takes one sample at a time, and gives what `forecast` would give by simplex from the same past.

    With a `window` it learns from only that many of the latest samples, and its memory stays flat. It can be
    pickled, and then goes on where it stopped.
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
        self._native = _core.Online(dim, lag, horizon, window, theiler, interval)

    def push(self, sample: float) -> OnlineForecast | None:
        """Adds a sample. There is no forecast while the state has a gap or the library is too small."""
        made = self._native.push(sample)
        return None if made is None else OnlineForecast(*made)

    def extend(self, samples: ArrayLike) -> Floats:
        """Pushes each sample, and gives a row of (predicted, low, high) for each; NaN where there is none."""
        return self._native.extend(contiguous(floats(samples).ravel()))

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _VERSION, "snapshot": self._native.snapshot()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _VERSION:
            raise ValueError("this forecaster was pickled by a later version of ntsa-rs; upgrade to read it")
        self._native = _core.Online.restore(state["snapshot"])


class Following(Iterator[OnlineForecast]):
    """The forecasts of `follow`, as they are made. `notes` says what was chosen."""

    def __init__(self, stream: _core.Stream, samples: Iterable[Any]) -> None:
        self.notes: list[str] = []
        self._stream = stream
        self._samples = iter(samples)
        self._has_ended = False

    def __next__(self) -> OnlineForecast:
        while not self._has_ended:
            made = self._advance()
            if note := self._stream.take_note():
                self.notes.append(note)
            if made is not None:
                return OnlineForecast(*made)
        raise StopIteration

    def _advance(self) -> tuple[int, int, float, float, float] | None:
        for sample in self._samples:
            return self._stream.push(float("nan") if is_missing(sample) else sample)
        self._has_ended = True
        return self._stream.finish()


def follow(
    samples: Iterable[float | None] | ArrayLike | Path,
    *,
    dim: int | None = None,
    lag: int | None = None,
    horizon: int | None = None,
    theiler: int | None = None,
    interval: float | None = None,
    window: int | None = None,
    warm_up: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Following:
    """Forecasts from each of `samples` as it arrives, as the command's `forecast --follow` does.

    `samples` may never end. A `dim` or `lag` that is not given is chosen from the first `warm_up` samples,
    300 by default. With a `window`, only that many of the latest samples are learnt from. A frame, table or
    file is first put in the order of its times.
    """
    state = merged({}, dim=dim, lag=lag, horizon=horizon, theiler=theiler, interval=interval)
    keywords = merged(state, window=window, warm_up=warm_up)
    stream = _core.Stream({name: plain(value) for name, value in keywords.items()})
    if options or is_labelled(samples) or is_path(samples):
        return Following(stream, _core.samples(one_series("follow", samples, options)).tolist())
    return Following(stream, cast("Iterable[Any]", samples))

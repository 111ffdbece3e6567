"""Cross mapping, and tests against surrogates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._forecasting import SeriesOptions
from ._input import Floats, Kind, Pool, checked, columns, matrix, with_targets
from .results import CrossMap, Nonlinearity, Xmap

if TYPE_CHECKING:
    from typing_extensions import Unpack


class CcmOptions(SeriesOptions, total=False):
    dim: int | None
    terms: Sequence[tuple[int, int]] | None
    horizon: int
    horizons: Sequence[int] | None
    sizes: Sequence[int] | None
    samples: int | None
    surrogates: int
    kind: Kind | None
    period: float | None
    seed: int


def cross_map(embedded: ArrayLike, estimated: ArrayLike, **options: Unpack[CcmOptions]) -> CrossMap:
    """Estimates one series from the states of another. Skill is evidence that `estimated` drives `embedded`.

    dim, lag, terms
        The state; by default the embedded series' own lag, and the dimension with the best skill.
    horizon, horizons
        How far after the state the estimated sample lies, 0 by default; and those to search for the delay.
    sizes, samples, seed
        The library sizes, and the random libraries of each.
    surrogates, kind, period
        The surrogates for the p-value: 99 by default, or 0 for none; seasonal if there is a season.

    The other keywords are as for `forecast`.
    """
    given = checked(options, CcmOptions)
    return CrossMap(_core.cross_map(*with_targets(embedded, estimated, given), given))


def ccm(x: ArrayLike, y: ArrayLike, **options: Unpack[CcmOptions]) -> tuple[CrossMap, CrossMap]:
    """Convergent cross mapping: `cross_map(x, y)`, which asks whether y drives x, and then the other way."""
    back = options.copy()
    back["terms"] = None
    return cross_map(x, y, **options), cross_map(y, matrix(x)[:, 0], **back)


def xmap(
    data: ArrayLike,
    targets: ArrayLike | None = None,
    *,
    dim: int | ArrayLike | None = None,
    threads: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Xmap:
    """Cross-map skill between all pairs: `rho[i, j]` embeds column i of `data` and estimates column j.

    With `targets`, those are the columns that are estimated, which gives any block of a larger matrix. `dim`
    is one dimension, or one for each column; by default each column's own. A flat or empty column gets NaN
    and a reason. The other keywords are as for `forecast`.
    """
    given = checked(options, SeriesOptions)
    dims = np.asarray(dim)
    given.update({"dims" if dims.ndim else "dim": dims.tolist()}, threads=threads)
    embedded, estimated = with_targets(data, targets, given)
    return Xmap(_core.xmap(embedded, embedded if targets is None else estimated, given))


def surrogates(
    x: ArrayLike,
    count: int = 1,
    *,
    kind: Kind | None = None,
    period: float | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> Floats:
    """Random series with the gaps of `x`, one to a column.

    They keep its values ("shuffle"), its spectrum ("phase"), both ("iaaft", the default), or its mean cycle
    of `period` samples and the spectrum of the rest ("seasonal").
    """
    return _core.surrogates(columns(x, groups), locals())


def nonlinearity_test(
    x: ArrayLike,
    *,
    lag: int | None = None,
    theiler: int | None = None,
    surrogates: int = 99,
    kind: Kind | None = None,
    period: float | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> Nonlinearity:
    """Whether `x` can be forecast better than its surrogates, which rules out linear noise."""
    return Nonlinearity(_core.nonlinearity_test(columns(x, groups, pool), locals()))


def find_period(x: ArrayLike, *, groups: ArrayLike | None = None) -> float | None:
    """The period, in samples, of the strongest strict cycle, such as a season."""
    return _core.find_period(columns(x, groups))

"""One direction of a cross map, the test against surrogates, and the season."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from . import _core
from ._keywords import CrossMapOptions, Data, NonlinearityOptions, SeriesOptions
from ._run import merged, one_series, run
from .results import CrossMap, Each, Nonlinearity

if TYPE_CHECKING:
    from typing_extensions import Unpack


def cross_map(embedded: Data, estimated: Data | None = None, **options: Unpack[CrossMapOptions]) -> CrossMap:
    """Estimates one series from the states of another. Skill is evidence that `estimated` drives `embedded`.

    It is the first direction of `ccm`, whose keywords it takes.
    """
    found = run("ccm", embedded, one_way=True, **merged(options, target=estimated))
    if isinstance(found, Each):
        raise ValueError("cross_map takes one table; for several, or by=, use ccm(..., one_way=True)")
    direction: CrossMap = found[0]
    direction._own = direction._whole
    return direction


def nonlinearity_test(x: Data, **options: Unpack[NonlinearityOptions]) -> Nonlinearity:
    """Whether `x` can be forecast better than its surrogates, which rules out linear noise.

    It is `nonlinearity`, whose keywords it takes.
    """
    return cast(Nonlinearity, run("nonlinearity", x, **options))


def find_period(x: Data, **options: Unpack[SeriesOptions]) -> float | None:
    """The period, in samples, of the strongest strict cycle, such as a season."""
    return _core.find_period(one_series("find_period", x, options))

"""Everything about one series, with no tuning."""

from numpy.typing import ArrayLike

from . import _core
from ._input import Pool, columns
from .results import Analysis


def analyze(
    x: ArrayLike,
    *,
    lag: int | None = None,
    theiler: int | None = None,
    dt: float | None = None,
    time_unit: str | None = None,
    name: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> Analysis:
    """Is there a low-dimensional system behind `x`, how is it reconstructed, and how well can it be forecast?

    `dt` is the time between samples, in `time_unit`s. Print the result for a summary; in a notebook it shows
    its report, under `name`.
    """
    if name is None:
        name = "x" if getattr(x, "name", None) is None else str(getattr(x, "name", None))
    options = {"lag": lag, "theiler": theiler, "dt": dt, "time_unit": time_unit, "name": name, "seed": seed}
    series, *grouping = given = columns(x, groups, pool)
    # A copy, so that the report still matches if the caller's array changes.
    source = ([values.copy() for values in series], *grouping), options
    return Analysis({**_core.analyze(given, {**options, "threads": threads}), "_source": source})

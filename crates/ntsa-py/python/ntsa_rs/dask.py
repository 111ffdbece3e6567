"""All-pairs cross maps and analyses of many series, as lazy Dask collections. Needs `ntsa-rs[dask]`.

Data have a row for each sample and a column for each series. Each task runs on one thread, so that Dask
alone decides how the cores are used.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import dask
import dask.array as da
import dask.bag as db
import numpy as np
from numpy.typing import ArrayLike

from . import _analysis, _causality
from ._forecasting import SeriesOptions
from ._input import Floats, matrix
from .results import Analysis

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The estimated series of one block may take this many bytes.
_BLOCK_BYTES = 2**30
# Fewer rows to a block would spend too long preparing its columns; more would leave too few blocks.
_FEWEST_ROWS, _MOST_ROWS, _WANTED_BLOCKS = 32, 128, 32


def _in_blocks(data: Any, columns: int) -> da.Array:
    if isinstance(data, da.Array):
        return data.rechunk((-1, columns))  # type: ignore[no-any-return]
    return da.from_array(data, chunks=(-1, columns))  # type: ignore[no-any-return]


def _table(data: Any) -> Any:
    """A Dask or Zarr array is left where it is."""
    table = data if hasattr(data, "chunks") else matrix(data)
    if table.ndim != 2:
        raise ValueError(f"data must have the shape (samples, series), not {table.shape}")
    return table


def xmap(
    data: Any,
    *,
    dim: int | ArrayLike | None = None,
    chunks: tuple[int, int] | None = None,
    **options: Unpack[SeriesOptions],
) -> da.Array:
    """The matrix `ntsa_rs.xmap(data, ...).rho` in blocks, which `to_zarr` writes without gathering them.

    A series' neighbours are found once for each block in its row. So by default a block has up to 128 rows,
    and all the columns that fit in 1 GiB; `chunks` gives other numbers of rows and columns.
    """
    table = _table(data)
    samples, series = table.shape
    rows, columns = chunks or (
        min(max(series // _WANTED_BLOCKS, _FEWEST_ROWS), _MOST_ROWS),
        max(_BLOCK_BYTES // (8 * max(samples, 1)), 1),
    )
    each = np.asarray(dim)
    if each.ndim and each.shape != (series,):
        raise ValueError(f"dim needs one dimension, or one for each of {series} series")
    dims = (da.from_array(each, chunks=rows), "i") if each.ndim else (dim, None)
    # Bad settings are refused now, and not in every task.
    _causality.xmap(np.zeros((samples, 1)), dim=each.min() if each.ndim else dim, **options)
    return da.blockwise(  # type: ignore[no-any-return]
        _block,
        "ij",
        _in_blocks(table, rows),
        "ti",
        _in_blocks(table, columns),
        "tj",
        *dims,
        options=options,
        concatenate=True,
        meta=np.empty((0, 0)),
        dtype=np.float64,
        token="xmap",
    )


def _block(embedded: Floats, estimated: Floats, dim: Any, options: SeriesOptions) -> Floats:
    return _causality.xmap(embedded, estimated, dim=dim, threads=1, **options).rho


def analyze(data: Any, *, chunk: int = 8, **options: Any) -> db.Bag:
    """`ntsa_rs.analyze` of each column, in order, with `chunk` columns to a task.

    A column that cannot be analysed gives its ValueError in place of an analysis.
    """
    blocks = _in_blocks(_table(data), chunk).to_delayed().ravel()
    names = [str(name) for name in getattr(data, "columns", range(len(blocks) * chunk))]
    tasks = [
        dask.delayed(_analyses)(block, names[nth * chunk :][:chunk], options)
        for nth, block in enumerate(blocks)
    ]
    return db.from_delayed(tasks)  # type: ignore[no-any-return]


def _analyses(block: Floats, names: list[str], options: dict[str, Any]) -> list[Analysis | ValueError]:
    def one(values: Floats, name: str) -> Analysis | ValueError:
        try:
            return _analysis.analyze(values, name=name, threads=1, **options)
        except ValueError as error:
            return error

    return [*map(one, block.T, names)]

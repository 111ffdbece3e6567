"""Networks, cross maps, features and analyses of many series, lazily on Dask. Needs `ntsa-rs[dask]`.

Data have a row for each sample and a column for each series, and may be anything that the jobs take. Dask and
Zarr arrays and chunked xarray objects stay where they are. Each task runs on one thread, so that Dask alone
decides how the cores are used.
"""

from __future__ import annotations

import importlib
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import dask
import dask.array as da
import dask.bag as db
import numpy as np
from dask.delayed import Delayed
from numpy.typing import ArrayLike

from . import _core
from ._blocks import Layout, split_up
from ._catalogue import job_named
from ._input import Floats
from ._keywords import FeaturesOptions, MatrixOptions, NetworkOptions
from ._request import Request, is_path, prepare
from ._run import run
from ._view import View
from .results import Analysis, Network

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


def xmap(
    data: Any,
    *,
    dim: int | ArrayLike | None = None,
    chunks: tuple[int, int] | None = None,
    **options: Unpack[MatrixOptions],
) -> da.Array:
    """The matrix `ntsa_rs.xmap(data, ...).rho` in blocks, which `to_zarr` writes without gathering them.

    A series' neighbours are found once for each block in its row. So by default a block has up to 128 rows,
    and all the columns that fit in 1 GiB; `chunks` gives other numbers of rows and columns.
    """
    values, _, layout = split_up("xmap", data, options)
    samples, series = values.shape
    rows, columns = chunks or (
        min(max(series // _WANTED_BLOCKS, _FEWEST_ROWS), _MOST_ROWS),
        max(_BLOCK_BYTES // (8 * max(samples, 1)), 1),
    )
    each = np.asarray(dim)
    if each.ndim and each.shape != (series,):
        raise ValueError(f"dim needs one dimension, or one for each of {series} series")
    dims = (da.from_array(each, chunks=rows), "i") if each.ndim else (dim, None)
    # Bad settings are refused now, and not in every task.
    _block(np.zeros((samples, 1)), np.zeros((samples, 1)), each.min() if each.ndim else dim, layout)
    return da.blockwise(  # type: ignore[no-any-return]
        _block,
        "ij",
        _in_blocks(values, rows),
        "ti",
        _in_blocks(values, columns),
        "tj",
        *dims,
        layout=layout,
        concatenate=True,
        meta=np.empty((0, 0)),
        dtype=np.float64,
        token="xmap",
    )


def _block(embedded: Floats, estimated: Floats, dim: Any, layout: Layout) -> Floats:
    rows = [f"row {nth}" for nth in range(embedded.shape[1])]
    columns = [f"column {nth}" for nth in range(estimated.shape[1])]
    values = np.hstack([layout.on_calendar(embedded), layout.on_calendar(estimated)])
    # Among all columns, one with an infinity is skipped. Among listed ones it would be an error.
    values[:, np.isinf(values).any(axis=0)] = np.nan
    table = layout.table(rows + columns, values)
    rho: Floats = run("xmap", table, column=rows, target=columns, dim=dim, **layout.keywords).rho
    return rho


def analyze(data: Any, *, chunk: int = 8, **options: Any) -> db.Bag:
    """`ntsa_rs.analyze` of each column, in order and under its name, with `chunk` columns to a task.

    A column that cannot be analysed gives its ValueError in place of an analysis.
    """
    values, names, layout = split_up("analyze", data, options)
    shared = dask.delayed(layout)
    blocks = _in_blocks(values, chunk).to_delayed().ravel()
    tasks = [
        dask.delayed(_analyses)(block, names[nth * chunk : (nth + 1) * chunk], shared)
        for nth, block in enumerate(blocks)
    ]
    return db.from_delayed(tasks)  # type: ignore[no-any-return]


def _analyses(block: Floats, names: list[str], layout: Layout) -> list[Analysis | ValueError]:
    def one(values: Floats, name: str) -> Analysis | ValueError:
        try:
            analysis: Analysis = run("analyze", layout.table([name], values[:, None]), **layout.keywords)
        except ValueError as error:
            return error
        return analysis

    return [*map(one, layout.on_calendar(block).T, names)]


def network(data: Any, *, tasks: int = 16, **options: Unpack[NetworkOptions]) -> Delayed:
    """`ntsa_rs.network(data, ...)`, with its targets dealt out to `tasks` tasks. `compute()` runs it.

    Every task needs all the series, and prepares them anew, so one or two tasks for each core are enough.
    The workers must be able to read a file that is given by its path.
    """
    for name in job_named("network").keywords(options).keys() & {"by", "threads"}:
        raise TypeError(f"unexpected keyword argument {name!r}; on Dask, network takes one table")
    if tasks < 1:
        raise ValueError(f"tasks must be 1 or more, not {tasks}")
    if is_path(data):
        data = os.path.abspath(data)
    # Each task reads the data as a local run does, which is what makes the answers the same.
    shared = [dask.delayed(own, traverse=False) for own in (data, dict(options))]
    shares = [dask.delayed(_network_share)(*shared, nth, tasks) for nth in range(tasks)]
    return dask.delayed(_merged_network)(*shared, shares)  # type: ignore[no-any-return]


def _network_request(data: Any, options: Mapping[str, Any]) -> tuple[_core.Table, Request]:
    request = prepare(job_named("network"), data, options)
    if not isinstance(request.input, _core.Table):
        raise ValueError("on Dask, network takes one table")
    return request.input, request


def _network_share(data: Any, options: Mapping[str, Any], nth: int, count: int) -> dict[str, Any] | None:
    table, request = _network_request(data, options)
    return _core.network_share(table, request.keywords, nth, count)


def _merged_network(data: Any, options: Mapping[str, Any], shares: list[dict[str, Any] | None]) -> Network:
    table, request = _network_request(data, options)
    return Network._of(View(_core.merge_network(table, request.keywords, shares), request.zone))


def features(data: Any, *, chunk: int = 8, **options: Unpack[FeaturesOptions]) -> Delayed:
    """`ntsa_rs.features(data, ...).to_frame()`, with `chunk` files, or else columns, to a task.

    The workers must be able to read files by the paths that are given.
    """
    if chunk < 1:
        raise ValueError(f"chunk must be 1 or more, not {chunk}")
    if isinstance(data, list | tuple) and data and all(map(is_path, data)):
        batches = [list(data[first : first + chunk]) for first in range(0, len(data), chunk)]
        frames = [dask.delayed(_features_of_files)(batch, dict(options)) for batch in batches]
    else:
        values, names, layout = split_up("features", data, options)
        shared = dask.delayed(layout)
        frames = [
            dask.delayed(_features_of_columns)(block, names[nth * chunk : (nth + 1) * chunk], shared)
            for nth, block in enumerate(_in_blocks(values, chunk).to_delayed().ravel())
        ]
    stack = importlib.import_module("pandas").concat
    return dask.delayed(stack)(frames, ignore_index=True)  # type: ignore[no-any-return]


def _features_of_files(paths: list[Any], options: dict[str, Any]) -> Any:
    return run("features", paths, **options | {"threads": 1}).to_frame()


def _features_of_columns(block: Floats, names: list[str], layout: Layout) -> Any:
    return run("features", layout.table(names, layout.on_calendar(block)), **layout.keywords).to_frame()

"""Splits wide data into the series, which Dask cuts into blocks, and what all blocks know of the rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from . import _core
from ._catalogue import Job, job_named
from ._columns import Column, series
from ._containers import along_dimension, is_labelled, names_across, time_dimension
from ._input import Floats, Indices, library_of, matrix
from ._request import prepare
from ._source import Source, only_table
from ._table import Table

_POSITIONS = "row of the data"


class Layout:
    """The times, groups and mask of the rows, and the job's options."""

    def __init__(self, context: Source, rows: Indices | None, keywords: dict[str, Any]) -> None:
        self._context = context
        # For each row of the calendar, the row of the data, or -1. None if the data are on it already.
        self._rows = rows
        self.keywords = keywords

    def on_calendar(self, block: Any) -> Floats:
        values = matrix(block)
        return values if self._rows is None else np.where(self._rows[:, None] < 0, np.nan, values[self._rows])

    def table(self, names: list[str], values: Floats) -> Table:
        """The table of some series that are on the calendar."""
        columns = [*map(series, names, np.ascontiguousarray(values.T)), *self._context.columns]
        return Table(only_table(replace(self._context, columns=columns).arrange()), self._context.group)


def split_up(job: str, data: Any, options: Mapping[str, Any]) -> tuple[Any, list[str], Layout]:
    """An array with a column for each series, their names, and the layout of the rows."""
    for name in options.keys() & {"column", "target", "by", "all_columns", "threads"}:
        raise TypeError(f"unexpected keyword argument {name!r}; on Dask, {job} takes every column")
    lazy = _as_array(data)
    if lazy is None:
        context, keywords = _arranged(job, data, options)
        own = [column for column in context.columns if column.name != keywords.get("mask")]
        rows = max(len(column.values) for column in own)
        values = np.column_stack([_samples(column, rows) for column in own])
        return values, [column.name for column in own], _layout(context, None, keywords)

    # The rows' own numbers stand in for the series, and show where arranging moves each row.
    values, names, stand_in = lazy
    if options.get("missing") is not None:
        raise TypeError("missing is not for arrays on Dask; replace those values by NaN")
    context, keywords = _arranged(job, stand_in, options)
    [positions] = [column.values for column in context.columns if column.name == _POSITIONS]
    return values, names, _layout(context, np.nan_to_num(positions, nan=-1).astype(np.intp), keywords)


def _as_array(data: Any) -> tuple[Any, list[str], Source] | None:
    """The array, the names of its columns and its rows' numbers. None for a frame, a table or a file."""
    is_xarray = library_of(data) == "xarray"
    if is_xarray and hasattr(data, "data_vars") and len(data.dims) == 1 and data.chunks:
        data = data.to_array()
    if is_xarray and getattr(data, "ndim", None) == 2:
        time = time_dimension(data)
        values = data.transpose(time, ...).data
        return values, names_across(data, time), along_dimension(data, time, [_positions(len(values))])
    if is_labelled(data) or not hasattr(data, "shape"):
        return None
    values = data if hasattr(data, "chunks") else matrix(data)
    if values.ndim != 2:
        raise ValueError(f"data must have the shape (samples, series), not {values.shape}")
    names = [str(nth) for nth in range(values.shape[1])]
    return values, names, Source([_positions(values.shape[0])], time="none")


def _positions(rows: int) -> Column:
    return Column(_POSITIONS, "number", np.arange(rows, dtype=np.float64))


def _arranged(job: str, data: Any, options: Mapping[str, Any]) -> tuple[Source, dict[str, Any]]:
    # Whatever the job, the columns are read as for `xmap`, in which an empty one keeps its place.
    own = job_named(job)
    request = prepare(Job("xmap", own.about, own.options.values()), data, options)
    if not isinstance(request.input, _core.Table):
        raise ValueError(f"on Dask, {job} takes one table")
    request.keywords.pop("column", None)
    return Table(request.input, "group")._source(), request.keywords | {"threads": 1}


def _samples(column: Column, rows: int) -> Floats:
    """A column that cannot be read keeps its place, as an empty one."""
    return np.full(rows, np.nan) if column.kind == "unusable" else column.values


def _layout(context: Source, rows: Indices | None, keywords: dict[str, Any]) -> Layout:
    mask = [column for column in context.columns if column.name == keywords.get("mask")]
    return Layout(replace(context, columns=mask), rows, keywords)

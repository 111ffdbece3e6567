"""Takes the columns and the index out of arrays, dicts, and pandas, polars and xarray objects.

None of those packages is imported here: their objects are known by their types' modules.
"""

import sys
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from . import _core
from ._columns import Column, column_of, series, zoned_dates
from ._input import computed, contiguous, floats, library_of, matrix
from ._source import UNNAMED, Source, unused_name
from ._table import Table


def is_labelled(data: Any) -> bool:
    """Whether `data` comes with names or an index."""
    library = library_of(data)
    if library in ("pandas", "dask"):
        return hasattr(data, "index")
    return bool(library) or isinstance(data, Table | Source | Mapping) or _is_record_array(data)


def source_of(data: Any, name: str = "x", stacked_by: Container[Any] = ()) -> Source:
    """`name` is for a series that has none. An xarray dimension in `stacked_by` labels rows, not columns."""
    if not is_labelled(data):
        return Source(bare_columns(data, name), time="none")
    if isinstance(data, Source):
        return data
    if isinstance(data, Table):
        return data._source()
    library = library_of(data)
    if library == "dask":
        return source_of(data.compute(), name)
    if library == "pandas":
        return _of_pandas(data, name)
    if library == "polars":
        return _of_polars(data, name)
    if library == "xarray":
        return _of_xarray(data, name, stacked_by)
    return _of_mapping({key: data[key] for key in data.dtype.names} if _is_record_array(data) else data)


def labels_of(data: Any, name: str) -> Source:
    """As `source_of`, for one column that need not hold numbers."""
    if is_labelled(data):
        return source_of(data, name)
    if library_of(data) == "pandas":
        return Source([_pandas_column(_name(data.name, name), data)])
    return Source([column_of(name, computed(data))])


def bare_columns(data: Any, name: str) -> list[Column]:
    """The columns of the data are called by their positions, and those of a target y0, y1 and so on."""
    array = floats(data)
    if array.ndim == 1:
        return [series(name, array)]
    prefix = "" if name == "x" else name
    return [series(f"{prefix}{nth}", values) for nth, values in enumerate(contiguous(matrix(array).T))]


def _is_record_array(data: Any) -> bool:
    return isinstance(data, np.ndarray) and data.dtype.names is not None


def _name(label: Any, otherwise: str) -> str:
    return otherwise if label is None or str(label) == "" else str(label)


def _distinct(columns: Iterable[Column], taken: Iterable[Column] = ()) -> list[Column]:
    names, renamed = {column.name for column in taken}, []
    for column in columns:
        renamed.append(column._replace(name=unused_name(column.name, names)))
        names.add(renamed[-1].name)
    return renamed


def _indexed(columns: list[Column], index: Any) -> Source:
    """These columns along a pandas index."""
    columns = _distinct(columns)
    levels = [
        _pandas_column(_name(label, UNNAMED), index.get_level_values(nth))
        for nth, label in enumerate(index.names)
    ]
    if index.names == [None] and levels[0].kind == "number" and levels[0].unit is None:
        return Source(columns, row_numbers=levels[0].values)
    levels = _distinct(map(_called_time_if_unnamed, levels), columns)
    others = [level.name for level in levels if not _is_time(level)]
    if len(levels) > 1 and len(others) == 1:
        return Source(columns, levels, group=others[0])
    return Source(columns, levels)


def _is_time(level: Column) -> bool:
    return level.kind == "date" or level.unit is not None or _core.is_time_name(level.name)


def _called_time_if_unnamed(level: Column) -> Column:
    return level._replace(name="time") if level.name == UNNAMED and _is_time(level) else level


def _of_pandas(data: Any, name: str) -> Source:
    if data.ndim == 1:
        return _indexed([_pandas_column(_name(data.name, name), data)], data.index)
    columns = [_pandas_column(_name(label, str(nth)), own) for nth, (label, own) in enumerate(data.items())]
    return _indexed(columns, data.index)


def _pandas_column(name: str, values: Any) -> Column:
    if isinstance(values.dtype, np.dtype):
        return column_of(name, values.to_numpy())
    array = values.array
    if hasattr(array, "to_timestamp"):
        return column_of(name, np.asarray(array.to_timestamp()))
    if getattr(array, "tz", None) is not None:
        local, utc = np.asarray(array.tz_localize(None)), np.asarray(array.tz_convert(None))
        return zoned_dates(name, local, utc, array.tz)
    return column_of(name, np.asarray(array, dtype=object))


def _of_polars(data: Any, name: str) -> Source:
    if hasattr(data, "collect"):
        data = data.collect()
    columns = data.get_columns() if hasattr(data, "get_columns") else [data]
    return Source([_polars_column(_name(own.name, name), own) for own in columns])


def _polars_column(name: str, values: Any) -> Column:
    zone = getattr(values.dtype, "time_zone", None)
    if zone is not None:
        return zoned_dates(name, values.dt.replace_time_zone(None).to_numpy(), values.to_numpy(), zone)
    if values.dtype.is_nested():
        return Column(name, "unusable", np.empty(0), [f"real numbers are needed, not {values.dtype}"])
    return column_of(name, values.to_numpy())


def _of_mapping(data: Mapping[Any, Any]) -> Source:
    if data and all(library_of(own) == "pandas" and is_labelled(own) for own in data.values()):
        # pandas aligns its own series. It is loaded already, since they exist.
        return _of_pandas(sys.modules["pandas"].DataFrame(dict(data)), "x")
    columns = [labels_of(own, str(key)).columns[0]._replace(name=str(key)) for key, own in data.items()]
    return Source(_distinct(columns))


def time_dimension(data: Any) -> Any:
    """The dimension of an xarray object that holds dates, or else is called time, or else comes first."""
    indexed = [dim for dim in data.dims if dim in data.indexes]
    dated = [dim for dim in indexed if data[dim].dtype.kind in "Mm" or hasattr(data.indexes[dim], "calendar")]
    named = [dim for dim in data.dims if _core.is_time_name(str(dim))]
    if not data.dims:
        raise ValueError("a 1-D or 2-D array is needed, not a single value")
    return [*dated, *named, *data.dims][0]


def along_dimension(data: Any, time: Any, columns: list[Column]) -> Source:
    """These columns, with the coordinates of an xarray object that run along `time` as their index."""
    source = _indexed(columns, data.indexes[time]) if time in data.indexes else Source(_distinct(columns))
    taken = source.names() | {str(time)}
    beside = [
        column_of(str(label), coordinate.values)
        for label, coordinate in data.coords.items()
        if coordinate.dims == (time,) and str(label) not in taken
    ]
    return replace(source, levels=source.levels + beside)


def names_across(data: Any, time: Any) -> list[str]:
    """The name of each series of a 2-D DataArray."""
    [across] = [dim for dim in data.dims if dim != time]
    return [str(label) for label in data.get_index(across)]


def _of_xarray(data: Any, name: str, stacked_by: Container[Any]) -> Source:
    time = time_dimension(data)
    is_dataset = hasattr(data, "data_vars")
    if len(data.dims) > 1 and (is_dataset or any(dim in stacked_by for dim in data.dims)):
        dataset = data if is_dataset else data.to_dataset(name=_name(data.name, name))
        order = [*(dim for dim in data.dims if dim != time), time]
        return _of_pandas(dataset.reset_coords(drop=True).to_dataframe(dim_order=order), name)
    if is_dataset:
        columns = [column_of(str(label), computed(own)) for label, own in data.data_vars.items()]
        return along_dimension(data, time, columns)
    if data.ndim == 1:
        return along_dimension(data, time, [column_of(_name(data.name, name), computed(data))])
    values = contiguous(matrix(data.transpose(time, ...)).T)
    # With no coordinate ahead of them, the first of the series could be taken for the time.
    make = column_of if time in data.indexes else series
    return along_dimension(data, time, list(map(make, names_across(data, time), values)))

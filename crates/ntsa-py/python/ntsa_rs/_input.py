"""Users' numbers as arrays of float64."""

from itertools import chain
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]


def library_of(value: object) -> str:
    """The package that a value's type comes from, found without importing any."""
    packages = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((name for name in packages if name in ("pandas", "polars", "xarray", "dask")), "")


def is_plain(values: object) -> TypeGuard[Floats]:
    """Whether this is one series that Rust can use where it lies."""
    return (
        type(values) is np.ndarray and values.ndim == 1 and values.dtype == np.float64 and values.flags.carray
    )


def is_missing(cell: Any) -> bool:
    if cell is None or cell is np.ma.masked or type(cell).__name__ == "NAType":
        return True
    return bool(cell != cell)


def computed(values: Any) -> Any:
    """The data in memory. NumPy's own conversion would drop the mask of a Dask array."""
    if library_of(values) == "xarray":
        values = values.data
    return values.compute() if library_of(values) == "dask" else values


def floats(values: Any) -> Floats:
    """`values` in float64, with NaN for whatever its container calls missing."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    values = computed(values)
    if isinstance(values, list | tuple) and _holds_masks(values):
        return np.array([floats(item) for item in values])
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError(f"real numbers are needed, not {array.dtype}")
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    if array.dtype.kind == "O":
        array = np.where(np.vectorize(is_missing, otypes=[bool])(array), np.nan, array)
    try:
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"real numbers are needed: {error}") from error


def _holds_masks(items: Any) -> bool:
    kinds = set(map(type, items))
    if kinds and kinds <= {list, tuple}:
        return _holds_masks(list(chain.from_iterable(items)))
    return any(issubclass(kind, np.ma.MaskedArray) or kind.__module__.startswith("dask") for kind in kinds)


def contiguous(array: Floats) -> Floats:
    return array if array.flags.carray else np.require(array, requirements=["C", "A"])


def matrix(values: ArrayLike) -> Floats:
    """A 2-D array, of which a 1-D input is the only column."""
    array = floats(values)
    if array.ndim not in (1, 2):
        raise ValueError(f"a 1-D or 2-D array is needed, not one of shape {array.shape}")
    return array[:, None] if array.ndim == 1 else array


def flags(mask: ArrayLike) -> NDArray[np.bool_]:
    """Which rows a mask admits: those that are neither 0 nor missing."""
    if type(mask) is np.ndarray and mask.dtype == np.bool_:
        return np.ascontiguousarray(mask)
    values = floats(mask)
    return np.ascontiguousarray((values != 0) & ~np.isnan(values))

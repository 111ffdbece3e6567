"""Users' data as the native module takes it."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Pool: TypeAlias = Literal["centred", "raw"]
Kind: TypeAlias = Literal["shuffle", "phase", "iaaft", "seasonal"]
# The series, where their groups start, and whether those are centred.
Columns: TypeAlias = tuple[list[Floats], list[int], bool]


def floats(values: Any) -> Floats:
    """`values` in float64, with NaN for whatever its container calls missing."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError(f"real numbers are needed, not {array.dtype}")
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, array).astype(np.float64)
    if array.dtype.kind == "O" and hasattr(values, "isna"):
        array = np.where(values.isna(), np.nan, array)
    try:
        return array.astype(np.float64, copy=False)
    except TypeError as error:
        raise ValueError(f"real numbers are needed: {error}") from error


def contiguous(array: Floats) -> Floats:
    return array if array.flags.carray else np.require(array, requirements=["C", "A"])


def matrix(values: ArrayLike) -> Floats:
    """A 2-D array, of which a 1-D input is the only column."""
    array = floats(values)
    if array.ndim not in (1, 2):
        raise ValueError(f"a 1-D or 2-D array is needed, not one of shape {array.shape}")
    return array[:, None] if array.ndim == 1 else array


def columns(values: ArrayLike, groups: ArrayLike | None = None, pool: Pool = "centred") -> Columns:
    if pool not in ("centred", "raw"):
        raise ValueError(f"pool must be 'centred' or 'raw', not {pool!r}")
    array = floats(values)
    each = [contiguous(array)] if array.ndim == 1 else list(contiguous(matrix(array).T))
    return each, [] if groups is None else _starts(np.asarray(groups), len(array)), pool == "centred"


def _starts(labels: NDArray[Any], samples: int) -> list[int]:
    if labels.shape != (samples,):
        raise ValueError(f"groups needs a label for each of {samples} samples, not the shape {labels.shape}")
    starts: list[int] = (np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist()
    if samples and len({labels[0], *labels[starts]}) <= len(starts):
        raise ValueError("the samples of each group must be together; sort them by group, and then by time")
    return starts


def flags(mask: ArrayLike | None) -> list[bool] | None:
    return None if mask is None else [*np.asarray(mask, dtype=bool).tolist()]


def checked(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    """Keyword arguments that the TypedDict `known` lists, with their lists and masks made plain."""
    unknown = options.keys() - known.__annotations__.keys()
    if unknown:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {**options, "mask": flags(options.get("mask"))}


def with_targets(
    x: ArrayLike, target: ArrayLike | None, options: Mapping[str, Any]
) -> tuple[Columns, Columns]:
    """The variables and the targets, which by default are the first variable."""
    grouping = options.get("groups"), options.get("pool", "centred")
    variables = columns(x, *grouping)
    return variables, (variables[0][:1], *variables[1:]) if target is None else columns(target, *grouping)

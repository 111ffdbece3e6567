"""The values of options, as the plain lists, numbers and text that Rust reads."""

import datetime
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

_PLAIN = frozenset([bool, int, float, str])


def plain(value: Any) -> Any:
    """NumPy's numbers become Python's, and ranges, arrays and generators become lists."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(item) for item in value]
    return value


def spans(value: Any) -> Any:
    """Rows as (start, stop) and times as the command's text, or a list of those."""
    if isinstance(value, str):
        return value
    if isinstance(value, range | slice):
        if value.step not in (None, 1):
            raise ValueError("a range of rows must have a step of 1")
        return _span(value.start, value.stop)
    if not isinstance(value, Iterable):
        return value if isinstance(value, Integral) else _span(value, value)
    items = list(value)
    if len(items) == 2 and all(map(_is_end, items)):
        return _span(*items)
    return [spans(item) for item in items]


def _is_end(item: Any) -> bool:
    if isinstance(item, str):
        return ".." not in item
    return not isinstance(item, Iterable | slice)


def _span(start: Any, stop: Any) -> Any:
    """Whole numbers are rows, without the last one. Anything else is a time, with both ends included."""
    if isinstance(stop, Integral) and (start is None or isinstance(start, Integral)):
        return (int(start or 0), int(stop))
    if isinstance(start, Integral) and stop is None:
        raise ValueError(f"the range of rows from {start} needs an end")
    # A pandas Period stands for all of its time.
    return f"{_time(getattr(start, 'start_time', start))}..{_time(getattr(stop, 'end_time', stop))}"


def _time(end: Any) -> str:
    if end is None:
        return ""
    if isinstance(end, datetime.datetime):
        return end.isoformat(timespec="microseconds")
    if isinstance(end, datetime.timedelta | np.timedelta64):
        return str(np.timedelta64(end) / np.timedelta64(1, "s"))
    return str(end)

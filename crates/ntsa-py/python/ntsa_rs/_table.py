"""Files, read as the command reads them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._columns import Column
from ._frames import frame_of
from ._input import Floats
from ._keywords import FileOptions, Path
from ._source import Parts, Source, only_table, unused_name

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Table:
    """Named series on an even calendar, with their groups. `read` makes one, and every function takes it.

    Its rows are stacked by group, run from oldest to newest, and hold NaN where a time is absent.
    """

    def __init__(self, native: _core.Table, group: str | None = None) -> None:
        self._native = native
        self._group = group

    @property
    def names(self) -> list[str]:
        """The names of the series."""
        return self._native.names()

    @property
    def time(self) -> str | None:
        """The name of the time column."""
        return self._native.time_name()

    @property
    def group(self) -> str | None:
        """The name of the column that holds the groups."""
        return self._group

    @property
    def notes(self) -> list[str]:
        """What was skipped, reversed or filled in."""
        return list(dict.fromkeys(self._native.notes()))

    def to_frame(self) -> Any:
        """A pandas frame of the series, whose index is the group and the time."""
        source = self._source()
        return frame_of(self._usable_series(), source.levels[::-1])

    def __len__(self) -> int:
        return len(self._native)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.column_stack([column.values for column in self._usable_series()]).astype(dtype)

    def __repr__(self) -> str:
        roles = {"time": self.time, "group": self.group, "series": ", ".join(self.names)}
        described = "; ".join(f"{role}: {name}" for role, name in roles.items() if name)
        return "\n".join([f"Table of {len(self)} rows ({described})", *(f"Note: {n}" for n in self.notes)])

    def __reduce__(self) -> tuple[Any, ...]:
        source = self._source()
        levels, columns = ([own.native() for own in each] for each in (source.levels, source.columns))
        return _restored, (levels, columns, source.time, source.group, source.notes)

    def _usable_series(self) -> list[Column]:
        columns = [Column(*column) for column in self._native.series()]
        for column in columns:
            if column.kind == "unusable":
                raise ValueError(column.texts[0])
        return columns

    def _source(self) -> Source:
        """The columns from which Rust would arrange this table again."""
        levels = [Column(*column) for column in self._native.row_labels()]
        group = None
        if self._group is not None and levels and levels[-1].kind == "text":
            group = unused_name(self._group, [self.time or "", *self.names])
            levels[-1] = levels[-1]._replace(name=group)
        columns = [Column(*column) for column in self._native.series()]
        return Source(columns, levels, time=self.time or "none", group=group, notes=self.notes)


def _restored(levels: Any, columns: Any, time: str, group: str | None, notes: list[str]) -> Table:
    levels, columns = ([Column(*column) for column in each] for each in (levels, columns))
    return Table(only_table(Source(columns, levels, time=time, group=group, notes=notes).arrange()), group)


def read(
    path: Path,
    *,
    time: str | int | None = None,
    group: str | int | None = None,
    **options: Unpack[FileOptions],
) -> Table:
    """Reads a text file, a workbook, an array or a recording as the command does.

    time
        The time column, or "none" to take the rows as they come; by default a leading column of times.
    group
        A column that names each row's site, trial or subject.
    missing
        A value that stands for a missing sample, such as -999, or a list of them.
    keep_sentinels
        Read markers such as -999 as data, even where they lie far outside the rest of their column.
    names
        In a long table, the column that names each row's series. Its labels become columns.
    resample
        The step of an even calendar to average the rows into, such as "1month", "15min" or 0.5.
    channels
        In a recording whose channels have different rates, the channels to read.
    sheet
        The sheet of a workbook, by name or position.
    separator, decimal, date_order, header
        Where they cannot be detected: the character between cells, the decimal mark, "dmy" or "mdy", and
        whether the first row holds names.
    """
    table = only_table(read_parts(path, {"time": time, "group": group}, options))
    return Table(table, group if group is None or isinstance(group, str) else "group")


def read_parts(path: Path, roles: Mapping[str, Any], options: Mapping[str, Any]) -> Parts:
    """`roles` may name the columns `time`, `group` and `by`."""
    rest = dict(options)
    missing, sheet = rest.pop("missing", None), rest.pop("sheet", None)
    channels, names, step = (rest.pop(key, None) for key in ("channels", "names", "resample"))
    return _core.read(
        os.fspath(path),
        time=_in_file(roles.get("time")),
        group=_in_file(roles.get("group")),
        by=_in_file(roles.get("by")),
        missing=[str(value) for value in listed(missing)],
        channels=[str(_in_file(own)) for own in listed(channels)],
        names=_in_file(names),
        resample=None if step is None else str(step),
        sheet=_in_file(sheet),
        **rest,
    )


def listed(given: Any) -> list[Any]:
    """One value stands for a list of it, and None for none."""
    if given is None:
        return []
    return [given] if np.isscalar(given) else list(given)


def _in_file(selector: str | int | None) -> str | None:
    """The reader counts from 1."""
    return selector if selector is None or isinstance(selector, str) else str(selector + 1)

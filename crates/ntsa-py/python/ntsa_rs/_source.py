"""A user's data as columns, and the tables that Rust arranges from them."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._columns import Column
from ._input import Floats, contiguous

# For each label of `by`, or else for one empty label: the table, or why there is none.
Parts: TypeAlias = list[tuple[str, _core.Table | str]]

# What an index with no name is called.
UNNAMED = "index"


@dataclass(frozen=True)
class Source:
    """Columns as they were given, with what their container says about the rows."""

    columns: list[Column]
    # The levels of the index. They may be the time or the groups, and are never series.
    levels: list[Column] = field(default_factory=list)
    # In place of levels, an unnamed index of numbers.
    row_numbers: Floats | None = None
    # The columns with these roles. A time of None is left for Rust to recognise.
    time: str | None = None
    group: str | None = None
    by: str | None = None
    missing: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The options `names`, `resample` and `keep_sentinels`, as far as they were given.
    reshaping: dict[str, Any] = field(default_factory=dict)

    def find(self, name: str | None) -> Column | None:
        return next((column for column in self.levels + self.columns if column.name == name), None)

    def names(self) -> set[str]:
        return {column.name for column in self.levels + self.columns}

    def has_default_index(self) -> bool:
        numbers = self.row_numbers
        return numbers is not None and np.array_equal(numbers, np.arange(len(numbers)))

    def arrange(self) -> Parts:
        parts = self._arrange_as_it_is()
        table = first_table(parts)
        if table is None or not self.levels:
            return parts
        # A level that was not taken for time would otherwise count as a series, or be remarked on as text.
        unwanted = {*table.names(), UNNAMED} - {table.time_name(), *self._labels()}
        levels = [level for level in self.levels if level.name not in unwanted]
        return parts if len(levels) == len(self.levels) else replace(self, levels=levels).arrange()

    def _labels(self) -> tuple[str | None, ...]:
        return self.group, self.by, self.reshaping.get("names")

    def _arrange_as_it_is(self) -> Parts:
        labels = self._labels()
        columns = [own.as_labels() if own.name in labels else own for own in self.levels + self.columns]
        return _core.arrange(
            [column.native() for column in columns],
            index=None if self.row_numbers is None else contiguous(self.row_numbers),
            time=self.time,
            group=self.group,
            by=self.by,
            missing=self.missing,
            notes=self.notes,
            **self.reshaping,
        )


def first_table(parts: Parts) -> _core.Table | None:
    return next((table for _, table in parts if not isinstance(table, str)), None)


def only_table(parts: Parts) -> _core.Table:
    [(_, table)] = parts
    if isinstance(table, str):
        raise ValueError(table)
    return table


def unused_name(wanted: str, taken: Container[str]) -> str:
    """`wanted`, or else as pandas renames a repeated header: `wanted.1`."""
    name, count = wanted, 0
    while name in taken:
        count += 1
        name = f"{wanted}.{count}"
    return name

"""The jobs and their options, as Rust describes them."""

import textwrap
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from . import _core


class Option(NamedTuple):
    name: str
    help: str
    kind: Literal["column", "columns", "terms", "spans", "value", "role", "file"] = "value"
    aliases: Iterable[str] = ()
    choices: Iterable[str] = ()
    default: str | None = None

    def described(self) -> str:
        # The command counts columns from 1.
        text = self.help.replace("position from 1", "position from 0")
        if self.choices:
            text += "; one of " + ", ".join(f'"{choice}"' for choice in self.choices)
        if self.default is not None:
            text += f" [default: {self.default}]"
        return f"{self.name}\n{textwrap.indent(textwrap.fill(text, 96), '    ')}"


# What the command takes besides a job's own options.
_AROUND_THE_JOB = [
    Option("time", 'The time column, or the times, or "none" to take rows as they come', "role"),
    Option(
        "group", "The column, or the labels, of each row's site or trial; also `groups`", "role", ["groups"]
    ),
    Option("by", "Repeat the job for each label of this column, or of these labels", "role"),
    Option("missing", "A value that stands for a missing sample, or a list of them", "file"),
    Option("keep_sentinels", "Read markers such as -999 as data, however far they lie from the rest", "file"),
    Option("names", "In a long table, the column that names each row's series", "file"),
    Option("resample", 'Average uneven times into even steps, such as "1month" or 0.5', "file"),
    Option("channels", "For a path: the channels of a recording [default: the columns asked for]", "file"),
    Option("sheet", "For a path: the sheet of a workbook", "file"),
    Option("separator", "For a path: the character between cells", "file"),
    Option("decimal", "For a path: the decimal mark", "file"),
    Option("date_order", 'For a path: "dmy" or "mdy"', "file"),
    Option("header", "For a path: whether the first row holds names", "file"),
    Option("seed", "Seeds every random choice", default="0"),
    Option("threads", "The threads to use [default: one for each core]"),
]


class Job:
    """A job's name, its help and its options."""

    def __init__(self, name: str, about: str, options: Iterable[Option]) -> None:
        self.name = name
        self.about = about
        self.options = {option.name: option for option in options}
        self._spellings = {alias: own.name for own in self.options.values() for alias in own.aliases}
        self._spellings |= {name: name for name in self.options}
        # The options that refer to columns, or say how to arrange them.
        self.about_columns = {own.name for own in self.options.values() if own.kind not in ("value", "spans")}

    def keywords(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The options that are not None, under their proper names."""
        keywords = {}
        for spelling, value in given.items():
            name = self._spellings.get(spelling)
            if name is None:
                known = ", ".join(self.options)
                raise TypeError(f"unexpected keyword argument {spelling!r}; {self.name} takes {known}")
            if value is None:
                continue
            if name in keywords:
                raise TypeError(f"{name} is given twice, once as {spelling}")
            keywords[name] = value
        return keywords

    def help(self) -> str:
        return "\n".join(option.described() for option in self.options.values())


_jobs, _common = _core.describe_jobs()
_SHARED = [*(Option(**option) for option in _common), *_AROUND_THE_JOB]

CATALOGUE = {
    name: Job(name, about, [*(Option(**option) for option in options), *_SHARED])
    for name, about, options in _jobs
}
JOBS = tuple(CATALOGUE)


def job_named(name: str) -> Job:
    if name not in CATALOGUE:
        raise ValueError(f"there is no job {name!r}; the jobs are {', '.join(JOBS)}")
    return CATALOGUE[name]


@cache
def reading_for(function: str) -> Job:
    """The options of a function of one series that is no job: those that find the series in its table."""
    unused = ("by", "seed", "threads", "dt", "time_unit", "keep_artefacts")
    options = [Option("column", "The series", "column"), *(own for own in _SHARED if own.name not in unused)]
    return Job(function, "", options)

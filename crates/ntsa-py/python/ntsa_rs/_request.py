"""Turns the data and keywords of a call into the tables and options of a job."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple

from . import _core
from ._align import Combined
from ._catalogue import Job
from ._containers import is_labelled, labels_of, source_of
from ._input import is_plain
from ._source import Parts, Source, first_table, only_table, unused_name
from ._table import Table, listed, read, read_parts
from ._values import plain, spans

# In Python these jobs make their states of every column that is given, where the command asks for a choice.
_EMBED_EVERY_COLUMN = ("forecast", "theta", "horizon", "scan", "ccm")
# These answer for each column, so an empty one keeps its place.
_KEEP_EMPTY_COLUMNS = ("xmap",)


class Request(NamedTuple):
    """What the native half takes, and the time zone in which to show its answer."""

    input: "_core._Input"
    keywords: dict[str, Any]
    threads: int | None = None
    zone: Any = None


@dataclass
class _Loaded:
    """One input, arranged, with its columns named in `keywords`."""

    parts: Parts
    keywords: dict[str, Any]
    by: str | None = None
    zone: Any = None


def prepare(job: Job, data: Any, options: Mapping[str, Any], name: str | None = None) -> Request:
    """`name` renames a lone series."""
    keywords = job.keywords(options)
    threads = keywords.pop("threads", None)
    for key, value in keywords.items():
        if key not in job.about_columns:
            keywords[key] = spans(value) if job.options[key].kind == "spans" else plain(value)
    if is_plain(data) and job.about_columns.isdisjoint(keywords):
        return Request(_core.Table.of_series(name or "x", data), keywords, threads)
    if data is None:
        return Request(None, keywords, threads)
    if several := _several(data):
        return _prepare_several(job, several, keywords)._replace(threads=threads)

    loaded = _load(job, data, keywords, name)
    if loaded.by is None:
        return Request(only_table(loaded.parts), loaded.keywords, threads, loaded.zone)
    parts = [([(loaded.by, label)], table) for label, table in loaded.parts]
    return Request(parts, loaded.keywords, threads, loaded.zone)


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _is_whole_table(data: Any) -> bool:
    """As opposed to one column of a table."""
    return is_path(data) or (is_labelled(data) and len(getattr(data, "shape", ())) != 1)


def _several(data: Any) -> list[tuple[tuple[str, str], Any]]:
    """The label and the data of each of several tables or files. Empty for anything else."""
    if isinstance(data, dict):
        items = list(data.items())
    elif isinstance(data, list | tuple) and data and _is_whole_table(data[0]):
        items = [(os.fspath(own) if is_path(own) else nth, own) for nth, own in enumerate(data)]
    else:
        return []
    if not all(_is_whole_table(own) for _, own in items):
        return []
    column = "file" if all(is_path(own) for _, own in items) else "table"
    return [((column, str(label)), own) for label, own in items]


def _prepare_several(job: Job, several: list[Any], keywords: dict[str, Any]) -> Request:
    parts: list[tuple[list[tuple[str, str]], _core.Table | str]] = []
    loaded: list[_Loaded] = []
    for label, data in several:
        try:
            loaded.append(_load(job, data, keywords))
        except (ValueError, OSError) as error:
            parts.append(([label], str(error)))
            continue
        by = loaded[-1].by
        parts += [([label, (by, own)] if by else [label], table) for own, table in loaded[-1].parts]
    if not loaded:
        raise ValueError(f"real numbers are needed, or tables that can be read: {parts[0][1]}")
    return Request(parts, loaded[0].keywords, zone=loaded[0].zone)


def _load(job: Job, data: Any, given: dict[str, Any], name: str | None = None) -> _Loaded:
    def of_kind(*kinds: str) -> dict[str, Any]:
        return {key: value for key, value in given.items() if job.options[key].kind in kinds}

    roles, reading, keywords = of_kind("role"), of_kind("file"), of_kind("value", "spans")
    chosen = of_kind("column", "columns", "terms")
    are_all_names = all(map(_is_selector, roles.values())) and all(
        key in ("column", "terms") or all(map(_is_selector, _as_list(value))) for key, value in chosen.items()
    )
    is_as_it_is = are_all_names and name is None and not _may_be_numbers(chosen)

    if is_path(data) and is_as_it_is:
        by = roles.get("by")
        return _of_tables(job, read_parts(data, roles, reading), keywords, chosen, by and str(by))
    if is_path(data):
        named = {role: roles.pop(role) for role in ("time", "group") if _is_selector(roles.get(role))}
        data, reading = read(data, **named, **reading), {}
    if isinstance(data, Table) and is_as_it_is and not roles and not reading:
        return _of_tables(job, [("", data._native)], keywords, chosen, None)

    source = source_of(data, stacked_by=[role for role in roles.values() if isinstance(role, str)])
    return _of_source(job, _as_asked(job, source, reading, name), roles, keywords, chosen)


def _as_list(value: Any) -> list[Any] | tuple[Any, ...]:
    return value if isinstance(value, list | tuple) else [value]


def _is_selector(value: Any) -> bool:
    return isinstance(value, str | Integral) and not isinstance(value, bool)


def _may_be_numbers(chosen: dict[str, Any]) -> bool:
    """A list of whole numbers may be a target's samples, or the positions of columns."""
    lists = [value for key, value in chosen.items() if key not in ("column", "terms")]
    return any(isinstance(value, list | tuple) and value and not isinstance(value[0], str) for value in lists)


def _as_asked(job: Job, source: Source, reading: dict[str, Any], name: str | None) -> Source:
    for option in reading.keys() - {"missing"}:
        raise ValueError(f"{option} is for reading a file, but the data are no path")
    columns = source.columns
    if name is not None:
        if len(columns) != 1:
            raise ValueError(f"name is for one series, not {len(columns)} columns, which have their own")
        columns = [columns[0]._replace(name=unused_name(name, {level.name for level in source.levels}))]
    if job.name in _KEEP_EMPTY_COLUMNS:
        columns = [own._replace(kind="series") if own.is_empty() else own for own in columns]
    return replace(source, columns=columns, missing=[float(own) for own in listed(reading.get("missing"))])


def _of_tables(
    job: Job, parts: Parts, keywords: dict[str, Any], chosen: dict[str, Any], by: str | None
) -> _Loaded:
    table = first_table(parts)
    names = table.names() if table else []
    keywords |= {key: _named(job, key, value, names) for key, value in chosen.items()}
    if table is not None:
        _choose_variables(job, keywords, table, names, chosen, set())
    return _Loaded(parts, keywords, by)


def _of_source(
    job: Job, source: Source, roles: dict[str, Any], keywords: dict[str, Any], chosen: dict[str, Any]
) -> _Loaded:
    names = [column.name for column in source.columns]
    combined = Combined(source)
    role_names = {
        role: _column_name(role, value, names)
        if _is_selector(value)
        else combined.add_labels(labels_of(value, role), role)
        for role, value in roles.items()
    }
    by = role_names.get("by")
    group = role_names.get("group", None if source.group == by else source.group)
    combined.set_roles(role_names.get("time", source.time), group, by)

    given_as_data = set()
    for key, value in chosen.items():
        if key in ("column", "terms") or _selects_columns(value, names):
            keywords[key] = _named(job, key, value, names)
            continue
        other = source_of(read(value) if is_path(value) else value, "y" if key == "target" else key)
        is_list = job.options[key].kind == "columns"
        added = combined.add_series(other, is_mask=key == "mask", may_share=is_list or key == "mask")
        if not is_list and len(added) != 1:
            raise ValueError(f"{key} needs one series, not {len(added)}")
        keywords[key] = added if is_list else added[0]
        given_as_data.add(key)

    parts = combined.arrange()
    table = first_table(parts)
    if table is None:
        return _Loaded(parts, keywords, by)
    if "column" not in keywords and (given_as_data or job.name in _EMBED_EVERY_COLUMN):
        # A flawed column is listed too, so that it is refused and not left out.
        series = set(table.names())
        own = [column.name for column in source.columns if column.name in series or column.kind == "unusable"]
        own = [name for name in own if name not in (group, by)]
        _choose_variables(job, keywords, table, own, chosen, given_as_data)
    time = combined.source.find(table.time_name())
    if time is not None and time.unit is not None and "dt" not in keywords:
        keywords.setdefault("time_unit", time.unit)
    return _Loaded(parts, keywords, by, time and time.zone)


def _selects_columns(value: Any, names: list[str]) -> bool:
    """Whether a target or mask names columns, where it could also be data."""
    if not isinstance(value, list | tuple):
        return _is_selector(value)
    if all(isinstance(item, str) for item in value):
        return True
    are_positions = len(value) <= len(names) and all(map(_is_selector, value))
    return are_positions and len(set(value)) == len(value)


def _column_name(option: str, selector: Any, names: list[str]) -> str:
    if isinstance(selector, str):
        return selector
    if not _is_selector(selector) or not 0 <= selector < len(names):
        count = len(names)
        raise ValueError(f"{option} cannot be {selector!r}: give a name, or a position from 0 below {count}")
    return names[int(selector)]


def _named(job: Job, option: str, value: Any, names: list[str]) -> Any:
    """The option's value, with names in the place of positions."""
    value, kind = plain(value), job.options[option].kind
    if kind == "terms":
        if not isinstance(value, list) or not all(isinstance(own, list) and len(own) == 2 for own in value):
            return value
        return [(_column_name(option, column, names), lag) for column, lag in value]
    if kind == "columns":
        return [_column_name(option, selector, names) for selector in _as_list(value)]
    return _column_name(option, value, names)


def _choose_variables(
    job: Job,
    keywords: dict[str, Any],
    table: _core.Table,
    series: list[str],
    chosen: dict[str, Any],
    given_as_data: set[str],
) -> None:
    """Sets `column` to the series of the first input, where the job could not tell them by itself."""
    has_other_series = bool(given_as_data - {"mask"})
    if "column" in keywords or not (has_other_series or job.name in _EMBED_EVERY_COLUMN):
        return
    if _terms_name_their_columns(chosen.get("terms")):
        return
    if job.name == "ccm" and "target" not in keywords:
        return

    def without(names: list[str], option: str) -> list[str]:
        unwanted = {name for given in listed(keywords.get(option)) for name in table.names_in(given)}
        return [name for name in names if name not in unwanted]

    variables = without(series, "mask")
    if "target" not in given_as_data:
        variables = without(variables, "target") or variables
    if len(variables) > 1 or (variables and len(table.names()) > 1):
        is_list = job.options["column"].kind == "columns"
        keywords["column"] = variables if is_list or len(variables) > 1 else variables[0]


def _terms_name_their_columns(terms: Any) -> bool:
    terms = plain(terms)
    if isinstance(terms, list):
        return all(isinstance(term, list) and term and isinstance(term[0], str) for term in terms)
    return terms is not None

"""Options that choose columns, by name or by position from 0, as the names that Rust takes."""

from numbers import Integral
from typing import Any

from . import _core
from ._catalogue import Job
from ._table import listed
from ._values import plain

# In Python these jobs make their states of every column that is given, where the command asks for a choice.
_EMBED_EVERY_COLUMN = ("forecast", "theta", "horizon", "scan", "ccm")
# Unlike a target or a mask, these can never be data of their own.
_ALWAYS_SELECTORS = ("column", "terms")
# With any of these, `forecast` does not choose its own method.
_METHOD_AND_STATE = {"method", "theta", "ridge", "neighbours", "dim", "lag", "terms", "theiler"}


def _as_list(value: Any) -> list[Any] | tuple[Any, ...]:
    return value if isinstance(value, list | tuple) else [value]


def is_selector(value: Any) -> bool:
    return isinstance(value, str | Integral) and not isinstance(value, bool)


def is_never_data(option: str, value: Any) -> bool:
    """Unlike a list of whole numbers, which may be positions or a target's samples."""
    if option in _ALWAYS_SELECTORS or is_selector(value):
        return True
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)


def selects_columns(option: str, value: Any, names: list[str]) -> bool:
    """Whether the value chooses among the columns `names`, where it could also be data."""
    if is_never_data(option, value):
        return True
    is_short_list = isinstance(value, list | tuple) and len(value) <= len(names)
    return is_short_list and all(map(is_selector, value)) and len(set(value)) == len(value)


def column_name(option: str, selector: Any, names: list[str]) -> str:
    if isinstance(selector, str):
        return selector
    if not is_selector(selector) or not 0 <= selector < len(names):
        count = len(names)
        raise ValueError(f"{option} cannot be {selector!r}: give a name, or a position from 0 below {count}")
    return names[int(selector)]


def named(job: Job, option: str, value: Any, names: list[str]) -> Any:
    """The option's value, with names in the place of positions."""
    value, kind = plain(value), job.options[option].kind
    if kind == "terms":
        if not isinstance(value, list) or not all(isinstance(own, list) and len(own) == 2 for own in value):
            return value
        return [(column_name(option, column, names), lag) for column, lag in value]
    if kind == "columns":
        return [column_name(option, selector, names) for selector in _as_list(value)]
    return column_name(option, value, names)


def variables(
    job: Job, keywords: dict[str, Any], table: _core.Table, own: list[str], given_as_data: set[str]
) -> list[str] | str | None:
    """The `column` of a call that gave none, or None where the job can tell it by itself.

    `own` are the series of the first input, and `given_as_data` the options that brought others.
    """
    has_other_series = bool(given_as_data - {"mask"})
    if not has_other_series and job.name not in _EMBED_EVERY_COLUMN:
        return None
    if job.name == "ccm" and "target" not in keywords:
        return None
    # With a named target and no method or state, the job itself lets every column help, the target included.
    is_left_open = keywords.get("method") == "auto" or _METHOD_AND_STATE.isdisjoint(keywords)
    if job.name == "forecast" and "target" in keywords and not has_other_series and is_left_open:
        return None

    def without(names: list[str], option: str) -> list[str]:
        unwanted = {name for given in listed(keywords.get(option)) for name in table.names_in(given)}
        return [name for name in names if name not in unwanted]

    names = without(own, "mask")
    if "target" not in given_as_data:
        names = without(names, "target") or names
    names = without(names, "given") or names
    if len(names) > 1:
        return names
    # Left unnamed, a lone series may have another name in each of several tables.
    return names[0] if names and len(table.names()) > 1 else None


def leaves_variables_open(chosen: dict[str, Any]) -> bool:
    """Terms that name their columns settle them. Terms that count them count among all the variables."""
    terms = plain(chosen.get("terms"))
    if "column" in chosen or isinstance(terms, str):
        return False
    are_pairs = isinstance(terms, list) and all(isinstance(term, list) and term for term in terms)
    return not are_pairs or not all(isinstance(term[0], str) for term in terms)

"""The words, rows and figures of an answer: made when they are first asked for, and pickled as plain data."""

from functools import cached_property
from typing import Any

from . import _core
from ._columns import Native

# Raise it whenever the form of the pickled data changes, and go on reading the earlier forms.
_VERSION = 1
_CONTENTS = ("zone", "words", "notes", "seed", "summary", "figures", "rows", "row_labels", "main_numbers")


class View:
    """One that was unpickled, or made by `holding`, has every property already, and no native answer."""

    def __init__(self, answer: _core.Answer, zone: Any = None) -> None:
        self.answer = answer
        self.zone = zone

    @classmethod
    def holding(cls, **contents: Any) -> "View":
        view = cls.__new__(cls)
        vars(view).update(contents)
        return view

    @cached_property
    def words(self) -> str:
        return self.answer.words()

    @cached_property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(self.answer.notes()))

    @cached_property
    def seed(self) -> int:
        return self.answer.seed()

    @cached_property
    def summary(self) -> dict[str, Any]:
        return self.answer.summary()

    @cached_property
    def figures(self) -> list[dict[str, Any]]:
        return self.answer.figures()

    @cached_property
    def rows(self) -> list[Native]:
        return self.answer.rows()

    @cached_property
    def row_labels(self) -> list[Native]:
        return self.answer.row_labels()

    @cached_property
    def main_numbers(self) -> list[Native]:
        return self.answer.main_numbers()

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _VERSION} | {name: getattr(self, name) for name in _CONTENTS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _VERSION:
            raise ValueError("this result was pickled by a later version of ntsa-rs; upgrade to read it")
        vars(self).update({name: state[name] for name in _CONTENTS})

"""The results that are also a tuple, a list or an array."""

from typing import Any, TypeVar

import numpy as np

from ._input import Floats
from ._shown import Shown
from ._view import View
from .results import CrossMap, SkillAt

# The colours of the two directions in the figures of `ccm`.
_FORWARD, _BACK = "opposite", "main"

A = TypeVar("A", bound="_ShownArray")


class Ccm(Shown, tuple[CrossMap, ...]):
    """Whether the target drives the embedded series, and then the other way; and what they say together."""

    conclusion: str
    directions: list[CrossMap]
    _own: View

    @classmethod
    def _of(cls, view: View) -> "Ccm":
        fields = view.answer.fields()
        directions = [CrossMap(own) for own in fields["directions"]]
        first_row = 0
        for direction, other_colour in zip(directions, (_BACK, _FORWARD), strict=False):
            direction._belong_to(view)
            direction._rows = (first_row, first_row + len(direction.sizes))
            direction._other_colour = other_colour
            first_row += len(direction.sizes)
        result = cls(directions)
        vars(result).update(fields, directions=directions, _own=view)
        return result

    def _view(self) -> View:
        return self._own


class SkillCurve(Shown, list[SkillAt]):
    """The skill at each theta or horizon. `best` is the theta with the lowest RMSE."""

    points: list[SkillAt]
    best: float | None = None
    _own: View

    @classmethod
    def _of(cls, view: View) -> "SkillCurve":
        fields = view.answer.fields()
        points = [SkillAt(own) for own in fields["points"]]
        for point in points:
            point._belong_to(view)
        result = cls(points)
        vars(result).update(fields, points=points, _own=view)
        return result

    def _view(self) -> View:
        return self._own


class _ShownArray(np.ndarray[Any, np.dtype[np.float64]], Shown):
    """A job's array. Its fields are no attributes, since other packages look for names such as `dims`."""

    _own: View | None = None
    _job_fields: dict[str, Any] | None = None

    @classmethod
    def _holding(cls: type[A], values: Floats, fields: dict[str, Any] | None, view: View | None) -> A:
        array = values.view(cls)
        array._job_fields, array._own = fields, view
        return array

    def _view(self) -> View:
        if self._own is None:
            raise ValueError(
                "only the array that the job gave can be shown, and this is a part or a copy of it, or was "
                "pickled by a version that kept only its numbers"
            )
        return self._own

    def to_dict(self) -> dict[str, Any]:
        """The fields, by name."""
        self._view()
        return dict(self._job_fields or {})

    @property
    def notes(self) -> list[str]:
        """What was skipped, filled in or chosen on the way."""
        return [] if self._own is None else super().notes

    def _repr_html_(self) -> str | None:
        return None if self._own is None else super()._repr_html_()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        if array is self:
            return self
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), np.asarray(self), vars(self))


def _restored(kind: type[A], values: Floats, attributes: dict[str, Any]) -> A:
    array = values.view(kind)
    vars(array).update(attributes)
    return array


class Surrogates(_ShownArray):
    """Random series, one to a column. Slices and arithmetic give plain arrays."""

    @classmethod
    def _of(cls, view: View) -> "Surrogates":
        values = view.answer.bulk()["surrogates"]
        return cls._holding(values, view.answer.fields() | {"surrogates": values}, view)

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]


class Scores(_ShownArray):
    """The array that `scan` gives, which remembers for `select` whether higher is better.

    Slices and copies remember it too. Arithmetic gives a plain array, since it may turn the order round.
    """

    higher_is_better: bool = True

    @classmethod
    def _of(cls, view: View) -> "Scores":
        fields = view.answer.fields()
        scores = cls._holding(fields["scores"], fields, view)
        scores.higher_is_better = fields["higher_is_better"]
        return scores

    @property
    def E(self) -> list[int]:
        """The dimension of each row."""
        return [int(dim) for dim in self.to_dict()["dims"]]

    @property
    def tau(self) -> list[int]:
        """The lag of each column."""
        return [int(lag) for lag in self.to_dict()["lags"]]

    @property
    def best(self) -> dict[str, Any] | None:
        """The `dim`, `lag` and `score` of the best cell, if any could be scored."""
        best: dict[str, Any] | None = self.to_dict()["best"]
        return best

    def __array_finalize__(self, source: Any, /) -> None:
        self.higher_is_better = getattr(source, "higher_is_better", True)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        if array is self:
            # Arithmetic in place: as for a plain array, higher is then better.
            self.higher_is_better = True
        return super().__array_wrap__(array, context, return_scalar)

"""Folds, and cross-validation over dimensions and lags."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._input import Floats, Indices, Pool, flags, floats, with_targets
from ._matrices import mae, mean_rho, rmse, simplex_projection

_OWN_METRICS: list[tuple[Any, str]] = [(None, "rho"), (mean_rho, "rho"), (rmse, "rmse"), (mae, "mae")]


class Fold(NamedTuple):
    """The rows to learn from, and the rows to forecast."""

    train: Indices
    validation: Indices


def _folds(kind: str, options: dict[str, Any]) -> list[Fold]:
    return [Fold(*rows) for rows in _core.folds({**options, "folds": kind})]


def sliding_folds(
    n: int, *, train_size: int, validation_size: int, stride: int | None = None, gap: int = 0
) -> list[Fold]:
    """Folds over `n` rows whose training rows move along, `gap` before the validation rows."""
    return _folds("sliding", locals())


def expanding_folds(
    n: int, *, initial_train_size: int, validation_size: int, stride: int | None = None, gap: int = 0
) -> list[Fold]:
    """Folds over `n` rows that train on everything up to `gap` before the validation rows."""
    return _folds("expanding", {**locals(), "train_size": initial_train_size})


def temporal_fold(n: int, train_ratio: float, *, gap: int = 0) -> Fold:
    """The first `train_ratio` of `n` rows to train on, and the rest after `gap` to validate on."""
    folds = _folds("holdout", locals())
    if not folds:
        raise ValueError(
            f"a train_ratio of {train_ratio} and a gap of {gap} leave one side of {n} rows empty"
        )
    return folds[0]


class Scores(np.ndarray[Any, np.dtype[np.float64]]):
    """The array that `scan` gives, which remembers for `select` whether higher is better.

    Slices and copies remember it too. Arithmetic gives a plain array, since it may turn the order round.
    """

    higher_is_better: bool = True

    def __array_finalize__(self, source: Any, /) -> None:
        self.higher_is_better = getattr(source, "higher_is_better", True)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        if array is self:
            # Arithmetic in place: as for a plain array, higher is then better.
            self.higher_is_better = True
            return self
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain

    def __reduce__(self) -> tuple[Any, ...]:
        return _scores, (np.asarray(self), self.higher_is_better)


def _scores(values: Floats, higher_is_better: bool) -> Scores:
    scores = values.view(Scores)
    scores.higher_is_better = higher_is_better
    return scores


def scan(
    x: ArrayLike,
    Y: ArrayLike | None = None,
    *,
    E: Iterable[int],
    tau: Iterable[int],
    n_ahead: int = 1,
    split: Callable[[int], Any] | Literal["sliding", "expanding", "holdout", "loo"] | None = None,
    predict: Callable[..., ArrayLike] | None = None,
    metric: Callable[[Floats, Floats], ArrayLike] | None = None,
    higher_is_better: bool | None = None,
    theta: float | None = None,
    theiler: int | None = None,
    mask: ArrayLike | None = None,
    difference: bool = False,
    detrend: bool = False,
    deseason: float | None = None,
    standardise: bool = False,
    groups: ArrayLike | None = None,
    pool: Pool = "centred",
) -> Scores:
    """Cross-validated skill at each dimension in `E` and lag in `tau`, with shape (dimensions, lags, folds).

    Folds that a cell does not have are NaN. `x` may have several columns, and `Y` several targets.

    `split(n)` gives a list of folds; by default they slide, with a gap of `n_ahead - 1`.
    `predict(X, Y, Q, mask=None)` and `metric(predictions, observations)` get arrays with a leading batch
    axis; by default they are `simplex_projection`, or S-map if `theta` is given, and `mean_rho`. Unless
    `higher_is_better` says so, your own metric is tried on a perfect and a poor forecast to see which way
    it runs. The other keywords are as for `forecast`.
    """
    options = {**locals(), "E": list(E), "tau": list(tau), "mask": flags(mask)}
    variables, targets = with_targets(x, Y, options)
    score = next((name for own, name in _OWN_METRICS if own is metric), None)
    if metric is not None and score is None:
        options["own_metric"] = lambda made, seen: floats(metric(made, seen)).item()
    if predict is not None and predict is not simplex_projection:
        options["own_predict"] = lambda X, Y, Q: floats(predict(X, Y, Q, mask=None)).reshape(
            1, Q.shape[1], Y.shape[2]
        )
    if callable(split):
        options["own_split"] = lambda rows: _listed(split(rows))
    if higher_is_better is None:
        higher_is_better = score == "rho" if score else _rises(options["own_metric"], len(targets[0]))
    options.update(score=score, folds=None if callable(split) else split, higher_is_better=higher_is_better)
    return _scores(_core.scan(variables, targets, options), higher_is_better)


def _listed(folds: Any) -> list[list[NDArray[np.uintp]]]:
    def rows(given: ArrayLike) -> NDArray[np.uintp]:
        array = np.asarray(given)
        if array.size and (array.dtype.kind not in "iu" or array.min() < 0):
            raise ValueError("a fold's rows must be whole numbers from 0")
        return array.astype(np.uintp)

    # `temporal_fold` gives a single one.
    each = [folds] if hasattr(folds, "train") else folds
    return [[*map(rows, (fold.train, fold.validation) if hasattr(fold, "train") else fold)] for fold in each]


def _rises(metric: Callable[[Floats, Floats], float], targets: int) -> bool:
    seen = np.arange(1.0, 1.0 + 32 * targets).reshape(1, 32, targets)
    return not metric(seen.copy(), seen.copy()) < metric(seen[:, ::-1].copy(), seen.copy())


def select(
    scores: ArrayLike, *, E: Iterable[int], tau: Iterable[int], higher_is_better: bool | None = None
) -> tuple[int, int, float]:
    """The dimension, lag and mean score of the best cell, once a standard error is held against each.

    Scores from `scan` know whether higher is better. For any other array it is, unless you say otherwise.
    """
    if higher_is_better is None:
        higher_is_better = getattr(scores, "higher_is_better", True)
    values = floats(scores)
    if values.ndim != 3:
        raise ValueError(f"scores must have the shape (dimensions, lags, folds), not {values.shape}")
    return _core.select(values, {"E": list(E), "tau": list(tau), "higher_is_better": higher_is_better})

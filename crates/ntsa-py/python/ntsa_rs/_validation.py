"""Folds, and cross-validation over dimensions and lags."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._catalogue import job_named
from ._collections import Scores
from ._input import Floats, Indices, floats
from ._matrices import mae, mean_rho, rmse, simplex_projection
from ._request import prepare
from ._run import result_of

_BUILT_IN_METRICS = [(mean_rho, "rho"), (rmse, "rmse"), (mae, "mae")]


class Fold(NamedTuple):
    """The rows to learn from, and the rows to forecast."""

    train: Indices
    validation: Indices


def sliding_folds(
    n: int, *, train_size: int, validation_size: int, stride: int | None = None, gap: int = 0
) -> list[Fold]:
    """Folds over `n` rows whose training rows move along, `gap` before the validation rows."""
    folds = _core.moving_folds(
        n, expands=False, train_size=train_size, validation_size=validation_size, stride=stride, gap=gap
    )
    return [Fold(*rows) for rows in folds]


def expanding_folds(
    n: int, *, initial_train_size: int, validation_size: int, stride: int | None = None, gap: int = 0
) -> list[Fold]:
    """Folds over `n` rows that train on everything up to `gap` before the validation rows."""
    folds = _core.moving_folds(
        n,
        expands=True,
        train_size=initial_train_size,
        validation_size=validation_size,
        stride=stride,
        gap=gap,
    )
    return [Fold(*rows) for rows in folds]


def temporal_fold(n: int, train_ratio: float, *, gap: int = 0) -> Fold:
    """The first `train_ratio` of `n` rows to train on, and the rest after `gap` to validate on."""
    folds = _core.holdout_folds(n, train_ratio, gap)
    if not folds:
        raise ValueError(
            f"a train_ratio of {train_ratio} and a gap of {gap} leave one side of {n} rows empty"
        )
    return Fold(*folds[0])


def _scores(values: Floats, higher_is_better: bool) -> Scores:
    """The pickles of version 0.1 name this function."""
    scores = values.view(Scores)
    scores.higher_is_better = higher_is_better
    return scores


def scan_with(
    x: Any, options: dict[str, Any], split: Any, predict: Any, metric: Any, higher_is_better: bool | None
) -> Any:
    """The job `scan`, whose folds, predictor and metric may each be a name or the caller's own function."""
    metric = next((name for function, name in _BUILT_IN_METRICS if function is metric), metric)
    names = {"split": split, "metric": metric}
    request = prepare(job_named("scan"), x, options | {k: v for k, v in names.items() if not callable(v)})

    def own_split(rows: int) -> list[list[NDArray[np.uintp]]]:
        return _listed(split(rows))

    def own_predict(X: Floats, Y: Floats, Q: Floats) -> Floats:
        return floats(predict(X, Y, Q, mask=None)).reshape(1, Q.shape[1], Y.shape[2])

    def own_metric(made: Floats, seen: Floats) -> float:
        return floats(metric(made, seen)).item()

    if callable(metric) and higher_is_better is None:
        higher_is_better = _rises(own_metric, targets=len(request.keywords.get("target", ["the first"])))
    native = _core.run_scan(
        request.input,
        request.keywords,
        request.threads,
        split=own_split if callable(split) else None,
        predict=None if predict is None or predict is simplex_projection else own_predict,
        metric=own_metric if callable(metric) else None,
        higher_is_better=bool(higher_is_better),
    )
    result = result_of("scan", native, request)
    if isinstance(result, Scores) and higher_is_better is not None:
        result.higher_is_better = higher_is_better
    return result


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
    scores: ArrayLike,
    *,
    E: Iterable[int] | None = None,
    tau: Iterable[int] | None = None,
    higher_is_better: bool | None = None,
) -> tuple[int, int, float]:
    """The dimension, lag and mean score of the best cell, once a standard error is held against each.

    Scores from `scan` know their `E` and `tau`, and whether higher is better. For any other array it is,
    unless you say otherwise.
    """
    if higher_is_better is None:
        higher_is_better = getattr(scores, "higher_is_better", True)
    values = floats(scores)
    if values.ndim != 3:
        raise ValueError(f"scores must have the shape (dimensions, lags, folds), not {values.shape}")
    if isinstance(scores, Scores):
        E, tau = scores.E if E is None else E, scores.tau if tau is None else tau
    if E is None or tau is None:
        raise ValueError("E and tau are needed for scores that `scan` did not give")
    return _core.select(values, list(E), list(tau), bool(higher_is_better))

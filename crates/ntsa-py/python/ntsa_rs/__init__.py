"""Nonlinear time-series analysis: the right answer with no tuning. Start with `analyze`.

Series may be lists, pandas objects or arrays of any real type, where NaN is a missing sample. Several series
are the columns of a 2-D input. Positions count from 0, what was not found is None, and bad input raises
ValueError.

Most functions take `groups`, a label for each sample, for stacked sites or trials: nothing then crosses from
one group to the next. Each is centred on its own mean, unless `pool="raw"`.
"""

from ._analysis import analyze
from ._causality import ccm, cross_map, find_period, nonlinearity_test, surrogates, xmap
from ._core import VERSION as __version__
from ._embedding import (
    autocorrelation,
    average_mutual_information,
    cao_embedding_dimension,
    correlation_dimension,
    delay_embed,
    false_nearest_neighbours,
    lagged_embed,
    lyapunov_exponent,
    optimal_lag,
    point_cloud_dimension,
    takens_bound,
    theiler_window,
)
from ._forecasting import OnlineForecaster, forecast, multiview, skill_by_horizon, skill_by_theta
from ._matrices import count_pairs, mae, mean_rho, nearest_neighbours, rmse, simplex_projection, smap
from ._systems import NOISES, SYSTEMS, generate
from ._validation import Fold, Scores, expanding_folds, scan, select, sliding_folds, temporal_fold
from .results import Analysis

__all__ = [
    "NOISES",
    "SYSTEMS",
    "Analysis",
    "Fold",
    "OnlineForecaster",
    "Scores",
    "__version__",
    "analyze",
    "autocorrelation",
    "average_mutual_information",
    "cao_embedding_dimension",
    "ccm",
    "correlation_dimension",
    "count_pairs",
    "cross_map",
    "delay_embed",
    "expanding_folds",
    "false_nearest_neighbours",
    "find_period",
    "forecast",
    "generate",
    "lagged_embed",
    "lyapunov_exponent",
    "mae",
    "mean_rho",
    "multiview",
    "nearest_neighbours",
    "nonlinearity_test",
    "optimal_lag",
    "point_cloud_dimension",
    "rmse",
    "scan",
    "select",
    "simplex_projection",
    "skill_by_horizon",
    "skill_by_theta",
    "sliding_folds",
    "smap",
    "surrogates",
    "takens_bound",
    "temporal_fold",
    "theiler_window",
    "xmap",
]


def __getattr__(name: str) -> object:
    # Dask is optional, so its module is imported on first use.
    if name == "dask":
        import importlib

        return importlib.import_module(".dask", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

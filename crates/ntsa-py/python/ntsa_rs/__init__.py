"""Nonlinear time-series analysis: the right answer with no tuning. Start with `analyze`.

Each of `JOBS` is a function with the command's name, and its options as keywords. Data may be lists, arrays,
pandas, polars or xarray objects, dicts of columns, paths, or tables from `read`; their names and times are
kept, and NaN is a missing sample. Positions count from 0, what was not found is None, and bad input raises
ValueError.

Every result can be printed and pickled, and has `to_frame`, `plot` and `report`.
"""

import typing as _typing

from . import _core
from . import results as results
from ._antropy import app_entropy as app_entropy
from ._antropy import detrended_fluctuation as detrended_fluctuation
from ._antropy import higuchi_fd as higuchi_fd
from ._antropy import perm_entropy as perm_entropy
from ._antropy import sample_entropy as sample_entropy
from ._catalogue import JOBS as JOBS
from ._causality import cross_map as cross_map
from ._causality import find_period as find_period
from ._causality import nonlinearity_test as nonlinearity_test
from ._collections import Ccm as Ccm
from ._collections import Scores as Scores
from ._collections import SkillCurve as SkillCurve
from ._collections import Surrogates as Surrogates
from ._embedding import autocorrelation as autocorrelation
from ._embedding import average_mutual_information as average_mutual_information
from ._embedding import cao_embedding_dimension as cao_embedding_dimension
from ._embedding import correlation_dimension as correlation_dimension
from ._embedding import delay_embed as delay_embed
from ._embedding import false_nearest_neighbours as false_nearest_neighbours
from ._embedding import lagged_embed as lagged_embed
from ._embedding import lyapunov_exponent as lyapunov_exponent
from ._embedding import optimal_lag as optimal_lag
from ._embedding import point_cloud_dimension as point_cloud_dimension
from ._embedding import takens_bound as takens_bound
from ._embedding import theiler_window as theiler_window
from ._forecasting import OnlineForecaster as OnlineForecaster
from ._forecasting import follow as follow
from ._forecasting import multiview as multiview
from ._forecasting import skill_by_horizon as skill_by_horizon
from ._forecasting import skill_by_theta as skill_by_theta
from ._jobs import *  # noqa: F403
from ._matrices import count_pairs as count_pairs
from ._matrices import mae as mae
from ._matrices import mean_rho as mean_rho
from ._matrices import nearest_neighbours as nearest_neighbours
from ._matrices import rmse as rmse
from ._matrices import simplex_projection as simplex_projection
from ._matrices import smap as smap
from ._run import run as run
from ._systems import NOISES as NOISES
from ._systems import SYSTEMS as SYSTEMS
from ._systems import generate as generate
from ._table import Table as Table
from ._table import read as read
from ._validation import Fold as Fold
from ._validation import expanding_folds as expanding_folds
from ._validation import select as select
from ._validation import sliding_folds as sliding_folds
from ._validation import temporal_fold as temporal_fold
from .results import Analysis as Analysis
from .results import Each as Each

__version__: str = _core.VERSION

# A type checker cannot follow this, and needs no list: it takes the imports above as the exports.
if not _typing.TYPE_CHECKING:
    __all__ = ["__version__", *(name for name in dir() if not name.startswith("_"))]


def __getattr__(name: str) -> object:
    # Dask and scikit-learn are optional, so their modules are imported on first use.
    if name in ("dask", "sklearn"):
        import importlib

        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""The types of data and keywords, for a type checker. The jobs themselves define the options."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

Path: TypeAlias = str | os.PathLike[str]
# Frames and tables are array-like too.
Data: TypeAlias = ArrayLike | Mapping[Any, Any] | Sequence[Any] | Path
# A column's name, or its position from 0.
Selector: TypeAlias = str | int
Selectors: TypeAlias = Selector | Iterable[Selector]
Span: TypeAlias = str | range | slice | tuple[Any, Any]
Spans: TypeAlias = Span | Sequence[Span]
Counts: TypeAlias = int | str | Iterable[int]
Amount: TypeAlias = int | Literal["all"]
Pool: TypeAlias = Literal["centred", "raw"]
Kind: TypeAlias = Literal["shuffle", "phase", "iaaft", "seasonal", "pseudo-periodic"]


class FileOptions(TypedDict, total=False):
    missing: float | str | Sequence[float | str] | None
    keep_sentinels: bool
    names: str | None
    resample: str | float | None
    channels: Selector | Sequence[Selector] | None
    sheet: Selector | None
    separator: str | None
    decimal: Literal[".", ","] | None
    date_order: Literal["dmy", "mdy"] | None
    header: bool | None


class TableOptions(FileOptions, total=False):
    time: Data | None
    group: Data | None
    groups: Data | None
    rows: Spans | None
    pool: Pool


class SeriesOptions(TableOptions, total=False):
    column: Selector | None


class _Run(TableOptions, total=False):
    dt: float | None
    time_unit: str | None
    keep_artefacts: bool
    seed: int
    threads: int | None


class _OneSeries(_Run, total=False):
    column: Selector | None


class _Spacing(_OneSeries, total=False):
    lag: int | None
    theiler: int | None


class _Filters(TypedDict, total=False):
    difference: bool
    detrend: bool
    deseason: bool | float | None


class _Prepared(_Run, _Filters, total=False):
    column: Selectors | None
    theiler: int | None
    standardise: bool
    mask: Data | None


class _State(_Prepared, total=False):
    dim: int | None
    lag: int | None
    terms: str | Sequence[tuple[Selector, int]] | None
    horizon: int


class _Null(TypedDict, total=False):
    kind: Kind | None
    period: float | None


class _Smap(TypedDict, total=False):
    ridge: float | None
    neighbours: int | None


class _Method(_Smap, total=False):
    method: Literal["auto", "simplex", "smap", "linear", "kernel", "multiview"] | None
    theta: float | None


class _Search(_Spacing, total=False):
    max_dim: int
    queries: Amount


class AnalyzeOptions(_Spacing, _Filters, total=False):
    all_columns: bool


class EmbedOptions(_OneSeries, total=False):
    auto: bool
    dim: int | None
    lag: int | None
    order: Literal["oldest-first", "newest-first"]


class AmiOptions(_OneSeries, total=False):
    max_lag: int | None
    bins: int


class LagOptions(AmiOptions, total=False):
    rule: Literal["robust", "first-minimum"]


class FnnOptions(_Search, total=False):
    ratio_tolerance: float
    size_tolerance: float
    threshold: float


class CaoOptions(_Search, total=False):
    tolerance: float
    min_level: float


class D2Options(_Spacing, total=False):
    dim: int | None
    max_dim: int
    pairs: Amount | None


class TakensOptions(D2Options, total=False):
    dimension: float | None


class LyapunovOptions(_Spacing, total=False):
    dim: int | None
    max_steps: int | None
    fit: tuple[int, int] | str | None
    curve_only: bool
    local: bool
    queries: Amount


class ScanOptions(_Prepared, _Method, total=False):
    target: Data | None
    dims: Counts | None
    lags: Counts | None
    horizon: int
    train: float | None
    validation: int | None
    stride: int | None
    gap: int | None


class AlongOptions(_State, total=False):
    library: Spans | None
    predict: Spans | None


class ModelOptions(AlongOptions, _Method, total=False):
    interval: float | None


class ForecastOptions(ModelOptions, total=False):
    steps: int | None
    iterate: bool
    coefficients: bool
    views: int | None
    view_lags: int | None
    tried: int


class ThetaOptions(AlongOptions, _Smap, total=False):
    thetas: Iterable[float] | None


class HorizonOptions(AlongOptions, _Method, total=False):
    horizons: Counts | None


class CrossMapOptions(_State, _Null, total=False):
    target: Data | None
    given: Data | None
    max_delay: int | None
    horizons: Counts | None
    sizes: Counts | None
    samples: int | None
    surrogates: int


class CcmOptions(CrossMapOptions, total=False):
    one_way: bool


class NetworkOptions(_Run, _Filters, total=False):
    column: Selectors | None
    target: Data | None
    exogenous: Data | None
    max_delay: int | None
    fdr: float
    period: float | None


class MatrixOptions(_Prepared, total=False):
    lag: int | None


class XmapOptions(MatrixOptions, total=False):
    target: Data | None
    dim: ArrayLike | None


class NonlinearityOptions(_Spacing, _Null, total=False):
    surrogates: int


class DenoiseOptions(_OneSeries, total=False):
    pass


class SurrogatesOptions(_OneSeries, _Null, total=False):
    pass


class EntropyOptions(_OneSeries, total=False):
    kind: Literal["sample", "approximate", "fuzzy", "permutation", "multiscale"]
    dim: int | None
    lag: int | None
    radius: float | None
    scales: Counts | None


class DfaOptions(_OneSeries, total=False):
    scales: Counts | None
    moments: Iterable[float] | None
    max_interval: int


class RqaOptions(_Spacing, total=False):
    target: Data | None
    kind: Literal["cross", "joint"] | None
    dim: int | None
    radius: float | None
    rate: float | None


class TransferOptions(_OneSeries, total=False):
    target: Data | None
    kind: Literal["transfer", "mutual"]
    dim: int | None
    lag: int | None
    delay: int | None
    neighbours: int
    surrogates: int


class FeaturesOptions(_Run, total=False):
    column: Selectors | None
    measures: str | Sequence[str] | None
    window: int | str | None
    step: int | str | None
    dim: int | None
    lag: int | None
    radius: float | None
